import { Badge } from "@mantine/core";
import type { ReactNode } from "react";
import type { Workflow } from "../api/generated";
import { SmallButton } from "../ui/buttons";
import { count, fromNow } from "../ui/format";
import { Notice } from "../ui/states";
import { rotate, takeOver } from "./WorkflowMenu";

/** Whether a workflow runs, and whether its last run went well. */
export function StateBadge({ workflow }: { workflow: Workflow }): ReactNode {
  if (workflow.state === "disabled") return <Badge color="gray">Disabled</Badge>;
  if (workflow.state !== "active") return <Badge color="red">Stopped</Badge>;
  if (workflow.last_run_status === "failed") return <Badge color="red">Run failed</Badge>;
  return <Badge color="green">Active</Badge>;
}

/** What needs the operator's attention about a workflow, each with its button. */
export function Warnings(props: { workflow: Workflow; inList?: boolean }): ReactNode {
  const { workflow, inList } = props;
  const { id, name, state, reason, secret_in_url_at, waiting, warnings } = workflow;
  const button = (words: string, onClick: (w: Workflow) => void): ReactNode => (
    <SmallButton onClick={() => onClick(workflow)}>{words}</SmallButton>
  );
  const review = (
    <SmallButton component="a" href={`#/webhooks/${id}`}>
      Review
    </SmallButton>
  );
  return (
    <>
      {state === "no_authority" && (
        <Notice action={button("Take over", takeOver)}>
          <b>{name}</b> has stopped: {reason}.
        </Notice>
      )}
      {state === "archived" && (
        <Notice>
          <b>{name}</b> has stopped: {reason}.
        </Notice>
      )}
      {warnings.length > 0 && (
        <Notice action={inList && review}>
          <b>{name}</b> needs an edit: {warnings.join("; ")}.
        </Notice>
      )}
      {state === "disabled" && !inList && <Notice tone="info">It does not run: {reason}.</Notice>}
      {secret_in_url_at !== null && (
        <Notice action={button("Rotate", rotate)}>
          <b>{name}</b> was called with the secret in its URL {fromNow(secret_in_url_at)}, and
          proxies log URLs. If the caller can, have it send the X-Webhook-Secret header, then
          rotate.
        </Notice>
      )}
      {waiting > 0 && inList && (
        <Notice action={review}>
          <b>{name}</b> has {count(waiting, "run")} waiting for approval.
        </Notice>
      )}
    </>
  );
}

/** What starts a workflow, for people. */
export const triggerWords = {
  webhook: "Webhook",
  message_posted: "On a message",
  reaction_added: "On a reaction",
  diff_posted: "On a diff",
  schedule: "On a schedule",
};
