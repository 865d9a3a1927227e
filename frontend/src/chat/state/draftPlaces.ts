import type { NostrEvent } from "../nostr/events";
import { query } from "../nostr/http";
import { deletionKinds, messageKinds } from "../nostr/kinds";
import type { Draft } from "./draft";
import { Observable } from "./observable";
import type { Session } from "./session";
import { LocalStore } from "./storage";

const editPrefix = "edit/";

/** The name of the draft that edits a message. That of a reply is its thread's id. */
export function editKey(message: string): string {
  return editPrefix + message;
}

/** Where the drafts of replies and edits belong, and which of those places have been deleted. */
export class DraftPlaces extends Observable {
  readonly #session: Session;
  readonly #channels: LocalStore<string>;
  readonly #deleted = new Set<string>();

  constructor(session: Session) {
    super();
    this.#session = session;
    this.#channels = new LocalStore(session.me.pubkey, "draft-channel");
  }

  /** Remembers a draft's channel for as long as it is not empty. */
  follow(draft: Draft, key: string, channel: string): void {
    draft.watch(() => {
      const begun = !draft.empty && !this.channelOf(key);
      if (draft.empty) this.#channels.remove(key);
      else this.#channels.put(key, channel);

      if (begun) void this.#check(key);
      if (this.#deleted.has(key)) this.changed();
    });
  }

  /** The channel of a reply's or an edit's draft. */
  channelOf(key: string): string | undefined {
    return this.#channels.get(key);
  }

  /** Whether nothing is left of the thread or the message that a draft is for. */
  isDeleted(key: string): boolean {
    return this.#deleted.has(key);
  }

  /** Takes a live event of any kind. */
  add(event: NostrEvent): void {
    if (deletionKinds.includes(event.kind)) this.catchUp();
  }

  /** Asks the relay about each draft's place. */
  catchUp(): void {
    for (const key of this.#channels.names()) void this.#check(key);
  }

  async #check(key: string): Promise<void> {
    if (this.#deleted.has(key)) return;

    // A thread stays in reach while it has a reply.
    const message = { kinds: messageKinds, ids: [key.replace(editPrefix, "")] };
    const replies = key.startsWith(editPrefix)
      ? []
      : [{ kinds: messageKinds, "#e": [key], limit: 1 }];
    const left = await query(this.#session.me, message, ...replies).catch(() => undefined);
    if (left?.length !== 0) return; // After a failure, the next connection asks again.

    this.#deleted.add(key);
    this.changed();
  }
}
