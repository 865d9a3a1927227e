import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { followClock, pause } from "./clock";
import { type Filter, fieldsOf, type NostrEvent, type Template, text } from "./events";
import { type Identity, sign } from "./identity";
import { Kind } from "./kinds";
import { nonce } from "./random";
import { Refusal, Unreachable } from "./refusal";

/** What the chat needs of the relay's NIP-11 document. */
export interface RelayInfo {
  name: string;
  icon?: string;
  /** The key that signs the relay's own events. */
  self: string;
  supported_nips: number[];
}

const patience = 30_000;

/** The address of the relay's socket. */
export function relayUrl(): string {
  return location.origin.replace(/^http/, "ws");
}

/** Fetches from the relay. Throws a Refusal for a 4xx answer, and Unreachable for none or a 5xx. */
export async function request(path: string, init: RequestInit): Promise<Response> {
  const response = await fetch(path, init).catch(() => undefined);
  if (!response || response.status >= 500) throw new Unreachable();
  if (response.ok) return response;
  const reply = fieldsOf(await response.text());
  throw new Refusal(text(reply.error) || `the relay answered ${response.status}`);
}

/** Reads the NIP-11 document, and sets the chat's clock by its date. */
export async function relayInfo(): Promise<RelayInfo> {
  const signal = AbortSignal.timeout(patience);
  const asked = Date.now();
  const response = await request("/info", { cache: "no-store", signal });
  followClock(response, asked);
  return response.json();
}

/** The header that carries a signed event, for NIP-98 and Blossom. */
export async function authorization(me: Identity, token: Template): Promise<HeadersInit> {
  return { Authorization: `Nostr ${btoa(JSON.stringify(await sign(me, token)))}` };
}

/** Reads JSON under NIP-98. */
export function get<Reply>(me: Identity, path: string): Promise<Reply> {
  return signedCall(me, "GET", path);
}

/** Posts JSON under NIP-98, and returns the JSON reply. */
export function post<Reply>(me: Identity, path: string, value: unknown): Promise<Reply> {
  return signedCall(me, "POST", path, JSON.stringify(value));
}

async function signedCall<Reply>(
  me: Identity,
  method: string,
  path: string,
  body?: string,
): Promise<Reply> {
  const payload = body ? [["payload", bytesToHex(sha256(utf8ToBytes(body)))]] : [];
  const tags = [["u", location.origin + path], ["method", method], ...payload, ["nonce", nonce()]];
  const headers = await authorization(me, { kind: Kind.httpAuth, content: "", tags });

  const signal = AbortSignal.timeout(patience);
  const response = await request(path, { method, headers, body, cache: "no-store", signal });
  return response.json();
}

/**
 * Reads stored events, waiting out a rate limit. They come the newest first, and a thread's the
 * oldest first; within a second, by the order in which the relay accepted them.
 */
export async function query(me: Identity, ...filters: Filter[]): Promise<NostrEvent[]> {
  try {
    const inOrder = filters.map((filter) => ({ ...filter, accepted_order: true }));
    return await post(me, "/query", inOrder);
  } catch (error) {
    if (!(error instanceof Refusal) || error.retryAfter === undefined) throw error;
    await pause(error.retryAfter);
    return query(me, ...filters);
  }
}

/** Reads everything that matches a filter, page by page. */
export async function queryAll(me: Identity, filter: Filter): Promise<NostrEvent[]> {
  const limit = 500;
  const page = await query(me, { ...filter, limit });
  const last = page[limit - 1];
  if (!last) return page;
  return page.concat(await queryAll(me, { ...filter, until: last.created_at, before_id: last.id }));
}
