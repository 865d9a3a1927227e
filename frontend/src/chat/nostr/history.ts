import { type Filter, fieldsOf, isHex32, isTopLevel, type NostrEvent, tagValue } from "./events";
import { query, queryAll } from "./http";
import type { Identity } from "./identity";
import { deletionKinds, Kind, messageKinds, rowKinds } from "./kinds";
import type { Place } from "./templates";

/** The kinds that a channel is paged by. A deletion may be all that leads to a thread. */
export const windowKinds: number[] = [...rowKinds, ...deletionKinds];

/** A row's place in history. */
export interface Cursor {
  created_at: number;
  id: string;
}

/** Rows with their edits, reactions and thread summaries. */
export interface Page {
  /** The rows are oldest first, and so are the edits and reactions of each. */
  events: NostrEvent[];
  /** Absent once there is no more in the direction of reading. */
  next?: Cursor;
}

/** The filter for a channel's rows on one side of a cursor: before it, unless it is `ascending`. */
export function windowFilter(channel: string, limit: number, from?: Cursor): Filter {
  return {
    kinds: windowKinds,
    "#h": [channel],
    top_level: true,
    limit,
    until: from?.created_at,
    before_id: from?.id,
  };
}

const withAllNotes = { include_aux: true, include_summaries: true };

/**
 * Reads the rows of a channel before a cursor, or its newest; `next` is the oldest of them.
 * A thread comes whole.
 */
export async function readPage(
  me: Identity,
  place: Place,
  limit: number,
  before?: Cursor,
): Promise<Page> {
  if (place.thread) return { events: await readThread(me, place.channel, place.thread) };

  const events = await query(me, {
    ...windowFilter(place.channel, limit, before),
    ...withAllNotes,
  });
  const bounds = events.find((event) => event.kind === Kind.windowBounds);
  const next = fieldsOf(bounds?.content ?? "{}").next_cursor as Cursor | null | undefined;
  return { events: events.reverse(), next: next ?? undefined };
}

/** Reads the rows of a channel after a cursor; `next` is the row that follows them. */
export async function readAfter(
  me: Identity,
  channel: string,
  limit: number,
  after: Cursor,
): Promise<Page> {
  const filter = { ...windowFilter(channel, limit + 1, after), ...withAllNotes, ascending: true };
  const events = await query(me, filter);

  const rows = events.filter((event) => windowKinds.includes(event.kind));
  const notes = events.filter((event) => !windowKinds.includes(event.kind));
  return { events: [...rows.slice(0, limit), ...notes.reverse()], next: rows[limit] };
}

/**
 * Reads the rows from `start`, or the beginning, until just before `end`, or now. It goes
 * backwards and stops after 1000 rows, and the page then says where.
 */
export async function readBetween(
  me: Identity,
  place: Place,
  start?: Cursor,
  end?: Cursor,
): Promise<Page> {
  const events: NostrEvent[] = [];
  let next = end;
  for (let pages = 0; pages < 5; pages++) {
    const page = await readPage(me, place, 200, next);
    const kept = start ? withoutRowsBefore(start, page.events) : page.events;
    events.unshift(...kept);

    next = page.next;
    if (!next || next.id === start?.id || kept.length < page.events.length)
      return { events, next: start };
  }
  return { events, next };
}

/** Reads the replies to what the deletions among those events took away. */
export async function readRepliesLeft(
  me: Identity,
  channel: string,
  events: NostrEvent[],
): Promise<NostrEvent[]> {
  const deleted = events
    .filter((event) => deletionKinds.includes(event.kind))
    .flatMap((deletion) => tagValue(deletion, "e") ?? []);
  if (deleted.length === 0) return [];

  const replies = await queryAll(me, { kinds: messageKinds, "#h": [channel], "#e": deleted });
  return replies.filter((reply) => !isTopLevel(reply));
}

/** Reads one message. It is undefined if it was deleted, or this key may not see it. */
export async function readMessage(me: Identity, id: string): Promise<NostrEvent | undefined> {
  if (!isHex32(id)) return undefined;

  const [message] = await query(me, { kinds: messageKinds, ids: [id] });
  return message;
}

// If the cursor's own row has been deleted, all of its second stays.
function withoutRowsBefore(start: Cursor, events: NostrEvent[]): NostrEvent[] {
  const first = events.findIndex((event) => event.id === start.id);
  return events.filter(
    (event, at) =>
      !windowKinds.includes(event.kind) || (at >= first && event.created_at >= start.created_at),
  );
}

async function readThread(me: Identity, channel: string, root: string): Promise<NostrEvent[]> {
  const limit = 200;
  const replies: Filter = {
    kinds: messageKinds,
    "#h": [channel],
    "#e": [root],
    depth_limit: 100,
    limit,
  };
  const withNotes = async (rows: NostrEvent[]): Promise<NostrEvent[]> => {
    const notes = { kinds: [Kind.edit, Kind.reaction], "#e": rows.map((row) => row.id) };
    return rows.length > 0 ? rows.concat((await queryAll(me, notes)).reverse()) : [];
  };
  const events = await withNotes(await query(me, { kinds: messageKinds, ids: [root] }));
  let last: NostrEvent | undefined;
  do {
    const cursor = { thread_cursor: last?.created_at, thread_cursor_id: last?.id };
    const page = await query(me, { ...replies, ...cursor });
    events.push(...(await withNotes(page)));
    last = page[limit - 1];
  } while (last);
  return events;
}
