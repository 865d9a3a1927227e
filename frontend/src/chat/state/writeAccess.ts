import { explain, Refusal } from "../nostr/refusal";
import { Observable } from "./observable";

/**
 * Whether this key may write. The relay announces no change of that, but its answers to the signs
 * of presence and typing tell, since those need the same right as a message.
 */
export class WriteAccess extends Observable {
  /** Why the key may only read, as a sentence; empty if it may write. */
  readOnly = "";

  /** Learns from the sending of such a sign. Nobody misses a lost one, so this never fails. */
  async learn(sending: Promise<unknown>): Promise<void> {
    try {
      await sending;
      this.#become("");
    } catch (error) {
      if (error instanceof Refusal && error.barsWriting) this.#become(explain(error));
    }
  }

  #become(readOnly: string): void {
    if (readOnly === this.readOnly) return;
    this.readOnly = readOnly;
    this.changed();
  }
}
