import { Loader } from "@mantine/core";
import { type ReactElement, useEffect, useState } from "react";
import { PlainButton } from "./buttons";
import { useSession } from "./hooks";

interface Props {
  /** The unknown channel that the address names, if it names one. */
  wanted?: string;
  onBrowse(): void;
}

/** What shows in place of a channel. One that is unknown may be new, so the relay is asked first. */
export function NoChannel({ wanted, onBrowse }: Props): ReactElement {
  const session = useSession();
  const [asked, setAsked] = useState<string>();

  useEffect(() => {
    if (!wanted) return;

    const answered = (): void => setAsked(wanted);
    session.followChannels().then(answered, answered);
  }, [session, wanted]);

  return (
    <div className="nothing">
      {wanted && asked !== wanted ? (
        <Loader role="status" aria-label="Loading" />
      ) : (
        <>
          <h1>{wanted ? "That channel isn’t open to you" : "Pick a conversation"}</h1>
          <PlainButton onClick={onBrowse}>Browse channels</PlainButton>
        </>
      )}
    </div>
  );
}
