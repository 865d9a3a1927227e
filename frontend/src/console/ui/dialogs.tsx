import { Button, Group, Stack, Text } from "@mantine/core";
import { modals } from "@mantine/modals";
import { skipToken, useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useTransition } from "react";
import { submitTo } from "../../shared/browser";
import { ConsequenceNotice, type Consequences } from "./consequences";
import { Failure } from "./states";

/** Opens a dialog. It is wide enough for a whole npub. */
export function openDialog(title: string, content: ReactNode, width = 540): void {
  modals.open({ title, children: content, size: width });
}

/** Closes the dialog. */
export function closeDialog(): void {
  modals.closeAll();
}

/** What a dialog shows when nothing is left to do but close it. */
export function Finished(props: { autoFocus?: boolean; children: ReactNode }): ReactNode {
  return (
    <Stack>
      {props.children}
      <Button ml="auto" autoFocus={props.autoFocus} onClick={closeDialog}>
        Done
      </Button>
    </Stack>
  );
}

interface ActionFormProps<Reply> {
  /** The button's words: a verb that says what will happen. */
  submit: string;
  /** The other button's words, if not "Cancel". */
  cancel?: string;
  /** Marks an action that cannot be undone. */
  danger?: boolean;
  action: () => Promise<Reply>;
  /** What else the action would do. It does not run until all of that has been on screen. */
  consequences?: Consequences;
  /** What to do once the dialog has closed. */
  after?: (reply: Reply) => void;
  /** What to show in place of the form once the action is done. Without it the dialog closes. */
  result?: (reply: Reply) => ReactNode;
  children: ReactNode;
}

/** A dialog's form. On a refusal it stays open, with what was typed and the reason. */
export function ActionForm<Reply>(props: ActionFormProps<Reply>): ReactNode {
  const { submit, cancel, danger, action, consequences, after, result, children } = props;
  const finish = (reply: Reply): void => {
    closeDialog();
    after?.(reply);
  };
  const run = useMutation({ mutationFn: action, onSuccess: result ? undefined : finish });
  const foreseen = useQuery<string[]>({
    queryKey: ["consequences"],
    queryFn: skipToken,
    ...consequences,
    gcTime: 0,
  });
  const [checking, startChecking] = useTransition();
  const shown = foreseen.data ?? [];

  const runIfAllIsShown = async (): Promise<void> => {
    const latest = consequences ? (await foreseen.refetch()).data : [];
    if (latest?.every((sentence) => shown.includes(sentence))) run.mutate();
  };

  if (result && run.isSuccess) return result(run.data);
  return (
    <form onSubmit={submitTo(() => !checking && startChecking(runIfAllIsShown))}>
      <Stack>
        {children}
        <ConsequenceNotice sentences={shown} />
        <Failure error={run.error} />
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={closeDialog}>
            {cancel ?? "Cancel"}
          </Button>
          <Button
            type="submit"
            color={danger ? "red" : undefined}
            loading={checking || run.isPending}
          >
            {submit}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

interface Question<Reply> extends Omit<ActionFormProps<Reply>, "children" | "result"> {
  title: string;
  /** What follows from a yes. */
  body: ReactNode;
}

/** Runs an action that needs no question, unless it turns out to have consequences. */
export async function confirmConsequences<Reply>(
  question: Omit<Question<Reply>, "body"> & { consequences: Consequences },
): Promise<void> {
  const sentences = await question.consequences.queryFn();
  if (sentences.length > 0) return confirm({ ...question, body: "This has other effects too." });

  const reply = await question.action();
  question.after?.(reply);
}

/** Asks before an action, and runs it on a yes. */
export function confirm<Reply>({ title, body, ...form }: Question<Reply>): void {
  openDialog(
    title,
    <ActionForm {...form}>
      <Text size="sm">{body}</Text>
    </ActionForm>,
    440,
  );
}
