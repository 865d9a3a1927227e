import { Button, NativeSelect, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { type ReactElement, useState } from "react";
import { report } from "../nostr/commands";
import type { NostrEvent } from "../nostr/events";
import { Dialog } from "../ui/Dialog";
import { ActionForm } from "../ui/Form";
import { useSession } from "../ui/hooks";

/** NIP-56's types of report, in words. */
export const reportTypes = [
  { value: "spam", label: "Spam" },
  { value: "profanity", label: "Abuse or hateful speech" },
  { value: "impersonation", label: "Pretending to be somebody else" },
  { value: "nudity", label: "Nudity" },
  { value: "malware", label: "A harmful file or link" },
  { value: "illegal", label: "Something illegal" },
  { value: "other", label: "Something else" },
];

/** The dialog in which a message is reported to the community's owner and admins. */
export function ReportMessage(props: { event: NostrEvent; onClose(): void }): ReactElement {
  const { connection } = useSession();
  const [type, setType] = useInputState("spam");
  const [note, setNote] = useInputState("");
  const [sent, setSent] = useState(false);
  const send = async (): Promise<void> => {
    await connection.publish(report(props.event, type, note.trim()));
    setSent(true);
  };

  return (
    <Dialog title="Report this message" onClose={props.onClose}>
      {sent ? (
        <>
          <p role="status">Reported. You’ll get a direct message when an admin has decided.</p>
          <Button autoFocus onClick={props.onClose}>
            Done
          </Button>
        </>
      ) : (
        <ActionForm submit="Send report" action={send}>
          <p className="dim">
            Only the community’s owner and admins see reports, and who sent them.
          </p>
          <NativeSelect
            label="What is wrong?"
            data={reportTypes}
            data-autofocus
            value={type}
            onChange={setType}
          />
          <TextInput
            label="Note"
            placeholder="Optional"
            maxLength={500}
            value={note}
            onChange={setNote}
          />
        </ActionForm>
      )}
    </Dialog>
  );
}
