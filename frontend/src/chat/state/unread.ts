import { now } from "../nostr/clock";
import {
  deletionKinds,
  type Filter,
  isTopLevel,
  messageKinds,
  type NostrEvent,
  tagValue,
  tagValues,
} from "../nostr/events";
import { Observable } from "./observable";
import { Shelf } from "./shelf";

/** How far a channel has been read. */
interface Mark {
  at: number;
  /** The latest messages that were read, which may be dated at or after that second. */
  ids: string[];
}

/** The messages that this browser has not shown: others' top-level ones, and all that mention its key. */
export class Unread extends Observable {
  readonly #me: string;
  readonly #marks: Shelf<Mark>;
  /** What came before the first visit is history, not news. */
  readonly #firstVisit: Mark;
  readonly #events = new Map<string, NostrEvent>();

  constructor(me: string) {
    super();
    this.#me = me;
    this.#marks = new Shelf(me, "read");
    this.#firstVisit = this.#marks.get("*") ?? { at: now(), ids: [] };
    this.#marks.put("*", this.#firstVisit);
    this.#marks.onChange(() => this.#dropRead());
  }

  /** The unread messages of a channel. */
  in(channel: string): NostrEvent[] {
    return [...this.#events.values()].filter((event) => tagValue(event, "h") === channel);
  }

  /** Whether a message calls for this key. */
  mentionsMe(event: NostrEvent): boolean {
    return tagValues(event, "p").includes(this.#me);
  }

  /** The filter that finds what a channel got since it was last read. */
  filterFor(channel: string): Filter {
    return {
      kinds: [...messageKinds, ...deletionKinds],
      "#h": [channel],
      since: this.#markOf(channel).at,
      limit: 100,
    };
  }

  /** Takes an event of any kind. */
  add(event: NostrEvent): void {
    if (deletionKinds.includes(event.kind)) {
      if (this.#events.delete(tagValue(event, "e") ?? "")) this.changed();
      return;
    }
    if (!messageKinds.includes(event.kind) || event.pubkey === this.#me) return;
    if (this.#isRead(event) || !(isTopLevel(event) || this.mentionsMe(event))) return;
    this.#events.set(event.id, event);
    this.changed();
  }

  /** Notes that all of a channel has been seen. */
  markRead(channel: string): void {
    const events = this.in(channel);
    if (events.length === 0) return;
    const old = this.#markOf(channel);
    // A message dated in the future must not make those that come before that time look read.
    const at = Math.min(now(), Math.max(...events.map((event) => event.created_at)));
    const ids = events.filter((event) => event.created_at >= at).map((event) => event.id);
    this.#marks.put(channel, { at, ids: [...old.ids.slice(-50), ...ids] });
    this.#dropRead();
  }

  #markOf(channel = ""): Mark {
    return this.#marks.get(channel) ?? this.#firstVisit;
  }

  #isRead(event: NostrEvent): boolean {
    const mark = this.#markOf(tagValue(event, "h"));
    return event.created_at < mark.at || mark.ids.includes(event.id);
  }

  #dropRead(): void {
    for (const event of this.#events.values())
      if (this.#isRead(event)) this.#events.delete(event.id);
    this.changed();
  }
}
