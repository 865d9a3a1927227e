import { upload } from "../media/upload";
import type { Identity } from "../nostr/identity";
import { explain } from "../nostr/refusal";
import type { Writing } from "../nostr/templates";
import { Observable } from "./observable";
import { Shelf } from "./shelf";

const blank: Writing = { text: "", mentions: [], attachments: [] };

/** A message that is being written. It outlives its view and the page. */
export class Draft extends Observable {
  /** Its mentions are the keys picked from the list, which tell namesakes apart. */
  writing: Writing;
  /** The files on their way up. */
  uploading: File[] = [];
  /** What last went wrong with it. */
  problem = "";

  readonly #me: Identity;
  readonly #key: string;
  readonly #shelf: Shelf<Writing>;
  #uploads = Promise.resolve();

  constructor(me: Identity, key: string, start = blank) {
    super();
    this.#me = me;
    this.#key = key;
    this.#shelf = new Shelf(me.pubkey, "draft");
    this.writing = this.#shelf.get(key) ?? start;
  }

  /** Whether there is nothing to send. */
  get empty(): boolean {
    return this.writing.text.trim() === "" && this.writing.attachments.length === 0;
  }

  /** Changes part of it. */
  write(change: Partial<Writing>): void {
    this.writing = { ...this.writing, ...change };
    this.report("");
    if (this.empty) this.#shelf.remove(this.#key);
    else this.#shelf.put(this.#key, this.writing);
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

  /** Uploads files and attaches them, one at a time, since the relay limits uploads at once. */
  attach(files: File[]): void {
    this.uploading = [...this.uploading, ...files];
    this.report("");
    for (const file of files) this.#uploads = this.#uploads.then(() => this.#attach(file));
  }

  async #attach(file: File): Promise<void> {
    let problem = "";
    try {
      const attachment = await upload(this.#me, file);
      const others = this.writing.attachments.filter(({ x }) => x !== attachment.x);
      problem = this.problem;
      this.write({ attachments: [...others, attachment] });
    } catch (error) {
      problem = `${file.name} wasn’t attached. ${explain(error)}`;
    }
    this.uploading = this.uploading.filter((other) => other !== file);
    this.report(problem);
  }
}
