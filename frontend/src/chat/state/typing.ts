import { channelOf, type NostrEvent, threadOf } from "../nostr/events";
import { Kind } from "../nostr/kinds";
import type { Place } from "../nostr/templates";
import { Observable } from "./observable";

/** How often somebody who keeps typing says so, in milliseconds. */
export const typingInterval = 4000;

/** Who is typing where. */
export class Typing extends Observable {
  readonly #typists = new Map<string, Place & { pubkey: string; timer: number }>();

  /** The keys that are typing in a place. Agents answer in threads, so a channel includes them. */
  in({ channel, thread }: Place): string[] {
    return [...this.#typists.values()]
      .filter((typist) => typist.channel === channel && (!thread || typist.thread === thread))
      .map((typist) => typist.pubkey);
  }

  /** Takes a sign of typing, or the message that ends it. */
  add(event: NostrEvent): void {
    const channel = channelOf(event);
    const key = `${channel}/${event.pubkey}`;
    const stop = (): void => {
      clearTimeout(this.#typists.get(key)?.timer);
      if (this.#typists.delete(key)) this.changed();
    };
    stop();
    if (event.kind !== Kind.typing) return;
    const timer = setTimeout(stop, 2 * typingInterval);
    this.#typists.set(key, { channel, thread: threadOf(event), pubkey: event.pubkey, timer });
    this.changed();
  }
}
