/** Reads messages as they stand after their edits. */

import { isHex32, type NostrEvent, targetOf } from "../nostr/events";
import { query, queryAll } from "../nostr/http";
import type { Identity } from "../nostr/identity";
import { Kind, messageKinds } from "../nostr/kinds";
import { type Message, toMessage } from "./messages";

/** Those messages as they now read. */
export async function withEdits(me: Identity, events: NostrEvent[]): Promise<Message[]> {
  if (events.length === 0) return [];

  const edits = await queryAll(me, { kinds: [Kind.edit], "#e": events.map(({ id }) => id) });
  return events.map((event) => edited(event, edits));
}

/** Those of the messages that still exist and that this key may read, as edited, in that order. */
export async function readMessages(me: Identity, wanted: string[]): Promise<Message[]> {
  // Anything can stand in a tag, and the relay refuses a filter with a bad id.
  const ids = [...new Set(wanted)].filter(isHex32);
  if (ids.length === 0) return [];

  const messages = { kinds: messageKinds, ids, limit: ids.length };
  const events = await query(me, messages, { kinds: [Kind.edit], "#e": ids });
  const found = ids.flatMap((id) => events.find((event) => event.id === id) ?? []);
  return found.map((event) => edited(event, events));
}

function edited(event: NostrEvent, newestFirst: NostrEvent[]): Message {
  const edits = newestFirst.filter((it) => it.kind === Kind.edit && targetOf(it) === event.id);
  return toMessage(event, edits.reverse());
}
