import "../styles/notify.css";
import { Button } from "@mantine/core";
import { useForceUpdate } from "@mantine/hooks";
import { IconAlertTriangle } from "@tabler/icons-react";
import { type ReactElement, type ReactNode, useState } from "react";
import { copyText } from "../ui/clipboard";
import { useSession, useWatch } from "../ui/hooks";
import { type Stranded, strandedTexts } from "./stranded";

function useStranded(): Stranded[] {
  const session = useSession();
  useWatch(session.connection);
  useWatch(session.channels);
  useWatch(session.outbox);
  useWatch(session.draftPlaces);
  return strandedTexts(session);
}

/** The way to what could not be sent, while there is any. */
export function NotSentLink({ onOpen }: { onOpen(): void }): ReactNode {
  const { length } = useStranded();
  if (length === 0) return null;
  return (
    <button type="button" className="choice" onClick={onOpen}>
      <IconAlertTriangle size={18} aria-hidden /> <span className="clip">Not sent</span>
      <span className="count end" data-urgent>
        {length}
      </span>
    </button>
  );
}

/** What was written for places that have closed since, to copy or to discard. */
export function NotSent({ empty }: { empty?: string }): ReactNode {
  const texts = useStranded();
  const redraw = useForceUpdate();
  if (texts.length === 0) return empty && <p className="none">{empty}</p>;
  return (
    <section className="form not-sent" aria-label="Not sent">
      <p className="dim">This was not sent: you can no longer write where it was meant to go.</p>
      {texts.map((stranded) => (
        <Text key={stranded.key} stranded={stranded} onGone={redraw} />
      ))}
    </section>
  );
}

function Text({ stranded, onGone }: { stranded: Stranded; onGone(): void }): ReactElement {
  const [copied, setCopied] = useState(false);
  const discard = (): void => {
    if (!confirm("Discard this text for good?")) return;
    stranded.discard();
    onGone();
  };
  return (
    <div className="section form">
      <p>{stranded.text}</p>
      <div className="apart">
        <Button variant="default" onClick={() => setCopied(copyText(stranded.text))}>
          {copied ? "Copied" : "Copy"}
        </Button>
        <button type="button" className="link danger" onClick={discard}>
          Discard
        </button>
      </div>
    </div>
  );
}
