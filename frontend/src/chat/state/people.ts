import { npubEncode } from "nostr-tools/nip19";
import { fieldsOf, Kind, type NostrEvent, tagValue, tagValues, text } from "../nostr/events";
import { Observable } from "./observable";

/** A person or an agent. */
export interface Person {
  pubkey: string;
  /** Never empty: a key with no profile goes by the start of its npub. */
  name: string;
  named: boolean;
  picture: string;
  agent: boolean;
  presence: "online" | "away" | "offline";
}

/** Who is in the community, what they are called and whether they are there. */
export class People extends Observable {
  readonly #profiles = new Map<string, { event: NostrEvent; name: string; picture: string }>();
  readonly #agents = new Set<string>();
  #presence = new Map<string, string>();
  #roster?: NostrEvent;

  /** What is known of a key. */
  get(pubkey: string): Person {
    const profile = this.#profiles.get(pubkey);
    const status = this.#presence.get(pubkey) ?? "offline";
    return {
      pubkey,
      name: profile?.name || shortKey(pubkey),
      named: !!profile?.name,
      picture: profile?.picture ?? "",
      agent: this.#agents.has(pubkey),
      presence: status === "away" || status === "offline" ? status : "online",
    };
  }

  /** A key's latest kind 0. */
  profile(pubkey: string): NostrEvent | undefined {
    return this.#profiles.get(pubkey)?.event;
  }

  /**
   * The members by name, the nameless last. An open relay lists none, and an agent may be admitted through its owner,
   * so there a profile is enough.
   */
  all(): Person[] {
    const keys = this.#roster
      ? [...tagValues(this.#roster, "member"), ...this.#agents]
      : this.#profiles.keys();
    return [...new Set(keys)]
      .map((key) => this.get(key))
      .sort((a, b) => Number(b.named) - Number(a.named) || a.name.localeCompare(b.name));
  }

  /** Takes a profile, the roster, a presence update or a channel's member list. */
  add(event: NostrEvent): void {
    switch (event.kind) {
      case Kind.profile:
        this.#addProfile(event);
        break;
      case Kind.roster:
        if (event.created_at >= (this.#roster?.created_at ?? 0)) this.#roster = event;
        break;
      case Kind.presence:
        this.#presence.set(event.pubkey, statusOf(event));
        break;
      case Kind.channelMembers:
        for (const [, key = "", , role] of event.tags) if (role === "bot") this.#agents.add(key);
        break;
    }
    this.changed();
  }

  /** Takes the relay's snapshot of who is there. It announces nobody's leaving. */
  setPresence(snapshot: NostrEvent[]): void {
    this.#presence = new Map(
      snapshot.map((event) => [tagValue(event, "p") ?? "", statusOf(event)]),
    );
    this.changed();
  }

  #addProfile(event: NostrEvent): void {
    if (event.created_at < (this.profile(event.pubkey)?.created_at ?? 0)) return;
    const fields = fieldsOf(event.content);
    const name = (text(fields.display_name) || text(fields.name)).slice(0, 80);
    this.#profiles.set(event.pubkey, { event, name, picture: text(fields.picture) });
    if (tagValue(event, "auth") || fields.bot === true) this.#agents.add(event.pubkey);
  }
}

function statusOf(event: NostrEvent): string {
  return text(fieldsOf(event.content).status) || event.content;
}

function shortKey(pubkey: string): string {
  // A tag can hold anything where a key should be.
  return /^[0-9a-f]{64}$/.test(pubkey) ? `${npubEncode(pubkey).slice(0, 12)}…` : "Somebody";
}
