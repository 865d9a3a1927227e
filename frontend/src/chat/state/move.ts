/**
 * Moving to the community's new address. A browser keeps each address's storage apart, so the old
 * page opens the new one and hands it over from window to window. None of it touches the network,
 * or the browser's history.
 */
import { get } from "../nostr/http";
import type { Identity } from "../nostr/identity";
import { type Account, loadAccount, storeAccount } from "./account";

/** What the relay says of its addresses. */
export interface Addresses {
  /** The origin that a browser at this one should move to, or "". */
  move_to: string;
  /** Whether the origin that was asked about is this community's. */
  from_known: boolean;
}

/** What a browser takes along. */
export interface Belongings {
  account: Account;
  /** Entries of local storage. */
  entries: [string, string][];
}

/** The fragment of a page that was opened to receive them. */
export const moveFragment = "#move";

/** Asks the relay, which tells only members. */
export function readAddresses(me: Identity, from = location.origin): Promise<Addresses> {
  return get(me, `/api/addresses?${new URLSearchParams({ from })}`);
}

/** Goes to that origin, once it has the belongings. Call it in a click, as it opens a window. */
export function moveTo(origin: string): void {
  const account = loadAccount();
  if (!account) return;

  const other = open(`${origin}/chat/${moveFragment}`);
  if (!other) throw new Error("Allow this page to open a window, and try again.");

  addEventListener("message", (event) => {
    if (event.source !== other || event.origin !== origin) return;

    if (event.data === "ready") {
      const entries = Object.entries(localStorage).filter(([name]) => travels(name, account));
      other.postMessage({ account, entries } satisfies Belongings, origin);
    }
    if (event.data === "moved") {
      // The key stays too, for when only this address answers. A draft would come back at each move.
      for (const name of Object.keys(localStorage)) {
        if (name.startsWith(`skep/${account.pubkey}/draft/`)) localStorage.removeItem(name);
      }
      other.close();
      location.replace(`${origin}/chat/${location.hash}`);
    }
  });
}

// Unsent messages are sent from where they are, and leave to notify is given to one address.
function travels(name: string, { pubkey }: Account): boolean {
  const [, owner, store = ""] = name.split("/");
  return owner === pubkey && !["outbox", "notify"].includes(store);
}

/** Asks the opening page for its belongings. Rejects unless it is one of this community's. */
export async function receive(): Promise<Belongings> {
  const { origin, data } = await new Promise<MessageEvent<Belongings>>((resolve) => {
    addEventListener("message", (event) => event.source === opener && resolve(event));
    opener.postMessage("ready", "*");
  });

  // Or any site could sign a visitor in with a key of its own.
  const { from_known } = await readAddresses(data.account, origin);
  if (!from_known) throw new Error(`${origin} is not this community’s address.`);
  return data;
}

/** Stores the belongings, but for what is here already, and lets the opening page follow. */
export function storeBelongings({ account, entries }: Belongings): void {
  for (const [name, value] of entries) {
    if (travels(name, account) && !(name in localStorage)) localStorage.setItem(name, value);
  }
  storeAccount(account);

  opener?.postMessage("moved", "*");
  // Should the other page be asleep, this one is the chat.
  history.replaceState(null, "", location.pathname);
  location.reload();
}
