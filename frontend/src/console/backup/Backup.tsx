import { Button, Divider, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";
import { api } from "../api/generated";
import { useStatus } from "../api/status";
import { Labelled } from "../settings/SettingRow";
import { SmallButton } from "../ui/buttons";
import { ActionForm, confirm, openDialog } from "../ui/dialogs";
import { KeyInput } from "../ui/keys";
import { Page, Panel } from "../ui/Page";
import { AutoBackupsPanel } from "./AutoBackups";
import { useBackups } from "./backup";
import { ExportPanel } from "./Export";
import { openRestore } from "./forms";
import { LastBackup } from "./LastBackup";
import { Snapshots } from "./Snapshots";

/** Backups, snapshots, exports, and the ways out of a lost or leaked key. */
export function Backup(): ReactNode {
  const running = useStatus().state === "running";
  const backups = useBackups();
  return (
    <Page
      title="Backup"
      lead="Backups and snapshots cover every community."
      actions={
        !backups.data?.unavailable && (
          <Button variant="default" onClick={() => openRestore({ firstRun: false })}>
            Restore from a backup
          </Button>
        )
      }
    >
      <LastBackup />
      {running && backups.data?.auto.off === false && <AutoBackupsPanel auto={backups.data.auto} />}
      <Snapshots />
      {running && <ExportPanel />}
      {running && <Keys />}
    </Page>
  );
}

function Keys(): ReactNode {
  const rotate = (): void =>
    confirm({
      title: "Give the relay a new key?",
      body:
        "This voids the old key wherever a client has pinned it, invite codes that a Buzz relay made " +
        "with it, and policy acceptances in progress. Webhooks' owners can no longer edit what was " +
        "posted before. Members, channels, Skep's own invites and webhook secrets stay. Everyone " +
        "reconnects. Earlier backups hold the old key, so make a new one.",
      submit: "Rotate the key",
      danger: true,
      action: () => api.rotateRelayKey(),
    });
  const rotateHost = (): void =>
    confirm({
      title: "Give this computer a new key?",
      body:
        "The old key is shut out of every community, and the open invites that were made here are " +
        "revoked. The new key takes over its role, channels, agents, webhooks and repositories. " +
        "Everyone reconnects. Then make a new backup, and look under People and in the audit log " +
        "for anyone whom the old key let in.",
      submit: "Rotate the host key",
      danger: true,
      action: () => api.rotateHostKey(),
    });
  return (
    <Panel title="Lost and leaked keys">
      <Labelled label="The owner's key is lost" help="Another key takes over this community.">
        <SmallButton onClick={() => openDialog("Name a new owner", <NewOwner />)}>
          Name a new owner
        </SmallButton>
      </Labelled>
      <Divider />
      <Labelled label="The relay's key has leaked" help="The relay signs its lists with a new one.">
        <SmallButton onClick={rotate}>Rotate the key</SmallButton>
      </Labelled>
      <Divider />
      <Labelled
        label="This computer's key has leaked"
        help="A backup holds both keys. If one has leaked, rotate the relay's and then this one."
      >
        <SmallButton onClick={rotateHost}>Rotate the host key</SmallButton>
      </Labelled>
    </Panel>
  );
}

function NewOwner(): ReactNode {
  const form = useForm({ initialValues: { owner: "" } });
  return (
    <ActionForm submit="Make owner" action={() => api.setUp(form.values)}>
      <KeyInput
        description="It need not be a member yet."
        required
        data-autofocus
        {...form.getInputProps("owner")}
      />
      <Text size="sm">
        The present owner becomes an admin. Remove that key under People, which offers to hand its
        channels and webhooks over.
      </Text>
    </ActionForm>
  );
}
