import { Button, Radio, SimpleGrid, Text } from "@mantine/core";
import { IconFlag } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { byteSize } from "../../shared/bytes";
import { api, type Report, type Resolution } from "../api/generated";
import { useList } from "../api/hooks";
import { SmallButton } from "../ui/buttons";
import { consequencesOf } from "../ui/consequences";
import { type Column, DataTable, Titled } from "../ui/DataTable";
import { ActionForm, Finished, openDialog } from "../ui/dialogs";
import { Facts } from "../ui/Facts";
import { capital, count, fromNow } from "../ui/format";
import { KeyLabel, nameOf, personText } from "../ui/keys";
import { Empty, Loaded, Notice } from "../ui/states";
import { Quoted, Time } from "../ui/text";
import { effects, usePenalty } from "./penalty";

const subjects = { event: "message", pubkey: "person", blob: "file" };

function headline({ type, about, file, outcome }: Report): string {
  const what = `${capital(type)} (${file?.filename || subjects[about]})`;
  return outcome ? `${outcome.text}: ${what}` : what;
}

const columns: Column<Report>[] = [
  { title: "About", width: 205, cell: (report) => <KeyLabel {...report.accused} /> },
  {
    title: "Report",
    cell: (report) => (
      <Titled title={headline(report)}>
        <Time at={report.created_at} />, from {nameOf(report.reporter)}
      </Titled>
    ),
  },
  { width: 124, cell: (report) => <ReportButton report={report} /> },
];

function ReportButton({ report }: { report: Report }): ReactNode {
  if (report.status === "open") {
    return (
      <Button size="xs" onClick={() => openDialog("Review a report", <Review report={report} />)}>
        Review
      </Button>
    );
  }

  const details = (
    <Finished>
      <Particulars report={report} />
    </Finished>
  );
  return <SmallButton onClick={() => openDialog("A closed report", details)}>Details</SmallButton>;
}

/** What members have reported, the open reports first. */
export function Reports(): ReactNode {
  // The list of all is cut to the latest, which an old open report may not be among.
  const open = useOpenReports();
  return (
    <Loaded query={useList(api.listReports, {})}>
      {(latest) => (
        <DataTable
          label="Reports"
          rows={[...open, ...latest.filter((r) => !open.some(({ id }) => id === r.id))]}
          rowKey={(report) => report.id}
          columns={columns}
          searchText={(r) => `${personText(r.accused)} ${personText(r.reporter)} ${r.type}`}
          empty={
            <Empty icon={IconFlag} title="No reports">
              When a member reports a message, a file or a person in their app, it waits here.
            </Empty>
          }
        />
      )}
    </Loaded>
  );
}

function useOpenReports(): Report[] {
  return useList(api.listReports, { status: "open" }).data ?? [];
}

/** Tells the Overview of reports that nobody has dealt with. */
export function OpenReportsNotice(): ReactNode {
  const waiting = useOpenReports().length;
  const review = (
    <SmallButton component="a" href="#/people/reports">
      Review
    </SmallButton>
  );
  return waiting > 0 && <Notice action={review}>{count(waiting, "report")} to review.</Notice>;
}

function Review({ report }: { report: Report }): ReactNode {
  const [decision, decide] = useState<Resolution["decision"]>("dismiss");
  const sanction = decision === "ban" || decision === "timeout" ? decision : undefined;
  const penalty = usePenalty(sanction, sanction ? "both of them" : "the reporter");
  const accused = nameOf(report.accused);
  return (
    <ActionForm
      submit="Close report"
      danger={decision !== "dismiss"}
      action={() => api.resolveReport({ id: report.id, decision, ...penalty.body })}
      consequences={
        sanction &&
        consequencesOf(sanction === "ban" ? api.addBan : api.addTimeout, {
          key: report.accused.pubkey,
          ...penalty.body,
        })
      }
    >
      <Particulars report={report} />
      <Radio.Group label="Decision" value={decision} onChange={decide}>
        <SimpleGrid cols={2} verticalSpacing={6} mt={6}>
          <Radio value="dismiss" label="Take no action" />
          {report.about !== "pubkey" && (
            <Radio value="delete" label={`Delete the ${subjects[report.about]}`} />
          )}
          <Radio value="timeout" label={`Time out ${accused}`} />
          <Radio value="ban" label={`Ban ${accused}`} />
        </SimpleGrid>
      </Radio.Group>
      {sanction && <Text size="sm">{effects[sanction]}</Text>}
      {penalty.fields}
    </ActionForm>
  );
}

function describeFile({ file }: Report): string {
  if (!file) return "It has been deleted.";
  return `${file.filename || "No name"} (${file.type}, ${byteSize(file.size)})\n${file.url}`;
}

function Particulars({ report }: { report: Report }): ReactNode {
  const { outcome } = report;
  const facts = {
    From: nameOf(report.reporter),
    [capital(report.type)]: report.note || "No note",
    Channel: report.channel,
    Message: report.about === "event" ? (report.text ?? "It has been deleted.") : "",
    File: report.about === "blob" ? describeFile(report) : "",
    Outcome: outcome
      ? `${outcome.text}, by ${nameOf(outcome.by)} ${fromNow(outcome.closed_at)}`
      : "",
    Reason: outcome?.reason ?? "",
  };
  const known = Object.entries(facts).filter(([, text]) => text);
  const quoted = known.map(([label, text]) => [label, <Quoted key={label}>{text}</Quoted>]);
  return <Facts facts={Object.fromEntries(quoted)} labelWidth={100} gap="sm" />;
}
