import { isTopLevel, type NostrEvent, rowKinds, tagValue, threadOf } from "../nostr/events";
import { type Cursor, readBackTo, readPage } from "../nostr/history";
import type { Identity } from "../nostr/identity";
import { explain } from "../nostr/refusal";
import type { Place } from "../nostr/templates";
import { Ledger, type Message } from "./ledger";
import { Observable } from "./observable";

const pageSize = 60;

/** The messages of a channel or thread: an unbroken run from some point up to now. */
export class Timeline extends Observable {
  readonly place: Place;
  /** Whether the first page has come. */
  loaded = false;
  /** Why the last read failed, if it did. */
  problem = "";

  readonly #me: Identity;
  #ledger = new Ledger();
  #next?: Cursor;
  #messages?: Message[];
  #epoch = 0;
  /** The read in progress. Reads take turns, since each goes on from the last one's cursor. */
  #reading?: Promise<void>;
  /** The live events since that read began. */
  #meanwhile: NostrEvent[] = [];

  constructor(me: Identity, place: Place) {
    super();
    this.#me = me;
    this.place = place;
  }

  /** The messages, oldest first, but a thread's root ahead of all. */
  get messages(): Message[] {
    const root = ({ event }: Message): number => Number(event.id === this.place.thread);
    this.#messages ??= this.#ledger.messages().sort((a, b) => root(b) - root(a));
    return this.#messages;
  }

  /** Whether the run reaches back to the beginning. */
  get complete(): boolean {
    return this.loaded && !this.#next;
  }

  /** Takes a live event, which may be about another place. */
  add(event: NostrEvent): void {
    const { channel, thread } = this.place;
    if ((tagValue(event, "h") ?? channel) !== channel) return;
    const belongs = thread ? threadOf(event) === thread : isTopLevel(event);
    if (rowKinds.includes(event.kind) && !belongs) return;
    if (this.#reading) this.#meanwhile.push(event);
    this.#ledger.add(event);
    this.#redraw();
  }

  /**
   * Reads afresh what is on show, once for each epoch of the connection. Asking only for newer
   * events would miss those dated in the past, and the reply counts, which are never stored.
   */
  async sync(epoch: number): Promise<void> {
    while (this.#reading) await this.#reading;
    if (this.#epoch >= epoch) return;
    await this.#read(async () => {
      const { events, next } = this.loaded
        ? await readBackTo(this.#me, this.place, this.#next)
        : await readPage(this.#me, this.place, pageSize);
      this.#ledger = new Ledger();
      for (const event of [...events, ...this.#meanwhile]) this.#ledger.add(event);
      this.#next = next;
      this.#epoch = epoch;
      this.loaded = true;
    });
  }

  /** Reads one more page of the past, unless a read is in progress. */
  async loadOlder(): Promise<void> {
    if (this.#reading || !this.#next) return;
    await this.#read(async () => {
      const page = await readPage(this.#me, this.place, pageSize, this.#next);
      this.#ledger.addEarlier(page.events);
      this.#next = page.next;
    });
  }

  #read(read: () => Promise<void>): Promise<void> {
    this.problem = "";
    this.#reading = read()
      .catch((error) => {
        this.problem = explain(error);
      })
      .finally(() => {
        this.#reading = undefined;
        this.#meanwhile = [];
        this.#redraw();
      });
    return this.#reading;
  }

  #redraw(): void {
    this.#messages = undefined;
    this.changed();
  }
}
