import { now } from "../nostr/clock";
import { authorization, request } from "../nostr/http";
import type { Identity } from "../nostr/identity";
import { Kind } from "../nostr/kinds";
import { isPicture } from "./attachment";

// Remembered, so that each picture costs one request.
let readsAreSigned = false;

// The relay keeps files out of the browser's cache, so the latest pictures stay here while the page does.
const pictures = new Map<string, Blob>();
const pictureBytes = 64 * 1024 * 1024;

/** The Blossom header that permits one action on the file with that hash. */
export function blossomAuthorization(
  me: Identity,
  action: "get" | "upload",
  hash: string,
  more: string[][] = [],
): Promise<HeadersInit> {
  const tags = [
    ["t", action],
    ["x", hash],
    ["expiration", String(now() + 3600)],
    // In a token to read, the server would stand for all of its files.
    ...(action === "upload" ? [["server", location.host]] : []),
    ...more,
  ];
  return authorization(me, { kind: Kind.mediaAuth, content: `${action} a file`, tags });
}

function signRead(me: Identity, path: string): Promise<HeadersInit> {
  return blossomAuthorization(me, "get", path.replace(/^\/media\/|\..*/g, ""));
}

/**
 * An address from which an element can load an uploaded file: its own path or, if the relay wants
 * reads signed, an object URL, which the caller revokes.
 */
export async function addressOf(me: Identity, path: string): Promise<string> {
  const known = pictures.get(path);
  if (known) return URL.createObjectURL(known);

  if (!readsAreSigned) {
    // An open relay answers 404 for a private channel's file, until the read is signed.
    const unsigned = await fetch(path, { method: "HEAD" });
    if (unsigned.ok) return path;
    readsAreSigned ||= unsigned.status === 401;
  }
  const response = await request(path, { headers: await signRead(me, path), cache: "no-store" });
  const file = await response.blob();
  if (isPicture(file.type)) {
    remember(path, file);
    return URL.createObjectURL(file);
  }

  // An object URL has the chat's origin and none of the relay's protective headers, so it must
  // never have a type that a browser would run.
  return URL.createObjectURL(file.slice(0, file.size, "application/octet-stream"));
}

function remember(path: string, picture: Blob): void {
  pictures.set(path, picture);

  let bytes = 0;
  for (const [name, { size }] of [...pictures].reverse()) {
    bytes += size;
    if (bytes > pictureBytes) pictures.delete(name);
  }
}

/** Whether the relay says that it no longer has a file. */
export async function isDeleted(me: Identity, path: string): Promise<boolean> {
  const headers = await signRead(me, path);
  const response = await fetch(path, { method: "HEAD", headers, cache: "no-store" });
  return response.status === 404;
}

/**
 * Lets a player read a file by its path, until the returned function is called. A player can send
 * no header, so the token goes in a cookie for that path alone, and is renewed before it expires.
 */
export function openStream(me: Identity, path: string, onOpen: () => void): () => void {
  const halfAnHour = 1800;
  const setCookie = (token: string, seconds: number): void => {
    const secure = location.protocol === "https:" ? "; Secure" : "";
    // biome-ignore lint/suspicious/noDocumentCookie: cookieStore needs a secure address
    document.cookie = `blossom=${token}; Path=${path}; Max-Age=${seconds}; SameSite=Strict${secure}`;
  };
  const renew = async (): Promise<void> => {
    const header = new Headers(await signRead(me, path)).get("Authorization") ?? "";
    setCookie(header.replace("Nostr ", ""), 2 * halfAnHour);
  };

  // Without a token the player still tries, and reports what comes of it.
  renew().then(onOpen, onOpen);
  const timer = setInterval(renew, halfAnHour * 1000);
  return () => {
    clearInterval(timer);
    setCookie("", 0);
  };
}
