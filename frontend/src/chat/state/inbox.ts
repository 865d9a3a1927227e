import {
  byTime,
  channelOf,
  type Filter,
  isTopLevel,
  type NostrEvent,
  targetOf,
  threadOf,
} from "../nostr/events";
import { query } from "../nostr/http";
import type { Identity } from "../nostr/identity";
import { deletionKinds, Kind, messageKinds } from "../nostr/kinds";
import { callsFor } from "../nostr/mentions";
import { explain } from "../nostr/refusal";
import type { Levels } from "../notify/levels";
import type { Channels } from "./channels";
import { contextOf, type Marks, messageContext } from "./marks";
import { Observable } from "./observable";

/** A mention of this key, or a thread in which it takes part. */
export interface Item {
  reason: "mention" | "thread";
  /** A message, or the edit that added the mention. Of a thread: the first unread, else the last. */
  event: NostrEvent;
  unread: NostrEvent[];
  /** The time of its latest event. */
  at: number;
  muted: boolean;
}

const mostMentions = 100;
const mostReplies = 300;
const mentionKinds = [...messageKinds, Kind.edit];

/**
 * What calls for a person: mentions in any channel that they can read, and their threads in those
 * that they are in. Its news are what the relay pushes, so a muted channel's items are none.
 */
export class Inbox extends Observable {
  /** Whether the relay has been asked. */
  loaded = false;
  /** Why catching up last failed, if it did. */
  problem = "";

  readonly #me: Identity;
  readonly #marks: Marks;
  readonly #channels: Channels;
  readonly #levels: Levels;
  /** The first event to mention this key in each message, by that message's context. */
  readonly #mentions = new Map<string, NostrEvent>();
  readonly #replies = new Map<string, NostrEvent>();
  /** By root: whether this key began the thread, replied in it or was mentioned in it. */
  readonly #takesPart = new Map<string, boolean>();
  #items?: Item[];

