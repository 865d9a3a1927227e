import { type ReactElement, useState } from "react";
import {
  type Decision,
  moderatorDeletion,
  resolveReport,
  type Sanction,
} from "../../nostr/commands";
import { authorOf, channelOf } from "../../nostr/events";
import type { Identity } from "../../nostr/identity";
import { openReports, type Report } from "../../nostr/managing";
import { readMessages } from "../../state/edits";
import type { Message } from "../../state/messages";
import type { Person } from "../../state/people";
import { moderates, outranks } from "../../state/rights";
import type { Session } from "../../state/session";
import { PlainButton } from "../../ui/buttons";
import { Problem } from "../../ui/Form";
import { useAction, useSession } from "../../ui/hooks";
import { Markdown } from "../../ui/Markdown";
import { useLoaded } from "../../ui/useLoaded";
import { titleOf } from "../../ui/words";
import { reportTypes } from "../ReportMessage";
import { Ask, type Question, Step } from "../Step";
import { Restrict } from "./Restrict";

/** A report, with its message if this key can read that. */
interface Case extends Report {
  message?: Message;
}

async function readCases(me: Identity): Promise<Case[]> {
  const reports = await openReports(me);
  const messages = await readMessages(
    me,
    reports.map(({ target }) => target),
  );
  return reports.map((report) => ({
    ...report,
    message: messages.find(({ event }) => event.id === report.target),
  }));
}

/** The reports that wait for a decision. */
export function Reports(): ReactElement {
  const session = useSession();
  const cases = useLoaded(readCases);
  const action = useAction();
  const [question, ask] = useState<Question>();
  const [restricting, restrict] = useState<{ report: Case; sanction: Sanction; person: Person }>();

  const resolve = async (report: Case, decision: Decision): Promise<void> => {
    await session.connection.publish(resolveReport(report.report_event_id, decision));
    await cases.reload();
  };
  const deletion = (report: Case, { event }: Message): Question => ({
    title: "Delete this message?",
    consequence: "It is gone for everybody, and the channel is told that you removed it.",
    verb: "Delete",
    run: async () => {
      await session.connection.publish(moderatorDeletion(event));
      await resolve(report, "delete");
    },
  });
  const decide = (report: Case, decision: Decision): void => {
    const person = accusedIn(session, report);
    if (decision === "dismiss") void action.run(() => resolve(report, decision));
    else if (decision === "delete") ask(report.message && deletion(report, report.message));
    else restrict(person && { report, sanction: decision, person });
  };

  if (question) return <Ask question={question} onClose={() => ask(undefined)} />;
  if (restricting) {
    const { report, sanction, person } = restricting;
    return (
      <Restrict
        sanction={sanction}
        person={person}
        onImposed={() => resolve(report, sanction)}
        onClose={() => restrict(undefined)}
      />
    );
  }

  return (
    <Step key={cases.value?.length} name="Reports">
      <Problem>{cases.problem || action.problem}</Problem>
      {cases.value?.map((report) => (
        <Reported
          key={report.report_event_id}
          report={report}
          onDecide={(it) => decide(report, it)}
        />
      ))}
      {cases.value?.length === 0 && <p className="none">No reports are waiting.</p>}
    </Step>
  );
}

function accusedIn({ people, relay }: Session, report: Case): Person | undefined {
  if (report.message) return people.get(authorOf(report.message.event, relay.self));
  return report.target_kind === "pubkey" ? people.get(report.target) : undefined;
}

function Reported(props: { report: Case; onDecide(decision: Decision): void }): ReactElement {
  const { report, onDecide } = props;
  const session = useSession();
  const { message } = report;
  const accused = accusedIn(session, report);
  const channel = message && session.channels.get(channelOf(message.event));
  const restricts = !!accused && outranks(session, accused);
  const decisions: [Decision, string, boolean][] = [
    ["delete", "Delete", !!channel && moderates(session, channel)],
    ["timeout", "Time out", restricts],
    ["ban", "Ban", restricts],
    ["dismiss", "Dismiss", true],
  ];

  return (
    <div className="section form">
      <h3>{reportTypes.find(({ value }) => value === report.report_type)?.label}</h3>
      <p className="dim">
        Reported by {session.people.get(report.reporter_pubkey).name}
        {report.note && `: ${report.note}`}
      </p>
      <div className="reported">
        {accused ? (
          <b>
            {accused.name} {channel && `in ${titleOf(session, channel)}`}
          </b>
        ) : (
          "It was deleted, or you can’t see it. Whoever runs Skep can decide in the console."
        )}
        {message && <Markdown message={message} />}
      </div>
      <div className="buttons">
        {decisions.map(
          ([decision, label, offered]) =>
            offered && (
              <PlainButton key={decision} px="xs" onClick={() => onDecide(decision)}>
                {label}
              </PlainButton>
            ),
        )}
      </div>
    </div>
  );
}
