import { Loader } from "@mantine/core";
import { type ReactElement, useEffect, useState } from "react";
import { Unreachable } from "../nostr/refusal";
import { NotSent } from "../offline/NotSent";
import { loadAccount, updateAccount } from "../state/account";
import { arrive } from "../state/actions";
import { Chat } from "../ui/Chat";
import { useSession, useWatch } from "../ui/hooks";
import { Card } from "./Card";
import { SignOut } from "./SignOut";

/** Shows the chat once the key is connected and has arrived, and until then what it waits for. */
export function ChatWhenReady(): ReactElement {
  const session = useSession();
  const { status, problem, epoch } = useWatch(session.connection);
  const [arriving, setArriving] = useState(() => loadAccount()?.arriving);

  useEffect(() => {
    if (!arriving || epoch === 0) return;
    const done = (error?: unknown): void => {
      if (error instanceof Unreachable) return; // The next epoch tries again.
      // Somebody who may not write, as in a timeout, can still read.
      updateAccount({ arriving: undefined });
      setArriving(undefined);
    };
    arrive(session, arriving).then(done, done);
  }, [session, arriving, epoch]);

  if (status === "shut out") {
    const lead = `${problem} To come in, ask whoever runs this community for an invite or a rejoin link.`;
    return (
      <Card relay={session.relay} title={`You aren’t in ${session.relay.name}`} lead={lead}>
        <NotSent />
        <SignOut label="Use another key" />
      </Card>
    );
  }
  if ((epoch > 0 || session.recent.recalled) && !arriving) return <Chat />;
  if (status !== "offline")
    return <Loader className="centered" aria-label="Connecting" role="status" />;
  return (
    <Card relay={session.relay} title="Connecting…" lead={problem || new Unreachable().message}>
      {problem && <SignOut label="Use another key" />}
    </Card>
  );
}