  constructor(me: Identity, marks: Marks, channels: Channels, levels: Levels) {
    super();
    this.#me = me;
    this.#marks = marks;
    this.#channels = channels;
    this.#levels = levels;
    for (const state of [marks, channels, levels]) state.watch(() => this.#redraw());
  }

  /** The items: those with news first, then the latest. */
  items(): Item[] {
    this.#items ??= [...this.#mentionItems(), ...this.#threadItems()]
      .filter(({ reason, event }) => {
        const channel = this.#channels.get(channelOf(event));
        return reason === "mention" ? channel : channel?.joined;
      })
      .sort((a, b) => Number(isNews(b)) - Number(isNews(a)) || b.at - a.at);
    return this.#items;
  }

  /** The items that have something unread, outside muted channels. */
  news(): Item[] {
    return this.items().filter(isNews);
  }

  /** Those of them that no channel in the sidebar counts. */
  newsOutsideChannels(): Item[] {
    return this.news().filter(({ event }) => {
      const joined = this.#channels.get(channelOf(event))?.joined;
      return !joined || event.kind === Kind.edit || !isTopLevel(event);
    });
  }

  /** The unread replies and mentions in a thread, oldest first. */
  unreadIn(thread: string): NostrEvent[] {
    return this.items()
      .flatMap(({ unread }) => unread)
      .filter((event) => threadOf(event) === thread)
      .sort(byTime);
  }

  /** Whether this key began a thread, replied in it or was mentioned in a reply. */
  async takesPartIn(thread: string): Promise<boolean> {
    await this.#askAbout([thread]);
    return !!this.#takesPart.get(thread);
  }

  /** The edit that mentioned this key in a message, if one did. */
  mentioningEdit(message: NostrEvent): NostrEvent | undefined {
    const mention = this.#mentions.get(messageContext(message));
    return mention?.kind === Kind.edit ? mention : undefined;
  }

  /** Marks all items as read. */
  readAll(): void {
    for (const { reason, event, unread } of this.items()) {
      if (unread.length === 0) continue;

      const place = { channel: channelOf(event), thread: threadOf(event) };
      this.#marks.read(reason === "thread" ? contextOf(place) : messageContext(event), unread);
    }
  }

  /** Takes a live event of any kind. */
  add(event: NostrEvent): void {
    if (deletionKinds.includes(event.kind)) this.#forget(targetOf(event));
    if (!mentionKinds.includes(event.kind)) return;

    this.#take(event);

    const root = threadOf(event);
    if (!root || this.#takesPart.has(root)) return;
    this.#askAbout([root]).then(
      () => this.#take(event),
      (error) => this.#report(explain(error)),
    );
  }

  /** Reads the latest mentions and replies afresh. It does not throw, but sets `problem`. */
  async catchUp(): Promise<void> {
    const stale = [...this.#mentions.values(), ...this.#replies.values()];
    try {
      const events = await this.#readLatest();
      for (const { id } of stale) this.#forget(id);
      for (const event of events.sort(byTime)) this.#take(event);

      this.loaded = true;
      this.#report("");
    } catch (error) {
      this.#report(explain(error));
    }
  }

  async #readLatest(): Promise<NostrEvent[]> {
    const me = [this.#me.pubkey];
    const mentions: Filter = { kinds: mentionKinds, "#p": me, limit: mostMentions };
    const rooms = this.#channels.all().filter(({ type }) => type !== "dm");
    const events = await query(
      this.#me,
      mentions,
      // Each direct message mentions its readers, and could crowd out the rest.
      { ...mentions, "#h": rooms.map(({ id }) => id) },
      { kinds: messageKinds, authors: me, limit: mostReplies },
      // These show the older threads that have come back to life.
      { kinds: messageKinds, limit: mostReplies },
    );

    for (const event of events) this.#notePart(event);
    await this.#askAbout(events.flatMap((event) => threadOf(event) ?? []));

    const roots = [...this.#takesPart].flatMap(([root, takesPart]) => (takesPart ? root : []));
    if (roots.length === 0) return events.reverse();

    const replies = { kinds: messageKinds, "#e": roots.slice(-1000), limit: mostReplies };
    return events.concat(await query(this.#me, replies)).reverse();
  }

  async #askAbout(threads: string[]): Promise<void> {
    const roots = [...new Set(threads)].filter((root) => !this.#takesPart.has(root));
    if (roots.length === 0) return;

    const me = [this.#me.pubkey];
    const signs = await query(
      this.#me,
      { kinds: messageKinds, ids: roots, authors: me },
      { kinds: messageKinds, "#e": roots, authors: me },
      { kinds: messageKinds, "#e": roots, "#p": me },
    );

    for (const root of roots) if (!this.#takesPart.has(root)) this.#takesPart.set(root, false);
    for (const event of signs) this.#notePart(event);
  }

  #notePart(event: NostrEvent): void {
    if (event.kind === Kind.edit) return;

    const root = threadOf(event);
    if (event.pubkey === this.#me.pubkey) this.#takesPart.set(root ?? event.id, true);
    else if (root && callsFor(event, this.#me)) this.#takesPart.set(root, true);
  }

  #take(event: NostrEvent): void {
    this.#notePart(event);
    if (event.pubkey === this.#me.pubkey) return;

    const direct = this.#channels.get(channelOf(event))?.type === "dm";
    if (callsFor(event, this.#me) && !direct) {
      const context = messageContext(event);
      if (!this.#mentions.has(context)) this.#mentions.set(context, event);
    } else if (this.#takesPart.get(threadOf(event) ?? "")) {
      this.#replies.set(event.id, event);
    } else {
      return;
    }

    this.#redraw();
  }

  #forget(id: string): void {
    this.#replies.delete(id);
    for (const [context, event] of this.#mentions) {
      if (event.id === id || context === `msg:${id}`) this.#mentions.delete(context);
    }
    this.#redraw();
  }

  #mentionItems(): Item[] {
    return [...this.#mentions.values()].map((event) => ({
      reason: "mention",
      event,
      unread: this.#marks.isRead(event) ? [] : [event],
      at: event.created_at,
      muted: this.#isMuted(event),
    }));
  }

  #threadItems(): Item[] {
    const items = new Map<string | undefined, Item>();
    for (const reply of [...this.#replies.values()].sort(byTime)) {
      const unread = items.get(threadOf(reply))?.unread ?? [];
      if (!this.#marks.isRead(reply)) unread.push(reply);

      const event = unread[0] ?? reply;
      const muted = this.#isMuted(reply);
      items.set(threadOf(reply), { reason: "thread", event, unread, at: reply.created_at, muted });
    }
    return [...items.values()];
  }

  #isMuted(event: NostrEvent): boolean {
    return this.#levels.of(channelOf(event)) === "muted";
  }

  #report(problem: string): void {
    this.problem = problem;
    this.#redraw();
  }

  #redraw(): void {
    this.#items = undefined;
    this.changed();
  }
}

function isNews({ unread, muted }: Item): boolean {
  return unread.length > 0 && !muted;
}
