import { type NostrEvent, tagValue } from "../nostr/events";
import { query, queryAll, type RelayInfo } from "../nostr/http";
import type { Identity } from "../nostr/identity";
import { deletionKinds, Kind, messageKinds, rowKinds } from "../nostr/kinds";
import { readStateFilter } from "../nostr/readState";
import type { Socket } from "../nostr/socket";
import { type Place, presence } from "../nostr/templates";
import { Alerts } from "../notify/alerts";
import { Levels } from "../notify/levels";
import { Push } from "../notify/push";
import { Recent } from "../offline/recent";
import { Channels } from "./channels";
import { Community } from "./community";
import { type Client, Connection } from "./connection";
import { Draft } from "./draft";
import { DraftPlaces } from "./draftPlaces";
import { Inbox } from "./inbox";
import { MarkSync } from "./markSync";
import { Marks } from "./marks";
import { Outbox } from "./outbox";
import { People } from "./people";
import { Pins } from "./pins";
import { isGuest } from "./rights";
import { Timeline } from "./timeline";
import { Typing } from "./typing";
import { Unread } from "./unread";
import { WriteAccess } from "./writeAccess";

const heartbeat = 45_000;
const keptTimelines = 12;
const noteKinds = [...deletionKinds, Kind.reaction, Kind.edit, Kind.pin, Kind.threadSummary];
const membershipKinds = [Kind.addedToChannel, Kind.removedFromChannel];

/** One key's view of the community. It routes what the relay sends to the state that it changes. */
export class Session implements Client {
  readonly me: Identity;
  readonly community: Community;
  readonly connection: Connection;
  readonly channels: Channels;
  readonly outbox: Outbox;
  readonly marks: Marks;
  readonly unread: Unread;
  readonly pins: Pins;
  readonly inbox: Inbox;
  readonly levels: Levels;
  readonly push: Push;
  readonly draftPlaces: DraftPlaces;
  readonly alerts = new Alerts(this);
  readonly recent = new Recent(this);
  readonly people = new People();
  readonly typing = new Typing();
  readonly writeAccess = new WriteAccess();

  /** The most recently used is last. */
  readonly #timelines = new Map<string, Timeline>();
  readonly #drafts = new Map<string, Draft>();
  readonly #markSync: MarkSync;
  /** The ids of the channels that it listens to. */
  #followed = new Set<string>();
  /** The authors whose profiles were asked for one by one. */
  readonly #askedAbout = new Set<string>();
  #following: Promise<void> = Promise.resolve();
  /** The turn that has yet to begin. */
  #nextFollowing?: Promise<void>;
  #unfollow = (): void => {};

  constructor(me: Identity, relay: RelayInfo) {
    this.me = me;
    this.community = new Community(relay);
    this.connection = new Connection(me, this);
    this.channels = new Channels(me.pubkey);
    this.outbox = new Outbox(me, this.connection);
    this.marks = new Marks(me.pubkey);
    this.#markSync = new MarkSync(me, this.marks, this.connection);
    this.unread = new Unread(me, this.marks);
    this.levels = new Levels(this);
    this.inbox = new Inbox(me, this.marks, this.channels, this.levels);
    this.draftPlaces = new DraftPlaces(this);
    this.push = new Push(this);
    this.pins = new Pins(me);
  }

  /** What the relay last said of itself. */
  get relay(): RelayInfo {
    return this.community.info;
  }

