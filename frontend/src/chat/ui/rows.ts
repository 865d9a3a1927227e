import { authorOf, tagValue, threadOf, workflowOf } from "../nostr/events";
import { Kind, messageKinds } from "../nostr/kinds";
import { type Message, toMessage } from "../state/messages";
import type { Unsent } from "../state/outbox";
import type { Session } from "../state/session";
import type { Timeline } from "../state/timeline";
import { noticeText, sameDay } from "./words";

/** One item of a list of messages. */
export interface Row {
  message: Message;
  unsent?: Unsent;
}

/** How a row stands to the one above it. */
export interface RowBreak {
  newDay: boolean;
  /** Whether it goes on from that row, under the same name. */
  continues: boolean;
}

/** The messages of a timeline that are worth a row, then those that are yet to be sent there. */
export function rowsOf(session: Session, { messages, place, current }: Timeline): Row[] {
  const stored = messages.filter(
    ({ event }) => event.kind !== Kind.notice || noticeText(session.people, event),
  );
  const waiting = (current ? session.outbox.all() : [])
    .filter(
      (unsent) => tagValue(unsent, "h") === place.channel && threadOf(unsent) === place.thread,
    )
    .filter((unsent) => !messages.some(({ event }) => event.id === unsent.signed?.id));
  const preview = (unsent: Unsent): Message =>
    toMessage({
      ...unsent,
      id: unsent.key,
      pubkey: session.me.pubkey,
      created_at: Math.floor(unsent.written / 1000),
      sig: "",
    });
  return [
    ...stored.map((message) => ({ message })),
    ...waiting.map((unsent) => ({ message: preview(unsent), unsent })),
  ];
}

/** Compares a row with the one above it. */
export function breakBefore(relay: string, row: Row, above?: Row): RowBreak {
  const [event, last] = [row.message.event, above?.message.event];
  if (!last || !sameDay(last.created_at, event.created_at))
    return { newDay: true, continues: false };
  const sameVoice =
    last.pubkey === event.pubkey &&
    authorOf(last, relay) === authorOf(event, relay) &&
    workflowOf(last) === workflowOf(event);
  const continues =
    sameVoice && messageKinds.includes(last.kind) && event.created_at - last.created_at < 300;
  return { newDay: false, continues };
}
