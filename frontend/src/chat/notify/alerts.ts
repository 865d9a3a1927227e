import { now } from "../nostr/clock";
import {
  authorOf,
  channelOf,
  isTopLevel,
  type NostrEvent,
  targetOf,
  threadOf,
} from "../nostr/events";
import { query } from "../nostr/http";
import { Kind, messageKinds } from "../nostr/kinds";
import { callsFor } from "../nostr/mentions";
import { worker } from "../offline/install";
import type { Channel } from "../state/channels";
import type { Session } from "../state/session";
import { linkTo } from "../ui/route";
import { speakerOf, titleOf } from "../ui/words";
import { chime } from "./chime";
import { type Note, show } from "./note";
import { canNotify } from "./push";

// In seconds. What is older is history that arrives late.
const freshFor = 300;
const remembered = 200;

/** Tells of the live messages that call for this key, by the rules that the relay pushes by. */
export class Alerts {
  readonly #session: Session;
  /** An event may come twice. */
  #seen: string[] = [];

  constructor(session: Session) {
    this.#session = session;
  }

  /** Takes a live event of any kind. */
  add(event: NostrEvent): void {
    if (!messageKinds.includes(event.kind) && event.kind !== Kind.edit) return;
    if (event.created_at < now() - freshFor || this.#seen.includes(event.id)) return;
    this.#seen = [...this.#seen, event.id].slice(-remembered);
    this.#consider(event).catch(() => {}); // The message is still marked as unread.
  }

  /** Takes back what was said of the place on show, here or by a push. */
  async closeSeen(): Promise<void> {
    const registration = canNotify ? await worker() : undefined;
    for (const shown of (await registration?.getNotifications()) ?? []) {
      if (isOnShow(shown.data)) shown.close();
    }
  }

  async #consider(event: NostrEvent): Promise<void> {
    const { me, relay, channels, levels, push } = this.#session;
    const channel = channels.get(channelOf(event));
    if (!channel || levels.of(channel.id) === "muted") return;
    if (event.pubkey === me.pubkey) return;
    if (authorOf(event, relay.self) === me.pubkey && !callsFor(event, me)) return;

    const message = await this.#calling(event, channel);
    if (!message) return;

    const { name } = speakerOf(this.#session, event);
    const note: Note = {
      message: message.id,
      channel: channel.id,
      thread: threadOf(message),
      title: channel.type === "dm" ? name : `${name} in ${titleOf(this.#session, channel)}`,
      text: event.content,
    };
    if (isOnShow(note)) return;

    const registration = push.on ? await worker() : undefined;
    if (registration) await show(registration, note);
    else if (push.sound) chime();
  }

  // Returns the message, if the event calls for this key.
  async #calling(event: NostrEvent, channel: Channel): Promise<NostrEvent | undefined> {
    const mentioned = callsFor(event, this.#session.me);
    if (event.kind === Kind.edit) return mentioned ? this.#firstMentioning(event) : undefined;
    if (mentioned) return event;
    if (!channel.joined) return undefined;

    const hearsAll = this.#session.levels.of(channel.id) === "all" && isTopLevel(event);
    if (hearsAll || channel.type === "dm") return event;

    const thread = threadOf(event);
    return thread && (await this.#session.inbox.takesPartIn(thread)) ? event : undefined;
  }

  // Returns the edited message, unless it mentioned this key before.
  async #firstMentioning(edit: NostrEvent): Promise<NostrEvent | undefined> {
    const id = targetOf(edit);
    const versions = await query(
      this.#session.me,
      { kinds: messageKinds, ids: [id] },
      { kinds: [Kind.edit], "#e": [id] },
    );
    const repeated = versions.some((it) => it.id !== edit.id && callsFor(it, this.#session.me));
    return repeated ? undefined : versions.find((it) => it.id === id);
  }
}

function isOnShow({ channel, thread }: Note): boolean {
  const [place] = location.hash.split("?");
  return !document.hidden && document.hasFocus() && place === linkTo({ channel, thread });
}
