import { now } from "../nostr/clock";
import {
  channelOf,
  isImported,
  isTopLevel,
  type NostrEvent,
  tagValue,
  threadOf,
} from "../nostr/events";
import { Kind } from "../nostr/kinds";
import type { Place } from "../nostr/templates";
import { Observable } from "./observable";
import { LocalStore } from "./storage";

/** How far this browser has read in one context. */
interface Mark {
  at: number;
  /** The latest messages that were read, which may be dated at or after that second. */
  ids: string[];
}

/** The context whose mark is the first visit. What came before that is history, not news. */
const firstVisit = "*";

// Enough for all that the inbox can hold.
const keptMarks = 1000;

/** The context of a channel or thread, as Buzz's apps name it. */
export function contextOf({ channel, thread }: Place): string {
  return thread ? `thread:${thread}` : channel;
}

/** The context of one message. An edit has that of the message which it changes. */
export function messageContext(event: NostrEvent): string {
  return `msg:${event.kind === Kind.edit ? tagValue(event, "e") : event.id}`;
}

/** What a person has read, in this browser and on their other devices. */
export class Marks extends Observable {
  readonly #store: LocalStore<Mark>;
  #here: Map<string, Mark>;
  /** The last second read on any other device. */
  readonly #elsewhere = new Map<string, number>();
  /** The same from Buzz's apps alone. To them, reading a channel also reads its older replies. */
  readonly #inBuzz = new Map<string, number>();
  #firstVisit: number;

  constructor(me: string) {
    super();
    this.#store = new LocalStore(me, "read");

    const first = this.#store.get(firstVisit) ?? { at: now(), ids: [] };
    this.#store.put(firstVisit, first);
    this.#firstVisit = first.at;

    this.#here = new Map(this.#store.entries());
    for (const [context] of this.latest().filter(isBelowChannel).slice(keptMarks)) {
      this.#store.remove(context);
    }

    this.#store.onChange(() => {
      this.#here = new Map(this.#store.entries());
      this.changed();
    });
  }

  /** The first second of a context that may hold something unread. */
  since(context: string): number {
    const here = this.#here.get(context)?.at;
    const elsewhere = this.#elsewhere.get(context);
    if (elsewhere === undefined) return here ?? this.#firstVisit;
    return Math.max(here ?? 0, elsewhere + 1);
  }

  /** Whether a message or an edit has been read. */
  isRead(event: NostrEvent): boolean {
    const channel = channelOf(event);
    const thread = threadOf(event);
    const own = messageContext(event);
    const covers = (context: string): boolean =>
      event.created_at < this.since(context) || this.#lists(context, event);

    if (isImported(event)) return true;
    if (event.kind === Kind.edit) return covers(own);
    if (event.created_at <= (this.#inBuzz.get(channel) ?? -1)) return true;
    if (this.#has(own) && covers(own)) return true;
    if (isTopLevel(event) && covers(channel)) return true;
    return !!thread && covers(contextOf({ channel, thread }));
  }

  /** Notes that those events of a context have been seen, and all before them. */
  read(context: string, events: NostrEvent[]): void {
    if (events.every((event) => this.isRead(event))) return;

    // A message dated in the future must not make those that come before that time look read.
    const latest = Math.min(now(), Math.max(...events.map((event) => event.created_at)));
    const old = this.#here.get(context);
    const at = Math.max(latest, old?.at ?? 0);
    const ids = events.filter((event) => event.created_at >= at).map((event) => event.id);
    const mark = { at, ids: [...new Set([...(old?.ids.slice(-100) ?? []), ...ids])] };

    this.#here.set(context, mark);
    this.changed();
    this.#store.put(context, mark);
  }

  /** This browser's marks, the latest first. */
  latest(): [string, number][] {
    const times = [...this.#here].map(([context, { at }]): [string, number] => [context, at]);
    return times.sort(([, a], [, b]) => b - a);
  }

  /** Takes the marks of another device. */
  merge(marks: [string, number][], fromBuzz: boolean): void {
    for (const [context, at] of marks) {
      if (context === firstVisit) this.#firstVisit = Math.min(this.#firstVisit, at);
      raise(this.#elsewhere, context, at);
      if (fromBuzz) raise(this.#inBuzz, context, at);
    }
    this.changed();
  }

  #has(context: string): boolean {
    return this.#here.has(context) || this.#elsewhere.has(context);
  }

  #lists(context: string, event: NostrEvent): boolean {
    return this.#here.get(context)?.ids.includes(event.id) ?? false;
  }
}

/** Whether a mark is of a thread or a message. */
export function isBelowChannel([context]: [string, number]): boolean {
  return context.includes(":");
}

function raise(times: Map<string, number>, context: string, at: number): void {
  times.set(context, Math.max(times.get(context) ?? 0, at));
}
