import { isTopLevel, type NostrEvent, tagValue, threadOf } from "../nostr/events";
import {
  type Cursor,
  readAfter,
  readBetween,
  readPage,
  readRepliesLeft,
  windowKinds,
} from "../nostr/history";
import type { Identity } from "../nostr/identity";
import { deletionKinds } from "../nostr/kinds";
import { explain } from "../nostr/refusal";
import type { Place } from "../nostr/templates";
import { type Message, MessageLog } from "./messages";
import { Observable } from "./observable";

const pageSize = 60;
// Rows far from the reader are let go, so that no cost grows with the channel.
const keptRows = 400;

/** An unbroken run of a channel's messages, anywhere in its history; or all of a thread's. */
export class Timeline extends Observable {
  readonly place: Place;
  /** Whether the first page has come. */
  loaded = false;
  /** Why the last read failed, if it did. */
  problem = "";
  /** Counts the times that the run gave way to one elsewhere in history. */
  jumps = 0;

  readonly #me: Identity;
  #log = new MessageLog();
  /** The first row of the run, unless it starts at the beginning. */
  #start?: Cursor;
  /** The row after the run, unless it goes up to now. */
  #end?: Cursor;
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
    this.#messages ??= this.#log.messages().sort((a, b) => root(b) - root(a));
    return this.#messages;
  }

  /** Whether the run reaches back to the beginning. */
  get complete(): boolean {
    return this.loaded && !this.#start;
  }

  /** Whether the run goes up to now. */
  get current(): boolean {
    return !this.#end;
  }

  /** Whether it waits for the relay. */
  get busy(): boolean {
    return !this.loaded || !!this.#reading;
  }

  /** The message with that id, if the run has it. */
  find(id: string): Message | undefined {
    return this.messages.find(({ event }) => event.id === id);
  }

  /** Takes a live event, which may be about another place. */
  add(event: NostrEvent): void {
    const { channel } = this.place;
    if ((tagValue(event, "h") ?? channel) !== channel) return;

    if (this.#reading) this.#meanwhile.push(event);
    this.#takeLive([event]);
    this.#redraw();

    if (deletionKinds.includes(event.kind) && this.#log.mayLeaveReplies(event)) {
      void this.#read(async () => this.#takeLive(await this.#withRepliesLeft([event])));
    }
  }

  /**
   * Reads afresh what is on show, once for each epoch of the connection. Asking only for newer
   * events would miss those dated in the past, and the reply counts, which are never stored.
   */
  sync(epoch: number): Promise<void> {
    return this.#read(async () => {
      if (this.#epoch >= epoch) return;

      const { events, next } = this.loaded
        ? await readBetween(this.#me, this.place, this.#start, this.#end)
        : await readPage(this.#me, this.place, pageSize);
      this.#replace(await this.#withRepliesLeft(events), next, this.#end);
      this.#epoch = epoch;
    });
  }

  /** Moves the run to a row and its neighbours or, without one, to now; unless it is there. */
  moveTo(row: Cursor | undefined, epoch: number): Promise<void> {
    return this.#read(async () => {
      const there = row ? this.find(row.id) : this.loaded && this.current;
      if (there) return;

      // The older page ends where the newer begins, so it has the row itself.
      const { channel, thread } = this.place;
      const newer = row && !thread ? await readAfter(this.#me, channel, pageSize, row) : undefined;
      const seam = newer?.events.find((event) => windowKinds.includes(event.kind));
      const older = await readPage(this.#me, this.place, pageSize, seam);
      const events = await this.#withRepliesLeft([...older.events, ...(newer?.events ?? [])]);

      this.#replace(events, older.next, newer?.next);
      this.#epoch = epoch;
      this.jumps++;
    });
  }

  /** Reads one more page of the past, unless a read is in progress. */
  async loadOlder(): Promise<void> {
    if (this.#reading || !this.#start) return;

    await this.#read(async () => {
      this.#dropNewest();
      const page = await readPage(this.#me, this.place, pageSize, this.#start);
      const events = await this.#withRepliesLeft(page.events);

      const later = this.#log.rows();
      this.#takePage([...events, ...later]);
      this.#start = page.next;
    });
  }

  /** Reads one more page towards now, unless a read is in progress. */
  async loadNewer(): Promise<void> {
    const last = this.#end && this.#log.rows().at(-1);
    if (this.#reading || !last) return;

    await this.#read(async () => {
      const page = await readAfter(this.#me, this.place.channel, pageSize, last);
      const events = await this.#withRepliesLeft(page.events);

      this.#end = page.next;
      this.#takePage(events);
      this.#takeLive(this.#meanwhile);
    });
  }

  /** Lets go of the oldest rows if too many lie above the reader, who is at that index. */
  shorten(reader: number): void {
    if (this.#reading || this.place.thread || reader <= keptRows) return;

    const rows = this.#log.rows();
    const start = Math.min(reader, rows.length) - keptRows / 2;
    if (start <= 0) return;

    this.#start = rows[start];
    this.#log.drop(rows.slice(0, start));
    this.#redrawNow();
  }

  // The list keeps its place only if it changes at one end at a time, so a drop redraws at once.
  #dropNewest(): void {
    const rows = this.#log.rows();
    if (rows.length <= keptRows) return;

    this.#end = rows[keptRows];
    this.#log.drop(rows.slice(keptRows));
    this.#redrawNow();
  }

  async #withRepliesLeft(events: NostrEvent[]): Promise<NostrEvent[]> {
    if (this.place.thread) return events;
    return events.concat(await readRepliesLeft(this.#me, this.place.channel, events));
  }

  #replace(events: NostrEvent[], start?: Cursor, end?: Cursor): void {
    this.#log = new MessageLog();
    this.#start = start;
    this.#end = end;
    this.#takePage(events);
    this.#takeLive(this.#meanwhile);
    this.loaded = true;
  }

  #takePage(events: NostrEvent[]): void {
    for (const event of events) this.#take(event, true);
  }

  #takeLive(events: NostrEvent[]): void {
    const end = this.#end?.created_at ?? Number.POSITIVE_INFINITY;
    for (const event of events) this.#take(event, event.created_at < end);
  }

  #take(event: NostrEvent, inRun: boolean): void {
    if (!windowKinds.includes(event.kind)) {
      this.#log.addNote(event);
      return;
    }

    if (deletionKinds.includes(event.kind)) this.#log.addDeletion(event);
    else this.#log.addReply(event);

    const { thread } = this.place;
    const belongs = thread ? event.id === thread || threadOf(event) === thread : isTopLevel(event);
    if (belongs && inRun) this.#log.addRow(event);
  }

  async #read(read: () => Promise<void>): Promise<void> {
    while (this.#reading) await this.#reading;

    this.problem = "";
    this.#reading = read()
      .catch((error) => {
        this.problem = explain(error);
      })
      .finally(() => {
        this.#reading = undefined;
        this.#meanwhile = [];
        this.#redrawNow();
      });
    this.changed();
    return this.#reading;
  }

  #redraw(): void {
    this.#messages = undefined;
    this.changed();
  }

  #redrawNow(): void {
    this.#redraw();
    this.announce();
  }
}
