import { Loader } from "@mantine/core";
import { type ReactElement, useEffect, useState } from "react";
import { pause } from "../nostr/clock";
import type { RelayInfo } from "../nostr/http";
import { explain } from "../nostr/refusal";
import { followSession, loadRelay } from "../offline/device";
import type { Kept } from "../offline/recent";
import { type Account, loadAccount, storeAccount } from "../state/account";
import { Session } from "../state/session";
import { SessionContext } from "../ui/hooks";
import { Card } from "./Card";
import { ChatWhenReady } from "./ChatWhenReady";
import { readTicket } from "./ticket";
import { Waiting } from "./Waiting";
import { Welcome } from "./Welcome";

// The relay puts it in the page: its NIP-11 document has only the name of the software.
const communityName = document.title;

const retryAfter = 3000;

// A link that is opened in a tab which already shows the chat changes only the fragment.
addEventListener("hashchange", () => {
  if (readTicket()) location.reload();
});

/** The page: the way in until this browser has a key that was let in, then the chat. */
export function App(): ReactElement {
  const [relay, setRelay] = useState<RelayInfo>();
  const [session, setSession] = useState<Session>();
  const [waiting, setWaiting] = useState<Account>();
  const [problem, setProblem] = useState("");

  useEffect(() => {
    const account = loadAccount();
    const reach = (): ReturnType<typeof loadRelay> =>
      loadRelay(account).catch((error) => {
        setProblem(explain(error));
        return pause(retryAfter).then(reach);
      });

    void reach().then(({ relay: nip11, kept }) => {
      const info = { ...nip11, name: communityName };
      setRelay(info);
      if (!account || readTicket()) return;
      if (account.arriving?.asked) setWaiting(account);
      else setSession(begin(account, info, kept));
    });
  }, []);

  if (!relay && problem) return <Card title="Connecting…" lead={problem} />;
  if (!relay) return <Loader className="centered" aria-label="Loading" role="status" />;
  if (!session) {
    const enter = (account: Account): void => {
      storeAccount(account);
      history.replaceState(null, "", location.pathname);
      if (account.arriving?.asked) setWaiting(account);
      else setSession(begin(account, relay));
    };
    if (waiting) return <Waiting relay={relay} account={waiting} onEnter={enter} />;
    return <Welcome relay={relay} onEnter={enter} />;
  }
  return (
    <SessionContext value={session}>
      <ChatWhenReady />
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
