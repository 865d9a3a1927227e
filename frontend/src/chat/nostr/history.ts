import { type Filter, fieldsOf, Kind, messageKinds, type NostrEvent, rowKinds } from "./events";
import { query, queryAll } from "./http";
import type { Identity } from "./identity";
import type { Place } from "./templates";

/** The oldest row of a page, from which the next goes on. */
export interface Cursor {
  created_at: number;
  id: string;
}

/** Rows with their edits, reactions and thread summaries. */
export interface Page {
  /** The rows are oldest first, and so are the edits and reactions of each. */
  events: NostrEvent[];
  /** Absent once the beginning is reached. */
  next?: Cursor;
}

/** Reads the rows of a channel before a cursor, or its newest. A thread comes whole. */
export async function readPage(
  me: Identity,
  place: Place,
  limit: number,
  before?: Cursor,
): Promise<Page> {
  if (place.thread) return { events: await readThread(me, place.channel, place.thread) };
  const events = await query(me, {
    kinds: rowKinds,
    "#h": [place.channel],
    top_level: true,
    include_aux: true,
    include_summaries: true,
    limit,
    until: before?.created_at,
    before_id: before?.id,
  });
  const bounds = events.find((event) => event.kind === Kind.windowBounds);
  const next = fieldsOf(bounds?.content ?? "{}").next_cursor as Cursor | null | undefined;
  return { events: events.reverse(), next: next ?? undefined };
}

/**
 * Reads from the newest row back to a cursor, or to the beginning without one. It stops after
 * 1000 rows, and the page then says where.
 */
export async function readBackTo(me: Identity, place: Place, end?: Cursor): Promise<Page> {
  const events: NostrEvent[] = [];
  let next: Cursor | undefined;
  for (let pages = 0; pages < 5; pages++) {
    const page = await readPage(me, place, 200, next);
    const kept = end ? withoutRowsBefore(end, page.events) : page.events;
    events.unshift(...kept);
    next = page.next;
    if (!next || next.id === end?.id || kept.length < page.events.length)
      return { events, next: end };
  }
  return { events, next };
}

// If the cursor's own row has been deleted, all of its second stays.
function withoutRowsBefore(end: Cursor, events: NostrEvent[]): NostrEvent[] {
  const start = events.findIndex((event) => event.id === end.id);
  return events.filter(
    (event, at) =>
      !rowKinds.includes(event.kind) || (at >= start && event.created_at >= end.created_at),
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
