import { Menu, Text } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import type { ReactNode } from "react";
import { api, type Workflow } from "../api/generated";
import { useAction } from "../api/hooks";
import { navigate } from "../route";
import { DangerItem } from "../ui/buttons";
import { RowMenu } from "../ui/DataTable";
import { ActionForm, confirm, openDialog } from "../ui/dialogs";
import { HookSecret, secretDialogWidth } from "./NewWebhook";

/** The actions on a workflow. */
export function WorkflowMenu({ workflow }: { workflow: Workflow }): ReactNode {
  const { id, name, enabled, url, state } = workflow;
  const test = useAction(async () => {
    await api.testWorkflow({ id });
    notifications.show({ message: `Started a run of ${name}.` });
  });
  const toggle = useAction(() => api.enableWorkflow({ id, enabled: !enabled }));
  return (
    <RowMenu of={name}>
      <Menu.Item disabled={state !== "active"} onClick={() => test.mutate()}>
        {url ? "Send a test" : "Run now"}
      </Menu.Item>
      {url && <Menu.Item onClick={() => rotate(workflow)}>Rotate secret</Menu.Item>}
      <Menu.Item onClick={() => toggle.mutate()}>{enabled ? "Disable" : "Enable"}</Menu.Item>
      <DangerItem onClick={() => remove(workflow)}>Delete</DangerItem>
    </RowMenu>
  );
}

/** Asks, then replaces a webhook's secret and shows the new one. */
export function rotate({ id, name }: Workflow): void {
  openDialog(
    `Rotate the secret of ${name}`,
    <ActionForm
      submit="Rotate secret"
      action={() => api.rotateWebhook({ id })}
      result={(saved) => <HookSecret {...saved} />}
    >
      <Text size="sm">The URL stays the same. The present secret stops working at once.</Text>
    </ActionForm>,
    secretDialogWidth,
  );
}

/** Asks, then makes this computer the workflow's owner. */
export function takeOver({ id, name, channel_name, url }: Workflow): void {
  const secret = url && " Its URL and secret stay the same: rotate if the old owner has them.";
  confirm({
    title: `Take over ${name}?`,
    body: `This computer joins #${channel_name} and runs it from now on.${secret}`,
    submit: "Take over",
    action: () => api.takeOverWorkflow({ id }),
  });
}

function remove({ id, name }: Workflow): void {
  confirm({
    title: `Delete ${name}?`,
    body: "It stops at once, and its runs are forgotten. Messages that it posted stay.",
    submit: "Delete",
    danger: true,
    action: () => api.deleteWorkflow({ id }).then(() => navigate("webhooks")),
  });
}
