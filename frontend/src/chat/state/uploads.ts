import type { Attachment } from "../media/attachment";
import { MayTellLocation, upload } from "../media/upload";
import type { Identity } from "../nostr/identity";
import { explain } from "../nostr/refusal";

/** A file on its way into a draft. */
export interface Upload {
  readonly id: number;
  readonly file: File;
  readonly stop: AbortController;
  /** How much has been sent, from 0 to 1. Undefined until it starts. */
  sent?: number;
  /** Why it waits for the sender: a location to decide on, or a failure to try again. */
  halt?: { reason: string; isLocation: boolean };
  keepLocation?: boolean;
}

interface Listener {
  changed(): void;
  done(attachment: Attachment): void;
}

/** A draft's files that are not attached yet. They go one at a time, in the order given. */
export class Uploads {
  all: Upload[] = [];

  readonly #me: Identity;
  readonly #listener: Listener;
  #queue = Promise.resolve();
  #count = 0;

  constructor(me: Identity, listener: Listener) {
    this.#me = me;
    this.#listener = listener;
  }

  /** Puts a file in the queue. */
  add(file: File): void {
    const entry = { id: this.#count++, file, stop: new AbortController() };
    this.all = [...this.all, entry];
    this.resume(entry);
  }

  /** Puts a halted upload back in the queue. If it halted over a location, that is now agreed. */
  resume(entry: Upload): void {
    entry.keepLocation ||= entry.halt?.isLocation;
    entry.halt = undefined;
    entry.sent = undefined;
    this.#queue = this.#queue.then(() => this.#send(entry));
    this.#listener.changed();
  }

  /** Stops an upload, wherever it is, and forgets it. */
  remove(entry: Upload): void {
    entry.stop.abort();
    this.all = this.all.filter((other) => other !== entry);
    this.#listener.changed();
  }

  async #send(entry: Upload): Promise<void> {
    const { file, keepLocation } = entry;
    const { signal } = entry.stop;
    if (signal.aborted) return;

    const onProgress = (sent: number): void => {
      entry.sent = sent;
      this.#listener.changed();
    };
    try {
      const attachment = await upload(this.#me, file, { signal, onProgress, keepLocation });
      if (!signal.aborted) this.#listener.done(attachment);
      this.remove(entry);
    } catch (error) {
      entry.halt = { reason: explain(error), isLocation: error instanceof MayTellLocation };
      this.#listener.changed();
    }
  }
}
