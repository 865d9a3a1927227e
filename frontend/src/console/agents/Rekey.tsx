import { Menu, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { type Agent, api } from "../api/generated";
import { consequencesOf } from "../ui/consequences";
import { ActionForm, openDialog } from "../ui/dialogs";
import { nameOf } from "../ui/keys";
import { AudienceField, KitPanel } from "./AddAgent";

/** The menu item that gives one of this computer's agents a new key. */
export function RekeyItem({ agent }: { agent: Agent }): ReactNode {
  const title = `Give ${nameOf(agent)} a new key?`;
  return (
    <Menu.Item onClick={() => openDialog(title, <Rekey pubkey={agent.pubkey} />, 640)}>
      New key…
    </Menu.Item>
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
      result={(kit) => <KitPanel {...kit} />}
    >
      <Text size="sm">
        Its old key is shut out at once. It keeps its name, channels and limits. Its direct
        conversations start anew.
      </Text>
      <AudienceField value={audience} onChange={setAudience} />
    </ActionForm>
  );
}
