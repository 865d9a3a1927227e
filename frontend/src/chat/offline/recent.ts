import { type NostrEvent, tagValue, tagValues, targetOf, threadOf } from "../nostr/events";
import { query, type RelayInfo } from "../nostr/http";
import { deletionKinds, Kind, rowKinds } from "../nostr/kinds";
import { loadAccount } from "../state/account";
import type { Session } from "../state/session";
import { historyCache } from "./caches";
import { hasWorker } from "./install";

/** What the chat shows until it reaches the relay. */
export interface Kept {
  pubkey: string;
  relay: RelayInfo;
  /** The profiles, the roster, and each channel's metadata and members. */
  lists: NostrEvent[];
  /** The latest events of each channel, oldest first. */
  channels: Record<string, NostrEvent[]>;
}

const name = "recent";
const perChannel = 100;
const channelsPerQuery = 10;
const saveDelay = 1000;
const kinds = [...rowKinds, Kind.reaction, Kind.edit];
const listKinds: number[] = [Kind.roster, Kind.channel, Kind.channelMembers];

/** What this browser has kept for a key, if anything. */
export async function loadKept(pubkey: string): Promise<Kept | undefined> {
  if (!hasWorker) return undefined;
  const response = await caches.match(name, { cacheName: historyCache });
  const kept: Kept | undefined = await response?.json();
  return kept?.pubkey === pubkey ? kept : undefined;
}

/** Erases what was kept. */
export async function eraseKept(): Promise<void> {
  if (hasWorker) await caches.delete(historyCache);
}

/** Keeps the latest of each joined channel in the browser, for when the relay is out of reach. */
export class Recent {
  /** Whether the session began with what an earlier one kept. */
  recalled = false;

  readonly #session: Session;
  readonly #lists = new Map<string, NostrEvent>();
  readonly #channels = new Map<string, NostrEvent[]>();
  /** The epoch of the connection in which each channel was last read. */
  readonly #read = new Map<string, number>();
  /** For each read in progress, the live events since it began. Its answer may be older than they are. */
  readonly #meanwhile = new Set<NostrEvent[]>();
  #saving?: number;

  constructor(session: Session) {
    this.#session = session;
  }

  /** Follows the session from now on. */
  start(): void {
    if (!hasWorker) return;
    const { connection, channels, people } = this.#session;
    for (const state of [connection, channels, people]) state.watch(() => this.#saveSoon());
  }

  /** Gives the session what was kept, before it has connected. */
  recall(kept: Kept): void {
    this.recalled = true;
    for (const [id, events] of Object.entries(kept.channels)) this.#channels.set(id, events);
    for (const event of kept.lists) {
      this.add(event);
      this.#session.people.add(event);
      if (tagValue(event, "d")) this.#session.channels.add(event);
    }
  }

  /** The kept events of a channel, and the summaries of their threads, which the relay never stores. */
  in(channel: string): NostrEvent[] {
    const events = this.#channels.get(channel) ?? [];
    const summaries = events.flatMap((root) => {
      const replies = events.filter((event) => threadOf(event) === root.id);
      const participants = [...new Set(replies.map(({ pubkey }) => pubkey).reverse())];
      const content = JSON.stringify({ descendant_count: replies.length, participants });
      const tags = [["e", root.id]];
      return replies.length > 0 ? { ...root, id: "", kind: Kind.threadSummary, content, tags } : [];
    });
    return [...events, ...summaries];
  }

  /** Takes a live event of any kind. */
  add(event: NostrEvent): void {
    if (!hasWorker) return;

    for (const events of this.#meanwhile) events.push(event);
    this.#take(event);
  }

  #take(event: NostrEvent): void {
    if (listKinds.includes(event.kind)) {
      this.#lists.set(`${event.kind}/${tagValue(event, "d")}`, event);
      return;
    }

    const deletes = deletionKinds.includes(event.kind);
    if (!deletes && !kinds.includes(event.kind)) return;

    // A reaction need not name its channel.
    const targets = tagValues(event, "e");
    for (const [id, events] of this.#channels) {
      if (id !== tagValue(event, "h") && !events.some((it) => targets.includes(it.id))) continue;
      const changed = deletes
        ? events.filter((it) => !targets.includes(it.id) && !isEditOf(it, targets))
        : [...events.filter((it) => it.id !== event.id), event];
      this.#channels.set(id, changed.slice(-perChannel));
      this.#saveSoon();
    }
  }

  #saveSoon(): void {
    this.#saving ??= window.setTimeout(async () => {
      this.#saving = undefined;
      await this.#catchUp().catch(() => {}); // The next connection reads again.
      await this.#save().catch(() => {}); // A browser without room still chats.
    }, saveDelay);
  }

  // Reading afresh also drops what was deleted meanwhile.
  async #catchUp(): Promise<void> {
    const { connection, channels } = this.#session;
    const { status, epoch } = connection;
    if (status !== "online") return;

    const stale = channels.joined().filter(({ id }) => this.#read.get(id) !== epoch);
    for (const { id } of stale) this.#read.set(id, epoch);
    for (let at = 0; at < stale.length; at += channelsPerQuery) {
      await this.#readAfresh(stale.slice(at, at + channelsPerQuery).map(({ id }) => id));
    }
  }

  async #readAfresh(ids: string[]): Promise<void> {
    const filters = ids.map((id) => ({ kinds, "#h": [id], limit: perChannel }));
    const meanwhile: NostrEvent[] = [];
    this.#meanwhile.add(meanwhile);
    const events = await query(this.#session.me, ...filters).finally(() =>
      this.#meanwhile.delete(meanwhile),
    );

    for (const id of ids) this.#channels.set(id, []);
    for (const event of [...events.reverse(), ...meanwhile]) this.#take(event);
  }

  async #save(): Promise<void> {
    const { me, relay, connection, channels, people } = this.#session;
    if (connection.status === "shut out" || loadAccount()?.pubkey !== me.pubkey) return eraseKept();
    if (connection.epoch === 0) return;

    const joined = new Set(channels.joined().map(({ id }) => id));
    for (const id of this.#read.keys()) if (!joined.has(id)) this.#read.delete(id);
    for (const id of this.#channels.keys()) if (!joined.has(id)) this.#channels.delete(id);

    const lists = [...this.#lists.values()].filter(
      (list) => list.kind === Kind.roster || joined.has(tagValue(list, "d") ?? ""),
    );
    const profiles = people.all().flatMap(({ pubkey }) => people.profile(pubkey) ?? []);
    const kept: Kept = {
      pubkey: me.pubkey,
      relay,
      lists: [...lists, ...profiles],
      channels: Object.fromEntries(this.#channels),
    };
    const cache = await caches.open(historyCache);
    await cache.put(name, new Response(JSON.stringify(kept)));
  }
}

function isEditOf(event: NostrEvent, ids: string[]): boolean {
  return event.kind === Kind.edit && ids.includes(targetOf(event));
}
