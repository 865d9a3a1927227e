import { hexToBytes } from "@noble/hashes/utils.js";
import { decode } from "nostr-tools/nip19";
import { decrypt, encrypt } from "nostr-tools/nip49";
import { type Identity, identityOf } from "./identity";

/** A secret key under a password, as NIP-49 text. */
export function lockKey(secret: string, password: string): string {
  return encrypt(hexToBytes(secret), password);
}

/** Reads an nsec, hex or ncryptsec key as people paste it, alone or at the end of a link. */
export function readKey(pasted: string, password: string): Identity {
  const key = pasted
    .replace(/\s/g, "")
    .toLowerCase()
    .replace(/^.*[=:]/, "");
  if (key.startsWith("npub1")) {
    throw new Error("That is a public key. Your secret key starts with nsec or ncryptsec.");
  }
  const locked = key.startsWith("ncryptsec1");
  try {
    if (locked) return identityOf(decrypt(key, password));
    const decoded = key.startsWith("nsec1") ? decode(key) : undefined;
    return identityOf(decoded?.type === "nsec" ? decoded.data : hexToBytes(key));
  } catch {
    throw new Error(
      locked
        ? "The password is wrong, or the key is incomplete."
        : "That isn’t a whole key. A key starts with nsec or ncryptsec, or has 64 hex digits.",
    );
  }
}
