import { Badge, Button, Card, Group, Stack, Text } from "@mantine/core";
import { IconHistory } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { api, type Run, type Workflow } from "../api/generated";
import { useAction, useGetWith } from "../api/hooks";
import { SmallButton } from "../ui/buttons";
import { capital, fromNow } from "../ui/format";
import { nameOf } from "../ui/keys";
import { Empty, Loaded, Notice } from "../ui/states";
import { Emphasized, SmallPrint, Time } from "../ui/text";

const colours: Record<string, string> = {
  completed: "green",
  failed: "red",
  waiting_approval: "honey",
};

const answers: Record<Run["answer"], string> = {
  granted: "Approved",
  denied: "Denied",
  expired: "Not answered in time",
  "": "Not answered",
};

function words(name: string): string {
  return capital(name === "waiting_approval" ? "waiting for approval" : name.replaceAll("_", " "));
}

/** A workflow's recent runs with their steps; those that wait for approval come first. */
export function Runs({ workflow }: { workflow: Workflow }): ReactNode {
  return (
    <Loaded query={useGetWith(api.listRuns, { id: workflow.id }, 2)}>
      {(runs) =>
        runs.length === 0 ? (
          <Empty icon={IconHistory} title="No runs yet">
            Start one from the menu beside the name.
          </Empty>
        ) : (
          <Stack gap="xs">
            {runs.map((run) => (
              <RunCard key={run.id} run={run} />
            ))}
          </Stack>
        )
      }
    </Loaded>
  );
}

function RunCard({ run }: { run: Run }): ReactNode {
  return (
    <Card component="article" py="sm">
      <Stack gap={6}>
        <Group justify="space-between">
          <Emphasized>
            {words(run.origin)}, <Time at={run.created_at} />
          </Emphasized>
          <Badge color={colours[run.status] ?? "gray"}>{words(run.status)}</Badge>
        </Group>
        {run.steps.map(({ id, action, status, detail }) => (
          <SmallPrint key={id} style={{ overflowWrap: "anywhere" }}>
            <b>{id}</b> · {words(action)} · {words(status)} {detail && `· ${detail}`}
          </SmallPrint>
        ))}
        {run.question && !run.approval && (
          <Text size="sm" style={{ overflowWrap: "anywhere" }}>
            {answers[run.answer]}: {run.question}
          </Text>
        )}
        {run.error && <Notice tone="info">{capital(run.error)}</Notice>}
        <Approval run={run} />
      </Stack>
    </Card>
  );
}

function Approval({ run: { id, approval } }: { run: Run }): ReactNode {
  const decide = useAction((approved: boolean) => api.decideRun({ id, approved }));
  if (!approval) return null;
  const buttons = (
    <>
      <SmallButton disabled={decide.isPending} onClick={() => decide.mutate(false)}>
        Deny
      </SmallButton>
      <Button size="xs" disabled={decide.isPending} onClick={() => decide.mutate(true)}>
        Approve
      </Button>
    </>
  );
  return (
    <Notice action={buttons}>
      <b>{approval.message}</b>
      <br />
      Asked of {approval.approver ? nameOf(approval.approver) : "any member"}; expires{" "}
      {fromNow(approval.expires_at)}.
    </Notice>
  );
}
