import { Button, Group, PasswordInput, Stack, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import { type ReactNode, useState } from "react";
import { byteSize } from "../../shared/bytes";
import { api, type Made, type Restored } from "../api/generated";
import { useStatus } from "../api/status";
import { useChore } from "../ui/chore";
import { ActionForm, closeDialog, openDialog } from "../ui/dialogs";
import { type Chosen, FileField } from "../ui/FileField";
import { Notice } from "../ui/states";
import { backUp, restore } from "./backup";

/** Asks for a passphrase, and makes a backup. */
export function openBackUp(): void {
  openDialog("Back up", <BackUpForm />);
}

function BackUpForm(): ReactNode {
  const form = useForm({ initialValues: { passphrase: "", again: "" } });
  const { run, progress } = useChore();
  const action = async (): Promise<Made> => {
    const { passphrase, again } = form.values;
    if (passphrase.trim() !== again.trim()) throw new Error("The two passphrases differ.");
    return run(backUp(passphrase));
  };
  const result = ({ path, size }: Made): ReactNode => (
    <Outcome>
      The backup ({byteSize(size)}) is {path ? `in ${path}` : "among your downloads"}. Keep it away
      from this computer, and its passphrase somewhere else.
    </Outcome>
  );
  return (
    <ActionForm submit="Back up" action={action} result={result}>
      <Text size="sm">
        One encrypted file gets the messages, uploads, repositories, settings and keys of every
        community. People can go on chatting meanwhile.
      </Text>
      <PasswordInput
        label="Passphrase"
        description="Nothing can open the backup without it, and Skep does not keep it."
        autoComplete="new-password"
        required
        data-autofocus
        {...form.getInputProps("passphrase")}
      />
      <PasswordInput
        label="Once more"
        autoComplete="new-password"
        required
        {...form.getInputProps("again")}
      />
      {progress}
    </ActionForm>
  );
}

/** Asks for an archive and its passphrase, and restores it. On first run there is nothing to lose. */
export function openRestore({ firstRun }: { firstRun: boolean }): void {
  openDialog("Restore from a backup", <RestoreForm firstRun={firstRun} />);
}

function RestoreForm({ firstRun }: { firstRun: boolean }): ReactNode {
  const [archive, setArchive] = useState<Chosen | null>(null);
  const [passphrase, setPassphrase] = useState("");
  const { run, progress } = useChore();
  return (
    <ActionForm
      submit={firstRun ? "Restore" : "Set aside and restore"}
      danger={!firstRun}
      action={() => run(restore(archive, passphrase))}
      result={describeRestored}
    >
      {firstRun ? (
        <Text size="sm">
          The same relay comes back, with its history, members, invites and webhooks. Stop it on the
          old computer, if it still runs there.
        </Text>
      ) : (
        <Notice>
          The backup takes the place of every community here, and everyone reconnects. What is here
          now is set aside in the data folder.
        </Notice>
      )}
      <FileField label="Backup file" value={archive} onChange={setArchive} ask={api.chooseBackup} />
      <PasswordInput
        label="Passphrase"
        autoComplete="off"
        required
        value={passphrase}
        onChange={(event) => setPassphrase(event.currentTarget.value)}
      />
      {progress}
    </ActionForm>
  );
}

/** A time in full. */
export function moment(at: number): string {
  return new Date(at * 1000).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
}

/** Says what a restore brought back. */
export function describeRestored(restored: Restored): ReactNode {
  return <RestoredOutcome {...restored} />;
}

function RestoredOutcome({ made_at, set_aside, access_lost }: Restored): ReactNode {
  const { state, setup_done } = useStatus();
  return (
    <Outcome>
      Messages and members are as they were on {moment(made_at)}.
      {set_aside && ` What was here is in ${set_aside}.`}
      {access_lost &&
        " No record of later bans, removals and revoked invites could be read: do those again."}
      {state === "running" && !setup_done && " Its community has no name yet, so give it one."}
    </Outcome>
  );
}

/** Ends a dialog with good news. */
export function Outcome({ children }: { children: ReactNode }): ReactNode {
  return (
    <Stack>
      <Notice tone="fine">{children}</Notice>
      <Group justify="flex-end">
        <Button onClick={closeDialog}>Done</Button>
      </Group>
    </Stack>
  );
}
