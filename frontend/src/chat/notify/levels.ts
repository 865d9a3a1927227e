import { selfCipher } from "../nostr/cipher";
import { dateAfter, now } from "../nostr/clock";
import { fieldsOf, type NostrEvent, tagValue } from "../nostr/events";
import { post } from "../nostr/http";
import { Kind } from "../nostr/kinds";
import { Observable } from "../state/observable";
import type { Session } from "../state/session";
import { LocalStore } from "../state/storage";

/** Which of a channel's messages notify. */
export type Level = "all" | "mentions" | "muted";

type Flag = Exclude<Level, "mentions">;

/** By channel, whether a flag is set and since when. Of two entries the later wins. */
type Entries = Record<string, Partial<Record<Flag, boolean>> & { updatedAt: number }>;

// The first is the list of Buzz's apps. They would drop a field that they do not know, so "all"
// has a list of its own, in the same form.
const lists: Record<Flag, string> = { muted: "channel-mutes", all: "channel-notify-all" };
const flags: Flag[] = ["muted", "all"];

/** Each channel's level. It is kept in this browser and, encrypted, on the relay for other devices. */
export class Levels extends Observable {
  readonly #session: Session;
  readonly #local: LocalStore<Entries>;
  /** The relay's latest version of each list. */
  readonly #stored = new Map<Flag, NostrEvent>();
  #listening = false;
  #syncing = Promise.resolve();
  /** The levels that the relay was last given for its pushes. */
  #told = "";

  constructor(session: Session) {
    super();
    this.#session = session;
    this.#local = new LocalStore(session.me.pubkey, "levels");
    this.#local.onChange(() => this.changed());
  }

  /** A channel's level. */
  of(channel: string): Level {
    return flags.find((flag) => this.#entries(flag)[channel]?.[flag]) ?? "mentions";
  }

  /** The channels at each level but "mentions". */
  lists(): Record<Flag, string[]> {
    const ids = this.#session.channels.all().map(({ id }) => id);
    const at = (level: Level): string[] => ids.filter((id) => this.of(id) === level);
    return { all: at("all"), muted: at("muted") };
  }

  /** Changes a channel's level. Out of reach of the relay, other devices learn of it later. */
  set(channel: string, level: Level): void {
    for (const flag of flags) {
      const entries = this.#entries(flag);
      const last = entries[channel];
      if (!!last?.[flag] === (level === flag)) continue;

      const updatedAt = Math.max(now(), (last?.updatedAt ?? 0) + 1);
      this.#local.put(flag, { ...entries, [channel]: { [flag]: level === flag, updatedAt } });
    }
    this.changed();
    this.#syncSoon();
  }

  /** Listens on a new socket for the relay's lists. */
  async follow(): Promise<void> {
    const { me, connection } = this.#session;
    const filter = { kinds: [Kind.appData], authors: [me.pubkey], "#d": Object.values(lists) };
    this.#listening = false;
    await connection.socket.subscribe(filter);
    this.#listening = true;
    this.#syncSoon();
  }

  /** Takes an event of any kind. */
  add(event: NostrEvent): void {
    const flag = flags.find((it) => lists[it] === tagValue(event, "d"));
    if (event.kind !== Kind.appData || event.pubkey !== this.#session.me.pubkey || !flag) return;
    if (event.created_at < (this.#stored.get(flag)?.created_at ?? 0)) return;
    this.#stored.set(flag, event);
    this.#syncSoon();
  }

  #entries(flag: Flag): Entries {
    return this.#local.get(flag) ?? {};
  }

  // Nothing is written before the relay's lists are known, or it would replace them.
  #syncSoon(): void {
    if (!this.#listening) return;
    const steps = [...flags.map((flag) => () => this.#sync(flag)), () => this.#tellRelay()];

    // What fails is tried again at the next change or connection.
    for (const step of steps) this.#syncing = this.#syncing.then(step).catch(() => {});
  }

  async #sync(flag: Flag): Promise<void> {
    const { me, connection } = this.#session;
    const stored = this.#stored.get(flag);
    if (!stored && !this.#local.get(flag)) return;

    const cipher = await selfCipher(me);
    const theirs = stored ? entriesIn(await cipher.decrypt(stored.content)) : {};
    const newer = Object.entries(this.#entries(flag)).filter(
      ([id, entry]) => entry.updatedAt > (theirs[id]?.updatedAt ?? -1),
    );
    const channels = { ...theirs, ...Object.fromEntries(newer) };
    this.#local.put(flag, channels);
    this.changed();
    if (newer.length === 0) return;

    const content = await cipher.encrypt(JSON.stringify({ version: 1, channels }));
    const tags = ["d", "t"].map((name) => [name, lists[flag]]);
    const at = await dateAfter(stored?.created_at ?? 0);
    const [event] = await connection.publish({ kind: Kind.appData, content, tags }, at);
    this.add(event);
  }

  // The relay cannot read the lists, and pushes also to devices that are closed.
  async #tellRelay(): Promise<void> {
    if (!flags.some((flag) => this.#local.get(flag))) return;

    const levels = this.lists();
    const text = JSON.stringify(levels);
    if (text === this.#told) return;
    await post(this.#session.me, "/api/push/levels", levels);
    this.#told = text;
  }
}

function entriesIn(json: string): Entries {
  const { version, channels } = fieldsOf(json);
  if (version !== 1) throw new Error("the list is of a newer app"); // So it is left as it is.

  const entries = Object.entries({ ...(channels as Entries) });
  return Object.fromEntries(entries.filter(([, entry]) => typeof entry?.updatedAt === "number"));
}
