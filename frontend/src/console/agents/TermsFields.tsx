import { Input } from "@mantine/core";
import type { ReactNode } from "react";
import { type AgentTerms, api } from "../api/generated";
import { useGet } from "../api/hooks";
import { ChannelsSelect, useActiveChannels } from "../channels/selects";
import { ScopeChoice } from "../people/Scopes";
import { Loaded } from "../ui/states";

/** In `general`, with every scope but the admin ones. */
export const defaultTerms: AgentTerms = { channels: null, scopes: null };

interface Props {
  value: AgentTerms;
  onChange: (terms: AgentTerms) => void;
}

/** The fields for a new agent's channels and scopes. */
export function TermsFields({ value, onChange }: Props): ReactNode {
  const channels = useActiveChannels();
  const general = channels.filter((c) => c.name.toLowerCase() === "general" && !c.private);
  const scopes = useGet(api.listScopes);
  return (
    <>
      <ChannelsSelect
        value={value.channels ?? (general.length === 1 ? general.map((c) => c.id) : [])}
        onChange={(picked) => onChange({ ...value, channels: picked })}
      />
      <Input.Wrapper label="Scopes" labelElement="div">
        <Loaded query={scopes}>
          {(names) => (
            <ScopeChoice
              whole="Read and write"
              known={names.filter((name) => !name.startsWith("admin:"))}
              value={value.scopes}
              onChange={(picked) => onChange({ ...value, scopes: picked })}
            />
          )}
        </Loaded>
      </Input.Wrapper>
    </>
  );
}
