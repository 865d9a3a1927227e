import { Button, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useState } from "react";
import { shortNpub } from "../../shared/keys";
import { api, type JoinRequest } from "../api/generated";
import { useAction, useList } from "../api/hooks";
import { useStatus } from "../api/status";
import { MemberSelect } from "../people/MemberSelect";
import { ActionButton } from "../ui/buttons";
import { consequencesOf } from "../ui/consequences";
import { type Column, DataTable, Titled } from "../ui/DataTable";
import { ActionForm, openDialog } from "../ui/dialogs";
import { KeyLabel, nameOf, personText } from "../ui/keys";
import { Section } from "../ui/Page";
import { Time } from "../ui/text";

const columns: Column<JoinRequest>[] = [
  { title: "Newcomer", cell: (request) => <KeyLabel {...request} /> },
  {
    title: "Invite",
    width: 150,
    cell: ({ label, asked_at, rejoin }) => (
      <Titled title={rejoin ? "Lost their key" : label || "No label"}>
        Asked <Time at={asked_at} />
      </Titled>
    ),
  },
  { width: 190, cell: (request) => <Answers request={request} /> },
];

/** The newcomers who wait for approval, if there are any. */
export function Waiting(): ReactNode {
  const waiting =
    useList(api.listJoinRequests, undefined, { mayLapse: (all) => all.length > 0 }).data ?? [];
  if (waiting.length === 0) return null;

  return (
    <Section title="Waiting to join" lead="Anyone can give any name. If in doubt, ask them first.">
      <DataTable
        label="Newcomers"
        rows={waiting}
        rowKey={(request) => request.id}
        columns={columns}
        searchText={personText}
      />
    </Section>
  );
}

function Answers({ request }: { request: JoinRequest }): ReactNode {
  const { id, rejoin } = request;
  const askWho = (): void =>
    openDialog(`Let ${nameOf(request)} rejoin`, <AnswerRejoin request={request} />);
  const admit = useAction(() => api.admitNewcomer({ id }));

  return (
    <Group gap={6} wrap="nowrap" justify="flex-end">
      <Button
        size="xs"
        px="xs"
        loading={admit.isPending}
        onClick={rejoin ? askWho : () => admit.mutate()}
      >
        {rejoin ? "Admit…" : "Admit"}
      </Button>
      <ActionButton size="xs" px="xs" variant="default" action={() => api.declineNewcomer({ id })}>
        Decline
      </ActionButton>
    </Group>
  );
}

/** The form that gives a member's place to somebody who says that they lost that member's key. */
function AnswerRejoin({ request }: { request: JoinRequest }): ReactNode {
  const [member, setMember] = useState<string | null>(null);
  const host = useStatus().host_pubkey;
  const rejoin = { id: request.id, member: member ?? "" };
  return (
    <ActionForm
      submit="Let them rejoin"
      danger
      action={() => api.admitRejoin(rejoin)}
      consequences={member ? consequencesOf(api.admitRejoin, rejoin) : undefined}
    >
      <Text size="sm">
        Anyone can ask under any name. Check with the member that their page shows the key{" "}
        <b>{shortNpub(request.pubkey)}</b>.
      </Text>
      <MemberSelect label="Who they are" except={[host]} value={member} onChange={setMember} />
      <Text size="sm">
        The new key gets that member’s name, role and channels. The old key is retired, and its
        direct messages stay behind.
      </Text>
    </ActionForm>
  );
}
