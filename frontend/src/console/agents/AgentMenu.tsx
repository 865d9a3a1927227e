import { Menu, NumberInput, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { type Agent, api } from "../api/generated";
import { PauseItem } from "../people/pause";
import { ScopesItem } from "../people/Scopes";
import { useSetting } from "../settings/setting";
import { DangerItem } from "../ui/buttons";
import { consequencesOf, withConsequences } from "../ui/consequences";
import { CopyItem } from "../ui/copy";
import { RowMenu } from "../ui/DataTable";
import { ActionForm, confirm, openDialog } from "../ui/dialogs";
import { nameOf } from "../ui/keys";
import { AudienceField, CredentialsPanel } from "./AddAgent";

/** The actions on an agent. */
export function AgentMenu({ agent }: { agent: Agent }): ReactNode {
  const allPaused = useSetting("agents-paused")?.value === true;
  const budget = (): void => openDialog(`Budget of ${nameOf(agent)}`, <BudgetForm {...agent} />);
  const rekey = (): void =>
    openDialog(`Give ${nameOf(agent)} a new key?`, <Rekey pubkey={agent.pubkey} />, 640);
  const remove = (): void =>
    confirm({
      title: `Remove ${nameOf(agent)}?`,
      body: "It is disconnected at once, and no tag or invite lets its key back in. Its messages stay.",
      submit: "Remove agent",
      danger: true,
      ...withConsequences(api.removeAgent, { key: agent.pubkey }),
    });
  return (
    <RowMenu of={nameOf(agent)}>
      <CopyItem label="Public key" value={agent.npub} />
      <ScopesItem person={agent} />
      <Menu.Item onClick={budget}>Set budget…</Menu.Item>
      {!allPaused && <PauseItem {...agent} />}
      <Menu.Divider />
      {agent.hosted && <Menu.Item onClick={rekey}>New key…</Menu.Item>}
      <DangerItem onClick={remove}>Remove…</DangerItem>
    </RowMenu>
  );
}

function BudgetForm({ pubkey, budget }: Agent): ReactNode {
  const [typed, setTyped] = useState<number | string>(budget?.messages ?? "");
  const messages = typed === "" ? null : Number(typed);
  return (
    <ActionForm submit="Save budget" action={() => api.setBudget({ key: pubkey, messages })}>
      <NumberInput
        label="Messages from now on"
        description="Its own agents spend them too. After the last it can still read. Leave it empty for no limit."
        placeholder="Unlimited"
        min={1}
        data-autofocus
        value={typed}
        onChange={setTyped}
      />
    </ActionForm>
  );
}

function Rekey({ pubkey }: { pubkey: string }): ReactNode {
  const [audience, setAudience] = useState<string[]>([]);
  return (
    <ActionForm
      submit="Replace key"
      danger
      consequences={consequencesOf(api.rekeyAgent, { key: pubkey, respond_to: "" })}
      action={() => api.rekeyAgent({ key: pubkey, respond_to: audience.join(",") })}
      result={(credentials) => <CredentialsPanel {...credentials} />}
    >
      <Text size="sm">
        Its old key is shut out at once. It keeps its name, channels and limits. Its direct
        conversations start anew.
      </Text>
      <AudienceField value={audience} onChange={setAudience} />
    </ActionForm>
  );
}
