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

// Past this many in one channel, the count only says "99+".
const most = 100;

/** What this browser has not shown: others' top-level messages, and all that mention its key. */
export class Unread extends Observable {
  readonly #me: string;
  readonly #marks: Shelf<Mark>;
  /** What came before the first visit is history, not news. */
  readonly #firstVisit: Mark;
  readonly #events = new Map<string, NostrEvent[]>();

  constructor(me: string) {
    super();
    this.#me = me;
    this.#marks = new Shelf(me, "read");
    this.#firstVisit = this.#marks.get("*") ?? { at: now(), ids: [] };
    this.#marks.put("*", this.#firstVisit);
    this.#marks.onChange(() => {
      for (const [channel, events] of this.#events) this.#keep(channel, events);
    });
  }

  /** The unread messages of a channel. */
  in(channel: string): NostrEvent[] {
    return this.#events.get(channel) ?? [];
  }

  /** Whether a message calls for this key. */
  mentionsMe(event: NostrEvent): boolean {
    return tagValues(event, "p").includes(this.#me);
  }

  /** The filter that finds what a channel got since it was last read. */
  filterFor(channel: string): Filter {
    const kinds = [...messageKinds, ...deletionKinds];
    return { kinds, "#h": [channel], since: this.#markOf(channel).at, limit: most };
  }

  /** Takes an event of any kind. */
  add(event: NostrEvent): void {
    const channel = tagValue(event, "h") ?? "";
    const without = (id?: string): NostrEvent[] => this.in(channel).filter((it) => it.id !== id);
    if (deletionKinds.includes(event.kind)) this.#keep(channel, without(tagValue(event, "e")));
    if (!messageKinds.includes(event.kind) || event.pubkey === this.#me) return;
    if (isTopLevel(event) || this.mentionsMe(event))
      this.#keep(channel, [...without(event.id), event]);
  }

  /** Notes that all of a channel has been seen. */
  markRead(channel: string): void {
    const events = this.in(channel);
    if (events.length === 0) return;
    // A message dated in the future must not make those that come before that time look read.
    const at = Math.min(now(), Math.max(...events.map((event) => event.created_at)));
    const ids = [...this.#markOf(channel).ids, ...events.map((event) => event.id)].slice(-most);
    this.#marks.put(channel, { at, ids });
    this.#keep(channel, []);
  }

  #markOf(channel: string): Mark {
    return this.#marks.get(channel) ?? this.#firstVisit;
  }

  #keep(channel: string, events: NostrEvent[]): void {
    const { at, ids } = this.#markOf(channel);
    const unread = events.filter((event) => event.created_at >= at && !ids.includes(event.id));
    this.#events.set(channel, unread.slice(-most));
    this.changed();
  }
}
