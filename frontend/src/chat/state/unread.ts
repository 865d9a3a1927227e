import { byTime, channelOf, isTopLevel, type NostrEvent, tagValue } from "../nostr/events";
import { type Cursor, windowFilter } from "../nostr/history";
import { query } from "../nostr/http";
import type { Identity } from "../nostr/identity";
import { deletionKinds, messageKinds } from "../nostr/kinds";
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

  /** Takes a live event of any kind. */
  add(event: NostrEvent): void {
    const channel = channelOf(event);
    if (deletionKinds.includes(event.kind)) {
      const others = this.in(channel).filter(({ id }) => id !== tagValue(event, "e"));
      this.#keep(channel, others);
    } else if (messageKinds.includes(event.kind) && isTopLevel(event)) {
      this.#keep(channel, [...this.in(channel), event]);
    }
  }

  /** Reads what those channels got since they were last read. */
  catchUp(channels: string[]): Promise<void> {
    // No event has this id, so the relay starts with the first of that second.
    const id = "0".repeat(64);
    return this.#readFrom(channels.map((it) => [it, { created_at: this.#marks.since(it), id }]));
  }

  async #readFrom(starts: [channel: string, Cursor][]): Promise<void> {
    if (starts.length === 0) return;

    const before = new Set(starts.flatMap(([channel]) => this.in(channel)));
    const filters = starts.map(([channel, start]) => ({
      ...windowFilter(channel, most, start),
      kinds: messageKinds,
      ascending: true,
    }));
    const answer = await query(this.#me, ...filters);
    const messages = answer.filter((event) => messageKinds.includes(event.kind));

    const further: typeof starts = [];
    for (const [channel] of starts) {
      const found = messages.filter((event) => tagValue(event, "h") === channel);
      const meanwhile = this.in(channel).filter((event) => !before.has(event));
      const last = found[most - 1];

      if (last) this.#cut.add(channel);
      else this.#cut.delete(channel);
      this.#keep(channel, [...found, ...meanwhile]);

      // A whole page may be of one's own messages.
      if (last && this.in(channel).length === 0) further.push([channel, last]);
    }

    await this.#readFrom(further);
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
      .sort(byTime);

    if (unread.length > most) this.#cut.add(channel);
    this.#events.set(channel, unread.slice(0, most));
    this.changed();
  }
}
