import {
  deletionKinds,
  type Filter,
  isTopLevel,
  messageKinds,
  type NostrEvent,
  tagValue,
  tagValues,
} from "../nostr/events";
import { windowFilter } from "../nostr/history";
import { query } from "../nostr/http";
import type { Identity } from "../nostr/identity";
import type { Marks } from "./marks";
import { Observable } from "./observable";

// Of a channel's unread messages only the first are held. Past 99 the count says "99+".
const most = 150;
const fewest = 100;

/** Others' messages that have not been read, outside threads. The inbox has those inside. */
export class Unread extends Observable {
  readonly #me: Identity;
  readonly #marks: Marks;
  readonly #events = new Map<string, NostrEvent[]>();
  /** The channels that have more than is held. */
  readonly #cut = new Set<string>();

  constructor(me: Identity, marks: Marks) {
    super();
    this.#me = me;
    this.#marks = marks;
    marks.watch(() => this.#dropRead());
  }

  /** The first unread messages of a channel, oldest first. */
  in(channel: string): NostrEvent[] {
    return this.#events.get(channel) ?? [];
  }

  /** Whether a message calls for this key. */
  mentionsMe(event: NostrEvent): boolean {
    return tagValues(event, "p").includes(this.#me.pubkey);
  }

  /** Takes a live event of any kind. */
  add(event: NostrEvent): void {
    const channel = tagValue(event, "h") ?? "";
    if (deletionKinds.includes(event.kind)) {
      const others = this.in(channel).filter(({ id }) => id !== tagValue(event, "e"));
      this.#keep(channel, others);
    } else if (messageKinds.includes(event.kind) && isTopLevel(event)) {
      this.#keep(channel, [...this.in(channel), event]);
    }
  }

  /** Reads what those channels got since they were last read. */
  async catchUp(channels: string[]): Promise<void> {
    if (channels.length === 0) return;

    const before = new Set(channels.flatMap((channel) => this.in(channel)));
    const answer = await query(this.#me, ...channels.map((channel) => this.#filterFor(channel)));
    const messages = answer.filter((event) => messageKinds.includes(event.kind));

    for (const channel of channels) {
      const found = messages.filter((event) => tagValue(event, "h") === channel);
      const meanwhile = this.in(channel).filter((event) => !before.has(event));

      this.#cut.delete(channel);
      if (found.length === most) this.#cut.add(channel);
      this.#keep(channel, [...found, ...meanwhile]);
    }
  }

  #filterFor(channel: string): Filter {
    const mark = { created_at: this.#marks.since(channel), id: "0".repeat(64) };
    return { ...windowFilter(channel, most, mark), kinds: messageKinds, ascending: true };
  }

  #dropRead(): void {
    const runningOut: string[] = [];
    for (const [channel, events] of this.#events) {
      this.#keep(channel, events);

      const left = this.in(channel).length;
      if (left < events.length && left < fewest && this.#cut.has(channel)) runningOut.push(channel);
    }

    this.catchUp(runningOut).catch(() => {}); // The next connection catches up on all.
  }

  #keep(channel: string, events: NostrEvent[]): void {
    const unread = [...new Map(events.map((event) => [event.id, event])).values()]
      .filter((event) => event.pubkey !== this.#me.pubkey && !this.#marks.isRead(event))
      .sort((a, b) => a.created_at - b.created_at);

    if (unread.length > most) this.#cut.add(channel);
    this.#events.set(channel, unread.slice(0, most));
    this.changed();
  }
}
