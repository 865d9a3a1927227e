import { now } from "../nostr/clock";
import { Kind } from "../nostr/events";
import { authorization, request } from "../nostr/http";
import type { Identity } from "../nostr/identity";

// Remembered, so that each picture costs one request.
let readsAreSigned = false;

/** The Blossom header that permits one action on the file with that hash. */
export function blossomAuthorization(
  me: Identity,
  action: "get" | "upload",
  hash: string,
): Promise<HeadersInit> {
  const tags = [
    ["t", action],
    ["x", hash],
    ["server", location.host],
    ["expiration", String(now() + 3600)],
  ];
  return authorization(me, { kind: Kind.mediaAuth, content: `${action} a file`, tags });
}

/**
 * An address from which an element can load an uploaded file: its own path or, if the relay wants
 * reads signed, an object URL, which the caller revokes.
 */
export async function addressOf(me: Identity, path: string): Promise<string> {
  if (!readsAreSigned) {
    // An open relay answers 404 for a private channel's file, until the read is signed.
    const unsigned = await fetch(path, { method: "HEAD" });
    if (unsigned.ok) return path;
    readsAreSigned ||= unsigned.status === 401;
  }
  const hash = path.replace(/^\/media\/|\..*/g, "");
  const response = await request(path, { headers: await blossomAuthorization(me, "get", hash) });
  const file = await response.blob();
  // An object URL has the chat's origin and none of the relay's protective headers, so it must
  // never have a type that a browser would run.
  const inert = /^(image\/(jpeg|png|gif|webp)|video\/mp4)$/.test(file.type);
  return URL.createObjectURL(
    file.slice(0, file.size, inert ? file.type : "application/octet-stream"),
  );
}

/** Has the browser save what is at an address under that name. */
export function saveAs(address: string, filename: string): void {
  Object.assign(document.createElement("a"), { href: address, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}
