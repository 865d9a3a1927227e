import { dateAfter } from "../nostr/clock";
import type { NostrEvent } from "../nostr/events";
import type { Identity } from "../nostr/identity";
import { nonce } from "../nostr/random";
import { openReadState, sealReadState } from "../nostr/readState";
import { Refusal, Unreachable } from "../nostr/refusal";
import type { Connection } from "./connection";
import { isBelowChannel, type Marks } from "./marks";
import { LocalStore } from "./storage";

// In milliseconds. Marks count against the same quota as their reader's messages.
const gathering = 5000;
// Together these keep the event within the 32 kB that Buzz's apps allow themselves.
const mostChannels = 280;
const mostOthers = 200;

const devicePrefix = "skep-chat-";

/** Tells a person's other devices how far this browser has read, and hears the same from them. */
export class MarkSync {
  /** Resolves once the read states that have come so far are decrypted and taken in. */
  merged = Promise.resolve();

  readonly #me: Identity;
  readonly #marks: Marks;
  readonly #connection: Connection;
  readonly #slot: string;
  /** What the relay has in this browser's slot, which its tabs share. */
  #stored = { at: 0, marks: "" };
  /** The epoch in which it failed: the key may only read, or its extension will not encrypt. */
  #refusedIn = 0;
  #timer?: number;

  constructor(me: Identity, marks: Marks, connection: Connection) {
    this.#me = me;
    this.#marks = marks;
    this.#connection = connection;

    const store = new LocalStore<string>(me.pubkey, "read-state");
    this.#slot = store.get("slot") ?? nonce() + nonce();
    store.put("slot", this.#slot);
  }

  /** Publishes soon after each change, and at once when the page is put away. */
  start(): void {
    this.#marks.watch(() => this.#publishSoon());
    this.#connection.watch(() => this.#publishSoon());
    document.addEventListener("visibilitychange", () => {
      if (document.hidden) void this.#publish();
    });
  }

  /** Takes the read state of any device. */
  add(event: NostrEvent): void {
    this.merged = this.merged.then(() => this.#take(event));
  }

  async #take(event: NostrEvent): Promise<void> {
    const state = await openReadState(this.#me, event);
    if (!state) return;

    if (state.device !== devicePrefix + this.#slot) {
      this.#marks.merge(state.contexts, !state.device.startsWith(devicePrefix));
    } else if (event.created_at >= this.#stored.at) {
      this.#stored = { at: event.created_at, marks: JSON.stringify(state.contexts) };
    }
  }

  #publishSoon(): void {
    this.#timer ??= window.setTimeout(() => {
      this.#timer = undefined;
      void this.#publish();
    }, gathering);
  }

  async #publish(): Promise<void> {
    const { status, epoch } = this.#connection;
    if (status !== "online" || epoch === this.#refusedIn) return;

    const latest = this.#marks.latest();
    const contexts = [
      ...latest.filter((mark) => !isBelowChannel(mark)).slice(0, mostChannels),
      ...latest.filter(isBelowChannel).slice(0, mostOthers),
    ];
    if (JSON.stringify(contexts) === this.#stored.marks) return;

    try {
      const state = { device: devicePrefix + this.#slot, contexts };
      const template = await sealReadState(this.#me, this.#slot, state);
      await this.#connection.publish(template, await dateAfter(this.#stored.at));
    } catch (error) {
      if (error instanceof Unreachable) return; // Coming back online tries again.

      if (error instanceof Refusal && error.retryAfter) this.#publishSoon();
      else this.#refusedIn = epoch;
    }
  }
}
