import { Button, Group, Stack, Text } from "@mantine/core";
import { modals } from "@mantine/modals";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Failure } from "./states";

/** Opens a dialog. It is wide enough for a whole npub. */
export function openDialog(title: string, content: ReactNode, width = 540): void {
  modals.open({ title, children: content, size: width });
}

/** Closes the dialog. */
export function closeDialog(): void {
  modals.closeAll();
}

interface ActionFormProps<Reply> {
  /** The button's words: a verb that says what will happen. */
  submit: string;
  /** Marks an action that cannot be undone. */
  danger?: boolean;
  action: () => Promise<Reply>;
  /** What to show in place of the form once the action is done. Without it the dialog closes. */
  result?: (reply: Reply) => ReactNode;
  children: ReactNode;
}

/** A dialog's form. On a refusal it stays open, with what was typed and the reason. */
export function ActionForm<Reply>(props: ActionFormProps<Reply>): ReactNode {
  const { submit, danger, action, result, children } = props;
  const run = useMutation({ mutationFn: action, onSuccess: result ? undefined : closeDialog });
  if (result && run.isSuccess) return result(run.data);
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        run.mutate();
      }}
    >
      <Stack>
        {children}
        <Failure error={run.error} />
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={closeDialog}>
            Cancel
          </Button>
          <Button type="submit" color={danger ? "red" : undefined} loading={run.isPending}>
            {submit}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

interface Question extends Omit<ActionFormProps<unknown>, "children" | "result"> {
  title: string;
  /** What follows from a yes. */
  body: ReactNode;
}

/** Asks before an action, and runs it on a yes. */
export function confirm({ title, body, ...form }: Question): void {
  openDialog(
    title,
    <ActionForm {...form}>
      <Text size="sm">{body}</Text>
    </ActionForm>,
    440,
  );
}
