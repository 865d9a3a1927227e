import { Button, Group, List, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api, type SlackReport } from "../api/generated";
import { navigate } from "../route";
import { ActionForm, closeDialog, openDialog } from "../ui/dialogs";
import { type Chosen, FileField } from "../ui/FileField";
import { count } from "../ui/format";
import { useProgress } from "../ui/progress";
import { Failure, Notice } from "../ui/states";
import { openLinks } from "./Links";
import { additions, importSlack } from "./slack";

/** Asks for an export, says what it holds and imports it, over the list of its people. */
export function openSlackImport(): void {
  navigate("people/slack");
  openDialog("Import from Slack", <ImportForm />);
}

function ImportForm(): ReactNode {
  const [file, setFile] = useState<Chosen | null>(null);
  const { run, progress } = useProgress();
  const preview = useMutation({ mutationFn: (chosen: Chosen) => run(importSlack(chosen, true)) });

  const choose = (chosen: Chosen | null): void => {
    setFile(chosen);
    if (chosen) preview.mutate(chosen);
  };
  const action = async (): Promise<SlackReport> => {
    if (!file) throw new Error("Choose the export's file.");
    return run(importSlack(file, false));
  };

  return (
    <ActionForm submit="Import" action={action} result={(report) => <Imported report={report} />}>
      <Text size="sm">
        A Slack admin gets the zip under Workspace settings, Import/Export Data. Files stay links to
        Slack. Importing again adds only what is new.
      </Text>
      <FileField
        label="Slack export"
        value={file}
        onChange={choose}
        ask={api.chooseSlackExport}
        disabled={!!progress}
      />
      <Failure error={preview.error} />
      {preview.data && <Preview report={preview.data} />}
      {progress}
    </ActionForm>
  );
}

function Preview({ report }: { report: SlackReport }): ReactNode {
  return (
    <>
      <Notice tone="info">
        This will add {additions(report)}.
        {report.known > 0 &&
          ` It has ${count(report.known, "message")} from an earlier import too.`}
        {report.private_channels + report.dms > 0 &&
          " Nobody sees a private channel or DM until someone from it has used their link."}
      </Notice>
      <Expired report={report} />
      <Skipped report={report} />
    </>
  );
}

function Imported({ report }: { report: SlackReport }): ReactNode {
  return (
    <Stack>
      <Notice tone="fine">Added {additions(report)}.</Notice>
      <Expired report={report} />
      <Skipped report={report} />
      <Text size="sm">
        Each person needs a link of their own, which makes their history theirs.
      </Text>
      <Group justify="flex-end" gap="xs">
        <Button variant="default" onClick={closeDialog}>
          Later
        </Button>
        <Button onClick={() => openLinks()}>Make links</Button>
      </Group>
    </Stack>
  );
}

function Expired({ report }: { report: SlackReport }): ReactNode {
  if (report.expired === 0) return null;
  return (
    <Notice tone="warning">
      Older than the retention, which deletes them for good: {count(report.expired, "message")}.
    </Notice>
  );
}

function Skipped({ report }: { report: SlackReport }): ReactNode {
  if (report.skipped.length === 0) return null;
  return (
    <List size="sm" aria-label="Skipped">
      {report.skipped.map((what) => (
        <List.Item key={what}>Skipped {what}</List.Item>
      ))}
    </List>
  );
}
