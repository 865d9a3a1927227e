import { Divider, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";
import { type AutoStatus, api } from "../api/generated";
import { Labelled } from "../settings/SettingRow";
import { SmallButton } from "../ui/buttons";
import { ActionForm, confirm, openDialog } from "../ui/dialogs";
import { Panel } from "../ui/Page";
import { Notice } from "../ui/states";
import { FolderField, NewPassphrase, samePassphrase } from "./fields";
import { openBackUp } from "./forms";

/** Asks for a folder and a passphrase, and turns automatic backups on. */
export function openAutoBackups(): void {
  openDialog("Back up automatically", <AutoBackupsForm />);
}

/** The form of openAutoBackups, which is also a step of the first run. */
export function AutoBackupsForm({ cancel }: { cancel?: string }): ReactNode {
  const form = useForm({ initialValues: { folder: "", passphrase: "", again: "" } });
  const action = async (): Promise<AutoStatus> =>
    api.startAutoBackups({ folder: form.values.folder, passphrase: samePassphrase(form.values) });
  return (
    <ActionForm submit="Start backups" cancel={cancel} action={action}>
      <Text size="sm">
        If this computer is lost, so is your team's history. Skep can keep encrypted backups in a
        folder: one now, and then one within the hour of each change.
      </Text>
      <FolderField
        description="A synced folder, a drive or a share, as the computer that runs Skep sees it."
        value={form.values.folder}
        onChange={(folder) => form.setFieldValue("folder", folder)}
        autoFocus
      />
      <NewPassphrase inputProps={form.getInputProps} />
    </ActionForm>
  );
}

/** Says where automatic backups go, and offers to change that. */
export function AutoBackupsPanel({ auto }: { auto: AutoStatus }): ReactNode {
  const turnOff = (): void =>
    confirm({
      title: "Turn automatic backups off?",
      body: "Skep will make no more. Those that were made stay in their folder.",
      submit: "Turn off",
      danger: true,
      action: () => api.stopAutoBackups(),
    });
  const damage = auto.backups[0]?.damage?.[0];
  return (
    <Panel title="Automatic backups">
      {auto.failure && (
        <Notice tone="error">
          {auto.failure.message} {auto.failure.fix}
        </Notice>
      )}
      {damage && <Notice>The latest one met damage. {damage}</Notice>}
      <Labelled
        label={`${auto.backups.length} kept`}
        help="They follow changes within the hour, and thin out with age."
      >
        <SmallButton onClick={openAutoBackups}>Change folder</SmallButton>
        <SmallButton onClick={turnOff}>Turn off</SmallButton>
      </Labelled>
      <Divider />
      <Labelled label="One file" help="A whole backup, with a passphrase of its own.">
        <SmallButton onClick={openBackUp}>Save a file</SmallButton>
      </Labelled>
    </Panel>
  );
}
