import { Button, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { IconShieldCheck } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { type AuditEntry, api, type Verification } from "../api/generated";
import { useList } from "../api/hooks";
import { CopyField } from "../ui/copy";
import { type Column, LoadedTable, timeColumn } from "../ui/DataTable";
import { ActionForm, Finished, openDialog } from "../ui/dialogs";
import { KeyLabel } from "../ui/keys";
import { Page } from "../ui/Page";
import { SmallPrint } from "../ui/text";

const shown = 1000;

const columns: Column<AuditEntry>[] = [
  {
    title: "What",
    cell: (entry) => (
      <>
        <Text size="sm" lh={1.3} lineClamp={2} title={entry.object}>
          <Text span inherit fw={550}>
            {entry.words.title}
          </Text>{" "}
          {entry.words.object}
        </Text>
        <SmallPrint lineClamp={2} title={entry.words.detail}>
          {entry.words.detail}
        </SmallPrint>
      </>
    ),
  },
  { title: "By", width: 195, cell: (e) => <KeyLabel pubkey={e.actor} name={e.actor_name} /> },
  timeColumn("When", 128, (entry) => entry.time),
];

/** The latest entries of the audit log, and a check of the whole. */
export function Audit(): ReactNode {
  const entries = useList(api.listAudit, { limit: shown });
  const verify = (
    <Button
      leftSection={<IconShieldCheck size={16} />}
      onClick={() => openDialog("Verify the audit log", <Verify />)}
    >
      Verify
    </Button>
  );
  const cut = entries.data?.length === shown ? " For older entries, run skep audit --before." : "";
  return (
    <Page title="Audit log" lead={`Who changed what, newest first.${cut}`} actions={verify}>
      <LoadedTable
        label="Audit log"
        query={entries}
        rowKey={(entry) => `${entry.seq}`}
        columns={columns}
        searchText={(e) => [...Object.values(e.words), e.actor_name, e.actor, e.object].join(" ")}
      />
    </Page>
  );
}

function Verify(): ReactNode {
  const [checkpoint, setCheckpoint] = useInputState("");
  return (
    <ActionForm
      submit="Verify"
      action={() => api.verifyAudit({ checkpoint })}
      result={(verification) => <Whole {...verification} />}
    >
      <Text size="sm">
        Each entry’s hash covers the one before it, so an entry that was changed or taken out shows.
      </Text>
      <TextInput
        label="Earlier checkpoint"
        description="Optional. With it, a log that was cut short or written anew shows too."
        value={checkpoint}
        onChange={setCheckpoint}
      />
    </ActionForm>
  );
}

function Whole({ entries, checkpoint }: Verification): ReactNode {
  return (
    <Finished autoFocus>
      <Text size="sm" role="status">
        The audit log is whole: {entries.toLocaleString("en")} entries.
      </Text>
      <CopyField
        label="Checkpoint"
        value={checkpoint}
        hint="Keep it on another computer, for the next check."
      />
    </Finished>
  );
}
