import { Anchor, Badge } from "@mantine/core";
import { IconTicket } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { api, type InviteRow } from "../api/generated";
import { SmallButton } from "../ui/buttons";
import { type Column, Titled } from "../ui/DataTable";
import { confirm, openDialog } from "../ui/dialogs";
import { KeyLabel, nameOf } from "../ui/keys";
import { Page } from "../ui/Page";
import { PagedTable } from "../ui/PagedTable";
import { Empty } from "../ui/states";
import { Time } from "../ui/text";
import { NewInviteButton } from "./NewInvite";
import { Waiting } from "./Waiting";

const stateWords = { open: "Open", expired: "Expired", exhausted: "Used up", revoked: "Revoked" };

const columns: Column<InviteRow>[] = [
  {
    title: "Invite",
    cell: (invite) => (
      <Titled title={invite.label || "No label"}>
        {invite.dead_address ? (
          `${new URL(invite.address).host} does not lead here now`
        ) : (
          <>
            {invite.agent && "For agents · "}
            {invite.guest && "For guests · "}
            {invite.channels.map(({ name }) => `#${name} · `)}
            {invite.needs_approval && "Needs approval · "}
            {invite.state === "open" ? "Expires " : "Made "}
            <Time at={invite.state === "open" ? invite.expires_at : invite.created_at} />
          </>
        )}
      </Titled>
    ),
  },
  { title: "Joined", width: 140, cell: (invite) => <Joined invite={invite} /> },
  {
    title: "State",
    width: 100,
    cell: ({ state, dead_address }) =>
      dead_address ? (
        <Badge color="honey">Dead link</Badge>
      ) : (
        <Badge color={state === "open" ? "green" : "gray"}>{stateWords[state]}</Badge>
      ),
  },
  {
    width: 96,
    cell: (invite) =>
      invite.state === "open" && (
        <SmallButton px="xs" onClick={() => revoke(invite)}>
          Revoke
        </SmallButton>
      ),
  },
];

/** Mints, lists and revokes invites. */
export function Invites(): ReactNode {
  return (
    <Page
      title="Invites"
      lead="Whoever opens an invite link becomes a member or a guest, at once or with your approval."
      actions={<NewInviteButton />}
    >
      <Waiting />
      <PagedTable
        label="Invites"
        endpoint={api.pageInvites}
        input={{}}
        rowKey={(invite) => invite.id}
        columns={columns}
        mayLapse={(invite) => invite.state === "open"}
        empty={
          <Empty icon={IconTicket} title="No invites yet">
            Make one, then send its link or show its QR code.
          </Empty>
        }
      />
    </Page>
  );
}

function Joined({ invite }: { invite: InviteRow }): ReactNode {
  const { id, first, people, uses, max_uses } = invite;
  const everyone = (
    <PagedTable
      label="People"
      endpoint={api.pageJoined}
      input={{ id }}
      rowKey={(person) => person.pubkey}
      columns={[
        { title: "Person", cell: (person) => <KeyLabel {...person} /> },
        { width: 150, cell: (person) => person.gone && <Badge>No longer a member</Badge> },
      ]}
    />
  );
  const who = first && (
    <Anchor component="button" inherit onClick={() => openDialog("Who joined", everyone)}>
      {people === 1 ? nameOf(first) : `${people} ${invite.agent ? "agents" : "people"}`}
    </Anchor>
  );
  return (
    <Titled title={who ?? "Nobody"}>
      {max_uses === null ? `${uses} used, no limit` : `${uses} of ${max_uses} used`}
    </Titled>
  );
}

function revoke(invite: InviteRow): void {
  confirm({
    title: "Revoke this invite?",
    body: "Its link stops working at once. People who already joined stay members, and those who wait are turned away.",
    submit: "Revoke invite",
    danger: true,
    action: () => api.revokeInvite({ id: invite.id }),
  });
}
