import { pause } from "../nostr/clock";
import { type RelayInfo, relayInfo } from "../nostr/http";
import { unsubscribe } from "../notify/push";
import type { Account } from "../state/account";
import type { Session } from "../state/session";
import { install } from "./install";
import { eraseKept, type Kept, loadKept } from "./recent";

// How long a browser that has history to show waits for the relay.
const patience = 2000;

/** What the page starts from: the relay's answer or, while that is out of reach, what was kept. */
export async function loadRelay(account?: Account): Promise<{ relay: RelayInfo; kept?: Kept }> {
  const kept = account && (await loadKept(account.pubkey).catch(() => undefined));
  const live = relayInfo().then((relay) => ({ relay }));
  if (!kept) {
    void forget(account);
    return live;
  }

  const recalled = { relay: kept.relay, kept };
  return Promise.race([live.catch(() => recalled), pause(patience).then(() => recalled)]);
}

// Signing out ends here, so that it holds however the key left the browser.
async function forget(account?: Account): Promise<void> {
  await Promise.allSettled([eraseKept(), account ? undefined : silence()]);
}

// Ends what calls for attention while the chat is closed.
async function silence(): Promise<void> {
  await Promise.allSettled([unsubscribe(), navigator.clearAppBadge?.()]);
}

/** Keeps the browser in step with a session: its storage, its worker, its levels and its pushes. */
export function followSession(session: Session): void {
  const { connection, levels, push, recent } = session;
  let followed = 0;

  recent.start();
  connection.watch(async () => {
    const { status, epoch } = connection;
    if (status === "shut out") await forget();
    if (status !== "online" || epoch === followed) return;

    // None of these is worth stopping the chat for, and the next connection renews the last two.
    const first = followed === 0;
    followed = epoch;
    if (first && session.me.secret) navigator.storage?.persist?.().catch(() => {});
    if (first) install().catch(() => {});
    await levels.follow().catch(() => {});
    await push.renew().catch(() => {});
  });
}
