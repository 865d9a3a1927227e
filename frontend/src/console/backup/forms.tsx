import { Checkbox, PasswordInput, SegmentedControl, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useInputState } from "@mantine/hooks";
import { type ReactNode, useState } from "react";
import { byteSize } from "../../shared/bytes";
import { ApiError } from "../api/client";
import { api, type Made, type Restored } from "../api/generated";
import { useStatus } from "../api/status";
import { ActionForm, Finished, openDialog } from "../ui/dialogs";
import { type Chosen, FileField } from "../ui/FileField";
import { useProgress } from "../ui/progress";
import { Notice } from "../ui/states";
import { backUp, restore, restoreFolder } from "./backup";
import { FolderField, NewPassphrase, samePassphrase } from "./fields";

/** Asks for a passphrase, and makes a backup. */
export function openBackUp(): void {
  openDialog("Back up", <BackUpForm />);
}

function BackUpForm(): ReactNode {
  const form = useForm({ initialValues: { passphrase: "", again: "" } });
  const { run, progress } = useProgress();
  const action = async (): Promise<Made> => run(backUp(samePassphrase(form.values)));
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
      <NewPassphrase inputProps={form.getInputProps} autoFocus />
      {progress}
    </ActionForm>
  );
}

/** Asks for an archive and its passphrase, and restores it. On first run there is nothing to lose. */
export function openRestore({ firstRun }: { firstRun: boolean }): void {
  openDialog("Restore from a backup", <RestoreForm firstRun={firstRun} />);
}

/** The status with which a backup that lacks files is refused. */
const notWhole = 422;

function RestoreForm({ firstRun }: { firstRun: boolean }): ReactNode {
  const [archive, setArchive] = useState<Chosen | null>(null);
  const [source, setSource] = useState("folder");
  const [path, setPath] = useState("");
  const [passphrase, setPassphrase] = useInputState("");
  const [lacksFiles, setLacksFiles] = useState(false);
  const [incomplete, setIncomplete] = useInputState(false);
  const { run, progress } = useProgress();
  const fromFolder = (): Promise<Restored> =>
    restoreFolder({ path, passphrase, incomplete }).catch((error: unknown) => {
      if (error instanceof ApiError && error.status === notWhole) setLacksFiles(true);
      throw error;
    });
  return (
    <ActionForm
      submit={firstRun ? "Restore" : "Set aside and restore"}
      danger={!firstRun}
      action={() => run(source === "folder" ? fromFolder() : restore(archive, passphrase))}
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
      <SegmentedControl
        aria-label="Restore from"
        value={source}
        onChange={setSource}
        data={[
          { value: "folder", label: "Automatic backups" },
          { value: "file", label: "One file" },
        ]}
      />
      {source === "folder" ? (
        <FolderField
          description="Skep takes the newest backup there that is whole."
          value={path}
          onChange={setPath}
          autoFocus
        />
      ) : (
        <FileField
          label="Backup file"
          value={archive}
          onChange={setArchive}
          ask={api.chooseBackup}
        />
      )}
      <PasswordInput
        label="Passphrase"
        autoComplete="off"
        required
        value={passphrase}
        onChange={setPassphrase}
      />
      {lacksFiles && source === "folder" && (
        <Checkbox
          label="Restore without the missing files"
          checked={incomplete}
          onChange={setIncomplete}
        />
      )}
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

function RestoredOutcome(restored: Restored): ReactNode {
  const { made_at, set_aside, access_lost, notes, missing } = restored;
  const { state, setup_done } = useStatus();
  return (
    <Outcome>
      Messages and members are as they were on {moment(made_at)}.
      {set_aside && ` What was here is in ${set_aside}.`}
      {access_lost &&
        " No record of later bans, removals and revoked invites could be read: do those again."}
      {notes && ` ${notes.join(" ")}`}
      {missing && ` Files that the backup lacked: ${missing.length}. The doctor names them.`}
      {state === "running" && !setup_done && " Its community has no name yet, so give it one."}
    </Outcome>
  );
}

/** Ends a dialog with good news. */
export function Outcome({ children }: { children: ReactNode }): ReactNode {
  return (
    <Finished>
      <Notice tone="fine">{children}</Notice>
    </Finished>
  );
}
