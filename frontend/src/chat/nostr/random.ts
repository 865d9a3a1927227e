import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";

/** Sixteen random hex digits. */
export function nonce(): string {
  return bytesToHex(randomBytes(8));
}

/** A version 4 UUID. Pages on plain HTTP have no `crypto.randomUUID`. */
export function uuid(): string {
  return bytesToHex(randomBytes(15)).replace(/(.{8})(.{4})(.{3})(.{3})/, "$1-$2-4$3-8$4-");
}
