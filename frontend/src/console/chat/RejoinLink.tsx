import { Menu, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { api, type Member } from "../api/generated";
import { withConsequences } from "../ui/consequences";
import { SecretPanel } from "../ui/copy";
import { ActionForm, openDialog } from "../ui/dialogs";
import { nameOf } from "../ui/keys";
import { QRLink } from "../ui/QRLink";

/** The item of a member's menu that makes a link for somebody who has lost their key. */
export function RejoinLinkItem({ member }: { member: Member }): ReactNode {
  const form = (
    <ActionForm
      submit="Make link"
      {...withConsequences(api.createRejoinLink, { key: member.pubkey })}
      result={({ url }) => <RejoinLink url={url} />}
    >
      <Text size="sm">
        For somebody who has lost their key. Whoever opens the link gets this member’s name, role,
        channels, agents, webhooks, scopes and any timeout under a new key.
      </Text>
      <Text size="sm">The old key is then retired, and its direct messages stay behind.</Text>
    </ActionForm>
  );
  return (
    <Menu.Item onClick={() => openDialog(`Rejoin link for ${nameOf(member)}`, form)}>
      Rejoin link…
    </Menu.Item>
  );
}

function RejoinLink({ url }: { url: string }): ReactNode {
  return (
    <SecretPanel what="the link">
      <QRLink label="Rejoin link" url={url}>
        It works once, for 15 minutes. Send it to this member alone.
      </QRLink>
    </SecretPanel>
  );
}
