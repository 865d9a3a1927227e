import type { Ticket } from "../entry/ticket";
import type { Identity } from "../nostr/identity";
import { LocalStore } from "./storage";

/** What the browser remembers of its user. */
export interface Account extends Identity {
  /** Whether the key exists somewhere else too. */
  saved?: boolean;
  /** When to ask again to save it, in milliseconds. */
  remindAt?: number;
  arriving?: Arrival;
}

/** What a key that was just let in has yet to tell the relay about itself. */
export interface Arrival {
  name?: string;
  /** The key that it replaces, whose profile it takes over. */
  formerKey?: string;
  /** The invite by which it waits for approval, and so is not in yet. */
  asked?: Ticket;
}

const store = new LocalStore<Account>("account");

/** The account of this browser at this address, if it has one. */
export function loadAccount(): Account | undefined {
  return store.get("current");
}

/** Remembers an account in place of the last. */
export function storeAccount(account: Account): void {
  store.put("current", account);
}

/** Changes part of the remembered account. */
export function updateAccount(change: Partial<Account>): void {
  const account = loadAccount();
  if (account) storeAccount({ ...account, ...change });
}

/** Erases the key and all else that the chat keeps in this browser, and starts it afresh. */
export function signOut(): void {
  localStorage.clear();
  location.reload();
}

// A tab must not go on speaking for a key that another tab has given up.
addEventListener("storage", ({ key }) => {
  if (key === null) location.reload();
});
