import { type Attachment, attachmentsOf, withoutAttachments } from "../media/attachment";
import {
  deletionKinds,
  fieldsOf,
  Kind,
  type NostrEvent,
  rowKinds,
  tagValue,
  tagValues,
} from "../nostr/events";

/** Everybody who reacted to a message with one emoji. */
export interface Reaction {
  emoji: string;
  /** The address of a custom emoji. */
  picture?: string;
  events: NostrEvent[];
}

/** A message as it stands after its edits, reactions and replies. */
export interface Message {
  event: NostrEvent;
  /** The latest edit, else the event itself. */
  revision: NostrEvent;
  /** The Markdown, without the lines that show the attachments. */
  text: string;
  attachments: Attachment[];
  mentions: string[];
  reactions: Reaction[];
  replies: number;
  /** Who replied, the latest first. */
  repliers: string[];
}

/** Folds events, with repeats, into messages. Those of one second keep the order of adding. */
export class Ledger {
  readonly #rows = new Map<string, NostrEvent>();
  /** The edits, reactions and thread summaries of each row, in order of arrival. */
  readonly #notes = new Map<string, NostrEvent[]>();
  /** The row that each of those is about. */
  readonly #targets = new Map<string, string>();
  readonly #deleted = new Set<string>();
  /** A message stays the same object until it changes, so that its view need not redraw. */
  readonly #folded = new Map<string, Message>();

  /** Takes an event of any kind. */
  add(event: NostrEvent): void {
    const target =
      event.kind === Kind.reaction ? tagValues(event, "e").at(-1) : tagValue(event, "e");
    if (rowKinds.includes(event.kind)) {
      // A page may be ahead of the live events. As those catch up, each moves back to the end.
      this.#rows.delete(event.id);
      this.#rows.set(event.id, event);
    } else if (target && deletionKinds.includes(event.kind)) {
      this.#deleted.add(target);
      this.#folded.delete(this.#targets.get(target) ?? target);
    } else if (target) {
      const others = this.#notes.get(target)?.filter((note) => note.id !== event.id) ?? [];
      this.#notes.set(target, [...others, event]);
      this.#targets.set(event.id, target);
      this.#folded.delete(target);
    }
  }

  /** Takes events that came before all rows so far. */
  addEarlier(events: NostrEvent[]): void {
    for (const event of [...events, ...this.#rows.values()]) this.add(event);
  }

  /** The messages that are not deleted, oldest first. */
  messages(): Message[] {
    const rows = [...this.#rows.values()].filter((row) => !this.#deleted.has(row.id));
    return rows.sort(byTime).map((row) => {
      const message = this.#folded.get(row.id) ?? fold(row, this.#notesOf(row));
      this.#folded.set(row.id, message);
      return message;
    });
  }

  #notesOf(row: NostrEvent): NostrEvent[] {
    return (this.#notes.get(row.id) ?? []).filter((note) => !this.#deleted.has(note.id));
  }
}

/** The message that an event and its notes make. */
export function fold(event: NostrEvent, notes: NostrEvent[] = []): Message {
  const ofKind = (kind: number): NostrEvent[] =>
    notes.filter((note) => note.kind === kind).sort(byTime);
  const revision = ofKind(Kind.edit).at(-1) ?? event;
  const summary = fieldsOf(ofKind(Kind.threadSummary).at(-1)?.content ?? "{}");
  const attachments = attachmentsOf(revision);
  return {
    event,
    revision,
    text: withoutAttachments(revision.content, attachments),
    attachments,
    mentions: [event, revision].flatMap((it) => [
      ...tagValues(it, "p"),
      ...tagValues(it, "mention"),
    ]),
    reactions: tally(ofKind(Kind.reaction)),
    replies: Number(summary.descendant_count ?? 0),
    repliers: Array.isArray(summary.participants) ? summary.participants : [],
  };
}

function byTime(a: NostrEvent, b: NostrEvent): number {
  return a.created_at - b.created_at;
}

function tally(events: NostrEvent[]): Reaction[] {
  const reactions = new Map<string, Reaction>();
  for (const event of events) {
    const emoji = event.content === "" || event.content === "+" ? "👍" : event.content;
    const picture = event.tags.find(([name]) => name === "emoji")?.[2];
    const reaction = reactions.get(emoji) ?? { emoji, picture, events: [] };
    reaction.events.push(event);
    reactions.set(emoji, reaction);
  }
  return [...reactions.values()];
}
