import type { Attachment } from "../media/attachment";
import type { Identity } from "../nostr/identity";
import type { Writing } from "../nostr/templates";
import { Observable } from "./observable";
import { LocalStore } from "./storage";
import { Uploads } from "./uploads";

const blank: Writing = { text: "", mentions: [], attachments: [] };

/** A message that is being written. It outlives its view and the page. */
export class Draft extends Observable {
  /** Its mentions are the keys picked from the list, which tell namesakes apart. */
  writing: Writing;
  /** The files on their way up. */
  readonly uploads: Uploads;
  /** What last went wrong with it. */
  problem = "";

  readonly #key: string;
  readonly #store: LocalStore<Writing>;

  constructor(me: Identity, key: string, start = blank) {
    super();
    this.uploads = new Uploads(me, {
      changed: () => this.changed(),
      done: (attachment) => this.#add(attachment),
    });
    this.#key = key;
    this.#store = new LocalStore(me.pubkey, "draft");
    this.writing = this.#store.get(key) ?? start;

    // All tabs share a draft, so what one of them sent is not left in the others.
    this.#store.onChange((name) => {
      if (name !== key) return;
      this.writing = this.#store.get(key) ?? start;
      this.report("");
    });
  }

  /** Whether there is nothing to send. */
  get empty(): boolean {
    return this.writing.text.trim() === "" && this.writing.attachments.length === 0;
  }

  /** Changes part of it. */
  write(change: Partial<Writing>): void {
    this.writing = { ...this.writing, ...change };
    this.report("");
    if (this.empty) this.#store.remove(this.#key);
    else this.#store.put(this.#key, this.writing);
  }

  /** Empties it. */
  clear(): void {
    this.write(blank);
  }

  /** Shows a problem until the next change. */
  report(problem: string): void {
    this.problem = problem;
    this.changed();
    this.announce(); // A text field loses its caret unless it is redrawn within the keystroke.
  }

  /** Uploads files and attaches them. */
  attach(files: File[]): void {
    for (const file of files) this.uploads.add(file);
  }

  #add(attachment: Attachment): void {
    const others = this.writing.attachments.filter(({ x }) => x !== attachment.x);
    this.write({ attachments: [...others, attachment] });
  }
}
