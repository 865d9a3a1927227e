import { channelOf, type NostrEvent, tagValue } from "../nostr/events";
import { query } from "../nostr/http";
import type { Identity } from "../nostr/identity";
import { deletionKinds, Kind } from "../nostr/kinds";
import { readMessages } from "./edits";
import type { Message } from "./messages";
import { Observable } from "./observable";

/** A message, and the events with which people pinned it. */
export interface Pinned {
  message: Message;
  pins: NostrEvent[];
}

const most = 200;

/** The pinned messages of the channels that have been opened. */
export class Pins extends Observable {
  readonly #me: Identity;
  readonly #pinned = new Map<string, Pinned[]>();
  /** Reads take turns, so that the last to begin is the last to end. */
  #reading = Promise.resolve();

  constructor(me: Identity) {
    super();
    this.#me = me;
  }

  /** A channel's pinned messages, the last to be pinned first. */
  in(channel: string): Pinned[] {
    return this.#pinned.get(channel) ?? [];
  }

  /** The events that pin a message. */
  of(message: NostrEvent): NostrEvent[] {
    const pinned = this.in(channelOf(message));
    return pinned.find((it) => it.message.event.id === message.id)?.pins ?? [];
  }

  /** Reads a channel's pins afresh. If that fails, the known ones stay. */
  refresh(channel: string): void {
    this.#reading = this.#reading.then(() => this.#read(channel)).catch(() => {});
  }

  /** Takes a live event of any kind. */
  add(event: NostrEvent): void {
    const channel = channelOf(event);
    if (event.kind === Kind.pin && this.#pinned.has(channel)) this.refresh(channel);
    if (event.kind !== Kind.edit && !deletionKinds.includes(event.kind)) return;

    const target = tagValue(event, "e");
    for (const [id, pinned] of this.#pinned) {
      const events = pinned.flatMap(({ message, pins }) => [message.event, ...pins]);
      if (events.some((it) => it.id === target)) this.refresh(id);
    }
  }

  async #read(channel: string): Promise<void> {
    this.#pinned.set(channel, this.in(channel));
    const pins = await query(this.#me, { kinds: [Kind.pin], "#h": [channel], limit: most });
    const ids = pins.flatMap((pin) => tagValue(pin, "e") ?? []);
    const messages = await readMessages(this.#me, ids);

    const pinned = messages.map((message) => ({
      message,
      pins: pins.filter((pin) => tagValue(pin, "e") === message.event.id),
    }));
    this.#pinned.set(channel, pinned);
    this.changed();
  }
}
