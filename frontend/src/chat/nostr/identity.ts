import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import type { WindowNostr } from "nostr-tools/nip07";
import { finalizeEvent, getPublicKey } from "nostr-tools/pure";
import { now } from "./clock";
import type { NostrEvent, Template } from "./events";

declare global {
  interface Window {
    nostr?: WindowNostr;
  }
}

/** Who this browser is. Without a secret, a NIP-07 extension signs. */
export interface Identity {
  pubkey: string;
  secret?: string;
}

/** The identity of a secret key. Throws if the bytes are no key. */
export function identityOf(secret: Uint8Array): Identity {
  return { pubkey: getPublicKey(secret), secret: bytesToHex(secret) };
}

/** Asks the NIP-07 extension who it signs for. */
export async function extensionIdentity(): Promise<Identity> {
  return { pubkey: await extension().getPublicKey() };
}

/** Signs a template, dated now unless told otherwise. */
export async function sign(me: Identity, template: Template, at = now()): Promise<NostrEvent> {
  const { kind, content, tags } = template;
  const unsigned = { kind, content, tags, created_at: at };
  if (me.secret) return finalizeEvent(unsigned, hexToBytes(me.secret));
  const event = await extension().signEvent(unsigned);
  if (event.pubkey !== me.pubkey) throw new Error("Your extension has changed to another key.");
  return event;
}

function extension(): WindowNostr {
  if (!window.nostr) throw new Error("Your Nostr extension isn’t available.");
  return window.nostr;
}