  /** Connects, and stays connected for the life of the page. */
  start(): void {
    const wake = (): void => {
      this.connection.retry();
      void this.#sendPresence();
    };
    addEventListener("online", wake);
    document.addEventListener("visibilitychange", wake);
    setInterval(() => this.#sendPresence(), heartbeat);
    this.connection.watch(() => {
      if (this.connection.status === "online") void this.outbox.flush();
    });
    this.#markSync.start();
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
    if (thread && !this.#drafts.has(key)) this.draftPlaces.follow(draft, thread, channel);
    this.#drafts.set(key, draft);
    return draft;
  }

  /** Finds out which channels there are, and listens to them all. Those who wait share a turn. */
  followChannels(): Promise<void> {
    const follow = (): Promise<void> => {
      this.#nextFollowing = undefined;
      return this.#follow(this.connection.socket);
    };
    this.#nextFollowing ??= this.#following.then(follow, follow);
    this.#following = this.#nextFollowing;
    return this.#following;
  }

  /** Asks who is here. Between such calls, those who fall silent are taken to have left. */
  async readPresence(): Promise<void> {
    if (this.connection.status === "shut out") return;

    const authors = this.people.all().map((person) => person.pubkey);
    await query(this.me, { kinds: [Kind.presence], authors }).then(
      (snapshot) => this.people.setPresence(snapshot),
      () => {}, // Their next signs tell too.
    );
  }

  // Says that this key is here, which is all that an idle tab sends. Silence in reply ends a dead socket.
  async #sendPresence(): Promise<void> {
    if (this.connection.status === "shut out") return;
    if (this.inbox.problem) void this.inbox.catchUp();
    this.people.forgetSilent();

    const status = document.hidden ? "away" : "online";
    await this.writeAccess.learn(this.connection.publish(presence(status)));
  }

  /** Listens first and reads second, so that nothing falls between the two. */
  async onSocket(socket: Socket): Promise<void> {
    await socket.subscribe(
      { kinds: [Kind.profile, Kind.archived, Kind.presence, Kind.channel], limit: 0 },
      { kinds: [Kind.roster], limit: 1 },
      { kinds: membershipKinds, "#p": [this.me.pubkey], limit: 0 },
      readStateFilter(this.me.pubkey),
      this.community.filter,
    );
    await Promise.all([this.#readProfiles(), this.followChannels()]);
    void this.#sendPresence().then(() => this.readPresence());
    this.community.catchUp().catch(() => {}); // The old name is no reason to stay offline.
    this.draftPlaces.catchUp();
  }

  /** Hands an event to the state that it concerns. */
  onEvent(event: NostrEvent): void {
    if (event.kind === Kind.channel && !this.#followed.has(tagValue(event, "d") ?? "")) {
      this.onChannelsChanged();
      return;
    }

    for (const state of [this.levels, this.alerts, this.recent, this.pins]) state.add(event);
    switch (event.kind) {
      case Kind.roster:
        this.#onRoster(event);
        break;
      case Kind.profile:
      case Kind.archived:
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
      case Kind.appData:
        this.#markSync.add(event);
        this.community.add(event);
        break;
      case Kind.typing:
        if (event.pubkey !== this.me.pubkey) this.typing.add(event);
        break;
      default:
        if (messageKinds.includes(event.kind)) this.typing.add(event);
        for (const timeline of this.#timelines.values()) timeline.add(event);
        this.unread.add(event);
        this.inbox.add(event);
        this.draftPlaces.add(event);
        this.#readAuthor(event.pubkey);
    }
  }

  /** Follows the channels anew, since those that this key may read may have changed. */
  onChannelsChanged(): void {
    this.followChannels().catch(() => this.connection.restart());
  }

  // A guest's roster has only those who share a channel, whose profiles were withheld until now.
  #onRoster(roster: NostrEvent): void {
    const wasGuest = isGuest(this);
    this.people.add(roster);
    if (this.connection.status !== "online") return;

    if (isGuest(this) !== wasGuest) this.connection.restart();
    else if (wasGuest) this.#readProfiles().catch(() => this.connection.restart());
  }

  // Somebody can write in an open channel without joining it, and only then does a guest get their profile.
  #readAuthor(author: string): void {
    if (!isGuest(this) || this.people.profile(author) || this.#askedAbout.has(author)) return;

    this.#askedAbout.add(author);
    this.#readProfiles([author]).catch(() => this.#askedAbout.delete(author));
  }

  async #readProfiles(authors?: string[]): Promise<void> {
    const profiles = await queryAll(this.me, { kinds: [Kind.profile, Kind.archived], authors });
    for (const profile of profiles) this.people.add(profile);
  }

  // A channel is only shown once the subscription has brought its metadata, so its history is
  // never read before its live events flow. The last subscription ends after the new one began.
  async #follow(socket: Socket): Promise<void> {
    const metadata = await queryAll(this.me, { kinds: [Kind.channel] });
    const ids = metadata.flatMap((event) => tagValue(event, "d") ?? []);
    const unfollow = this.#unfollow;
    this.#followed = new Set(ids);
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

    if (this.me.secret) await this.#markSync.merged; // An extension may wait for its user.
    await this.unread.catchUp(this.channels.joined().map(({ id }) => id));
    void this.inbox.catchUp();
  }
}
