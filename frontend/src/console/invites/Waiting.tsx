import { Button, Group } from "@mantine/core";
import type { ReactNode } from "react";
import { api, type JoinRequest } from "../api/generated";
import { useAction, useList } from "../api/hooks";
import { type Column, DataTable, Titled } from "../ui/DataTable";
import { openDialog } from "../ui/dialogs";
import { KeyLabel, nameOf, personText } from "../ui/keys";
import { Section } from "../ui/Page";
import { Time } from "../ui/Time";
import { AnswerRejoin } from "./AnswerRejoin";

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
  const decline = useAction(() => api.declineNewcomer({ id }));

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
      <Button
        size="xs"
        px="xs"
        variant="default"
        loading={decline.isPending}
        onClick={() => decline.mutate()}
      >
        Decline
      </Button>
    </Group>
  );
}
