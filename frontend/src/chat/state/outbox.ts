import { now, pause, waitUntil } from "../nostr/clock";
import type { NostrEvent, Template } from "../nostr/events";
import { query } from "../nostr/http";
import { type Identity, sign } from "../nostr/identity";
import { nonce } from "../nostr/random";
import { explain, Refusal, Unreachable } from "../nostr/refusal";
import type { Connection } from "./connection";
import { Observable } from "./observable";
import { LocalStore } from "./storage";

/** A message that the relay has not yet acknowledged. */
export interface Unsent extends Template {
  key: string;
  /** When it was written, in milliseconds. */
  written: number;
  /** The time of the message that it follows. */
  after: number;
  /** The event as last sent. Sending the same again is harmless; signing anew would not be. */
  signed?: NostrEvent;
  /** Why the relay refused it. It then waits for its author. */
  problem?: string;
}

// The relay refuses an event that is 900 s old.
const resendFor = 600;

/** Keeps messages, across reloads, until the relay has them, and sends them in order, once each. */
export class Outbox extends Observable {
  readonly #me: Identity;
  readonly #connection: Connection;
  readonly #store: LocalStore<Unsent>;
  #flushing = false;

  constructor(me: Identity, connection: Connection) {
    super();
    this.#me = me;
    this.#connection = connection;
    this.#store = new LocalStore(me.pubkey, "outbox");
    this.#store.onChange(() => this.changed());
  }

  /** The messages, oldest first. */
  all(): Unsent[] {
    return this.#store.values().sort((a, b) => a.written - b.written);
  }

  /** Queues a message to follow one of that time. Throws if the browser cannot keep it. */
  send(template: Template, after: number): void {
    this.retry({ ...template, key: nonce(), written: Date.now(), after });
  }

  /** Queues a refused message again. */
  retry(unsent: Unsent): void {
    this.#keep({ ...unsent, problem: undefined });
    void this.flush();
  }

  /** Forgets a message. */
  discard(unsent: Unsent): void {
    this.#store.remove(unsent.key);
    this.changed();
  }

  /** Sends what waits, until nothing does or the relay is out of reach. */
  async flush(): Promise<void> {
    if (this.#flushing) return;
    this.#flushing = true;
    for (let unsent = this.#first(); unsent; unsent = this.#first()) {
      try {
        await this.#send(unsent);
        this.discard(unsent);
      } catch (error) {
        if (error instanceof Unreachable) {
          this.#connection.restart(); // Coming back online flushes again.
          break;
        }
        if (error instanceof Refusal && error.retryAfter) await pause(error.retryAfter);
        else this.#keep({ ...unsent, problem: explain(error) });
      }
    }
    this.#flushing = false;
  }

  #first(): Unsent | undefined {
    return this.all().find((unsent) => !unsent.problem);
  }

  async #send(unsent: Unsent): Promise<void> {
    // What it follows may come from a clock that is a little ahead.
    await waitUntil(unsent.after);

    // Signing waits for a socket, so that a message is dated when it leaves.
    const socket = this.#connection.socket;
    if (unsent.signed && unsent.signed.created_at < now() - resendFor) {
      const stored = await query(this.#me, { ids: [unsent.signed.id], kinds: [unsent.kind] });
      if (stored.length > 0) return;
      unsent.signed = undefined;
    }
    unsent.signed ??= await sign(this.#me, unsent);
    this.#keep(unsent);
    await socket.publish(unsent.signed);
  }

  #keep(unsent: Unsent): void {
    this.#store.put(unsent.key, unsent);
    this.changed();
  }
}
