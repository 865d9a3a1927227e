import { npubEncode } from "nostr-tools/nip19";

/** The two ends of a hex key's npub: enough to tell keys apart at a glance. */
export function shortNpub(pubkey: string): string {
  const npub = npubEncode(pubkey);
  return `${npub.slice(0, 11)}…${npub.slice(-6)}`;
}

/** The hue of a key's picture, in degrees. */
export function hueOf(pubkey: string): number {
  return Number.parseInt(pubkey.slice(0, 4), 16) % 360;
}
