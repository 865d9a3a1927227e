import { type Attachment, attachmentsOf, withoutAttachments } from "../media/attachment";
import {
  byTime,
  fieldsOf,
  type NostrEvent,
  tagValue,
  tagValues,
  targetOf,
  threadOf,
} from "../nostr/events";
import { deletionKinds, Kind } from "../nostr/kinds";
import { mentionedIn } from "../nostr/mentions";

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
export class MessageLog {
  readonly #rows = new Map<string, NostrEvent>();
  /** The edits, reactions and thread summaries of each row, in order of arrival. */
  readonly #notes = new Map<string, NostrEvent[]>();
  /** The row that each of those is about. */
  readonly #targets = new Map<string, string>();
  readonly #deleted = new Set<string>();
  /** The ids of the replies to each deleted message. */
  readonly #repliesLeft = new Map<string, Set<string>>();
  /** A message stays the same object until it changes, so that its view need not redraw. */
  readonly #folded = new Map<string, Message>();

  /** Takes a message, a notice or a deletion as the latest row of its second. */
  addRow(event: NostrEvent): void {
    // A page may be ahead of the live events. As those catch up, each moves back to the end.
    this.#rows.delete(event.id);
    this.#rows.set(event.id, event);
  }

  /** Takes an event that is about a row. */
  addNote(event: NostrEvent): void {
    const target =
      event.kind === Kind.reaction ? tagValues(event, "e").at(-1) : tagValue(event, "e");
    if (!target) return;

    const others = this.#notes.get(target)?.filter((note) => note.id !== event.id) ?? [];
    this.#notes.set(target, [...others, event]);
    this.#targets.set(event.id, target);
    this.#folded.delete(target);
  }

  /** Takes the deletion of a row or a note. */
  addDeletion(event: NostrEvent): void {
    const target = targetOf(event);
    this.#deleted.add(target);
    this.#folded.delete(this.#targets.get(target) ?? target);
  }

  /** Counts a message, if it replies to one that was deleted. */
  addReply(event: NostrEvent): void {
    const root = threadOf(event);
    if (!root || !this.#deleted.has(root)) return;

    const replies = this.#repliesLeft.get(root) ?? new Set<string>();
    this.#repliesLeft.set(root, replies.add(event.id));
  }

  /** Whether a deletion is of something that could have replies, for all that is known here. */
  mayLeaveReplies(deletion: NostrEvent): boolean {
    return this.#rows.has(deletion.id) && !this.#targets.has(targetOf(deletion));
  }

  /** Forgets rows, with their notes. */
  drop(rows: NostrEvent[]): void {
    for (const { id } of rows) {
      for (const note of this.#notes.get(id) ?? []) this.#targets.delete(note.id);
      this.#notes.delete(id);
      this.#folded.delete(id);
      this.#rows.delete(id);
    }
  }

  /** All rows, oldest first. */
  rows(): NostrEvent[] {
    return [...this.#rows.values()].sort(byTime);
  }

  /** The messages that are not deleted, oldest first. A deletion stands in for its thread. */
  messages(): Message[] {
    return this.rows().flatMap((row) => {
      if (this.#deleted.has(row.id)) return [];
      if (deletionKinds.includes(row.kind)) return this.#threadLeftBy(row);

      const message = this.#folded.get(row.id) ?? toMessage(row, this.#notesOf(row));
      this.#folded.set(row.id, message);
      return message;
    });
  }

  #threadLeftBy(deletion: NostrEvent): Message[] {
    const known = this.#repliesLeft.get(targetOf(deletion)) ?? [];
    const replies = [...known].filter((id) => !this.#deleted.has(id)).length;
    return replies > 0 ? [{ ...toMessage(deletion), replies }] : [];
  }

  #notesOf(row: NostrEvent): NostrEvent[] {
    return (this.#notes.get(row.id) ?? []).filter((note) => !this.#deleted.has(note.id));
  }
}

/** The message that an event and its notes make. */
export function toMessage(event: NostrEvent, notes: NostrEvent[] = []): Message {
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
    mentions: [event, revision].flatMap((it) => [...mentionedIn(it), ...tagValues(it, "mention")]),
    reactions: tally(ofKind(Kind.reaction)),
    replies: Number(summary.descendant_count ?? 0),
    repliers: Array.isArray(summary.participants) ? summary.participants : [],
  };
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
