import { Button, Loader } from "@mantine/core";
import { type ReactElement, useEffect, useState } from "react";
import type { RelayInfo } from "../nostr/http";
import { explain } from "../nostr/refusal";
import { firstWord, followSession } from "../offline/device";
import type { Kept } from "../offline/recent";
import { type Account, loadAccount, storeAccount } from "../state/account";
import { Session } from "../state/session";
import { SessionContext } from "../ui/hooks";
import { Card } from "./Card";
import { Threshold } from "./Threshold";
import { readTicket } from "./ticket";
import { Welcome } from "./Welcome";

// The relay puts it in the page: its NIP-11 document has only the name of the software.
const communityName = document.title;

// A link that is opened in a tab which already shows the chat changes only the fragment.
addEventListener("hashchange", () => {
  if (readTicket()) location.reload();
});

/** The page: the way in until this browser has a key that was let in, then the chat. */
export function App(): ReactElement {
  const [relay, setRelay] = useState<RelayInfo>();
  const [session, setSession] = useState<Session>();
  const [problem, setProblem] = useState("");

  useEffect(() => {
    const account = loadAccount();
    firstWord(account)
      .then(({ relay: nip11, kept }) => {
        const info = { ...nip11, name: communityName };
        setRelay(info);
        if (account && !readTicket()) setSession(begin(account, info, kept));
      })
      .catch((error) => setProblem(explain(error)));
  }, []);

  if (problem) {
    return (
      <Card title="The chat can’t start" lead={problem}>
        <Button onClick={() => location.reload()}>Try again</Button>
      </Card>
    );
  }
  if (!relay) return <Loader className="centered" aria-label="Loading" role="status" />;
  if (!session) {
    const enter = (account: Account): void => {
      storeAccount(account);
      history.replaceState(null, "", location.pathname);
      setSession(begin(account, relay));
    };
    return <Welcome relay={relay} onEnter={enter} />;
  }
  return (
    <SessionContext value={session}>
      <Threshold />
    </SessionContext>
  );
}

function begin(account: Account, relay: RelayInfo, kept?: Kept): Session {
  const session = new Session(account, relay);
  if (kept) session.recent.recall(kept);
  followSession(session);
  session.start();
  return session;
}
