import { Button, Group } from "@mantine/core";
import type { ReactNode } from "react";
import { api, type JoinRequest } from "../api/generated";
import { useAction, useGet } from "../api/hooks";
import { type Column, DataTable, Titled } from "../ui/DataTable";
import { KeyLabel, personText } from "../ui/keys";
import { Section } from "../ui/Page";
import { Time } from "../ui/Time";

const columns: Column<JoinRequest>[] = [
  { title: "Guest", cell: (request) => <KeyLabel {...request} /> },
  {
    title: "Invite",
    width: 150,
    cell: ({ label, asked_at }) => (
      <Titled title={label || "No label"}>
        Asked <Time at={asked_at} />
      </Titled>
    ),
  },
  { width: 170, cell: (request) => <Answers id={request.id} /> },
];

/** The guests who wait for approval, if there are any. */
export function Waiting(): ReactNode {
  const waiting = useGet(api.listJoinRequests, 3).data ?? [];
  if (waiting.length === 0) return null;

  return (
    <Section title="Waiting to join" lead="Anyone can give any name. If in doubt, ask them first.">
      <DataTable
        label="Guests"
        rows={waiting}
        rowKey={(request) => request.id}
        columns={columns}
        searchText={personText}
      />
    </Section>
  );
}

function Answers({ id }: { id: string }): ReactNode {
  const admit = useAction(() => api.admitGuest({ id }));
  const decline = useAction(() => api.declineGuest({ id }));

  return (
    <Group gap={6} wrap="nowrap" justify="flex-end">
      <Button size="xs" px="xs" loading={admit.isPending} onClick={() => admit.mutate()}>
        Admit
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
