import { LinkButton, PlainButton } from "../ui/buttons";
import "../styles/notify.css";
import { useForceUpdate } from "@mantine/hooks";
import { type ReactElement, type ReactNode, useState } from "react";
import { copyText } from "../ui/clipboard";
import { useSession, useWatch } from "../ui/hooks";
import { type Stranded, strandedTexts } from "./stranded";

/** The texts that have nowhere left to go, kept current. */
export function useStranded(): Stranded[] {
  const session = useSession();
  useWatch(session.connection);
  useWatch(session.channels);
  useWatch(session.outbox);
  useWatch(session.draftPlaces);
  return strandedTexts(session);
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
        <PlainButton onClick={() => setCopied(copyText(stranded.text))}>
          {copied ? "Copied" : "Copy"}
        </PlainButton>
        <LinkButton className="danger" onClick={discard}>
          Discard
        </LinkButton>
      </div>
    </div>
  );
}
