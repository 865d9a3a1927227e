import {
  deletionKinds,
  Kind,
  messageKinds,
  type NostrEvent,
  rowKinds,
  tagValue,
} from "../nostr/events";
import { query, queryAll, type RelayInfo } from "../nostr/http";
import type { Identity } from "../nostr/identity";
import type { Socket } from "../nostr/socket";
import { type Place, presence } from "../nostr/templates";
import { Alerts } from "../notify/alerts";
import { Levels } from "../notify/levels";
import { Push } from "../notify/push";
import { Recent } from "../offline/recent";
import { noteChannelOf } from "../offline/stranded";
import { Channels } from "./channels";
import { type Client, Connection } from "./connection";
import { Draft } from "./draft";
import { Outbox } from "./outbox";
import { People } from "./people";
import { Timeline } from "./timeline";
import { Typing } from "./typing";
import { Unread } from "./unread";

const heartbeat = 45_000;
const keptTimelines = 12;
const noteKinds = [...deletionKinds, Kind.reaction, Kind.edit, Kind.threadSummary];
const membershipKinds = [Kind.addedToChannel, Kind.removedFromChannel];

/** One key's view of the community. It routes what the relay sends to the state that it changes. */
export class Session implements Client {
  readonly me: Identity;
  readonly relay: RelayInfo;
  readonly connection: Connection;
  readonly channels: Channels;
  readonly outbox: Outbox;
  readonly unread: Unread;
  readonly levels: Levels;
  readonly push: Push;
  readonly alerts = new Alerts(this);
  readonly recent = new Recent(this);
  readonly people = new People();
  readonly typing = new Typing();

  /** The most recently used is last. */
  readonly #timelines = new Map<string, Timeline>();
  readonly #drafts = new Map<string, Draft>();
  #following: Promise<void> = Promise.resolve();
  #unfollow = (): void => {};

  constructor(me: Identity, relay: RelayInfo) {
    this.me = me;
    this.relay = relay;
    this.connection = new Connection(me, this);
    this.channels = new Channels(me.pubkey);
    this.outbox = new Outbox(me, this.connection);
    this.unread = new Unread(me.pubkey);
    this.levels = new Levels(this);
    this.push = new Push(this);
  }

  /** Connects, and stays connected for the life of the page. */
  start(): void {
    const wake = (): void => {
      this.connection.retry();
      void this.beat();
    };
    addEventListener("online", wake);
    document.addEventListener("visibilitychange", wake);
    setInterval(() => this.beat(), heartbeat);
    this.connection.watch(() => {
      if (this.connection.status === "online") void this.outbox.flush();
    });
    void this.connection.run();
  }

  /** The timeline of a place, which its view keeps in sync. */
  timeline(place: Place): Timeline {
    const key = `${place.channel}/${place.thread}`;
    const timeline = this.#timelines.get(key) ?? new Timeline(this.me, place);
    if (!timeline.loaded && this.connection.status !== "online") {
      for (const event of this.recent.in(place.channel)) timeline.add(event);
    }
    this.#timelines.delete(key);
    this.#timelines.set(key, timeline);
    const [stalest = ""] = this.#timelines.keys();
    if (this.#timelines.size > keptTimelines) this.#timelines.delete(stalest);
    return timeline;
  }

  /** What is being written in a place. */
  draft({ channel, thread }: Place): Draft {
    const key = thread ?? channel;
    const draft = this.#drafts.get(key) ?? new Draft(this.me, key);
    if (thread && !this.#drafts.has(key)) noteChannelOf(draft, this.me, thread, channel);
    this.#drafts.set(key, draft);
    return draft;
  }

  /** Finds out which channels there are, and listens to them all. Calls take turns. */
  followChannels(): Promise<void> {
    const follow = (): Promise<void> => this.#follow(this.connection.socket);
    this.#following = this.#following.then(follow, follow);
    return this.#following;
  }

  /** Says that this key is here and asks who else is. Silence in reply ends a dead socket. */
  async beat(): Promise<void> {
    const authors = this.people.all().map((person) => person.pubkey);
    const status = document.hidden ? "away" : "online";
    // Presence is not worth an error message, and somebody in a timeout may not send it.
    await this.connection.publish(presence(status)).catch(() => {});
    await query(this.me, { kinds: [Kind.presence], authors }).then(
      (snapshot) => this.people.setPresence(snapshot),
      () => {},
    );
  }

  /** Listens first and reads second, so that nothing falls between the two. */
  async onSocket(socket: Socket): Promise<void> {
    await socket.subscribe(
      { kinds: [Kind.profile, Kind.presence], limit: 0 },
      { kinds: [Kind.roster], limit: 1 },
      { kinds: membershipKinds, "#p": [this.me.pubkey], limit: 0 },
    );
    const [profiles] = await Promise.all([
      queryAll(this.me, { kinds: [Kind.profile] }),
      this.followChannels(),
    ]);
    for (const profile of profiles) this.people.add(profile);
    void this.beat();
  }

  /** Hands an event to the state that it concerns. */
  onEvent(event: NostrEvent): void {
    for (const state of [this.levels, this.alerts, this.recent]) state.add(event);
    switch (event.kind) {
      case Kind.profile:
      case Kind.roster:
      case Kind.presence:
        this.people.add(event);
        break;
      case Kind.channel:
      case Kind.channelMembers:
        this.channels.add(event);
        this.people.add(event);
        break;
      case Kind.addedToChannel:
      case Kind.removedFromChannel:
      case Kind.deleteChannel:
        this.onChannelsChanged();
        break;
      case Kind.typing:
        if (event.pubkey !== this.me.pubkey) this.typing.add(event);
        break;
      default:
        if (messageKinds.includes(event.kind)) this.typing.add(event);
        for (const timeline of this.#timelines.values()) timeline.add(event);
        this.unread.add(event);
    }
  }

  /** Follows the channels anew, since those that this key may read may have changed. */
  onChannelsChanged(): void {
    this.followChannels().catch(() => this.connection.restart());
  }

  // A channel is only shown once the subscription has brought its metadata, so its history is
  // never read before its live events flow. The last subscription ends after the new one began.
  async #follow(socket: Socket): Promise<void> {
    const metadata = await queryAll(this.me, { kinds: [Kind.channel] });
    const ids = metadata.flatMap((event) => tagValue(event, "d") ?? []);
    const unfollow = this.#unfollow;
    if (ids.length > 0) {
      this.#unfollow = await socket.subscribe(
        { kinds: [Kind.channel], "#h": ids },
        { kinds: [Kind.channelMembers], "#h": ids },
        {
          kinds: [...rowKinds, ...noteKinds, Kind.typing, Kind.deleteChannel],
          "#h": ids,
          limit: 0,
        },
      );
    }
    unfollow();
    this.channels.keep(ids);
    const filters = this.channels.joined().map(({ id }) => this.unread.filterFor(id));
    const missed = filters.length > 0 ? await query(this.me, ...filters) : [];
    for (const event of missed.reverse()) this.unread.add(event);
  }
}
