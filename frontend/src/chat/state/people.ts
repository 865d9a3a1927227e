import { npubEncode } from "nostr-tools/nip19";
import { fieldsOf, isHex32, type NostrEvent, tagValue, text } from "../nostr/events";
import { Kind } from "../nostr/kinds";
import { everybody } from "../nostr/mentions";
import { Observable } from "./observable";

/** A person or an agent. */
export interface Person {
  pubkey: string;
  /** Never empty: a key with no profile goes by the start of its npub. A namesake's has the end of it. */
  name: string;
  /** The name in the profile, if there is one. */
  ownName: string;
  named: boolean;
  picture: string;
  agent: boolean;
  presence: "online" | "away" | "offline";
  /** In the community: `owner`, `admin`, `member` or `guest`; empty for a key that is not on its roster. */
  role: string;
}

interface Profile {
  event: NostrEvent;
  name: string;
  likeness: string;
  picture: string;
}

// In milliseconds: how long the relay holds a key to be present after its last sign.
const presenceLasts = 180_000;

/** Who is in the community, what they are called and whether they are there. */
export class People extends Observable {
  readonly #profiles = new Map<string, Profile>();
  readonly #agents = new Set<string>();
  /** Who has claimed each imported account. */
  readonly #heirs = new Map<string, string>();
  #presence = new Map<string, { status: string; heard: number }>();
  #roster?: NostrEvent;
  #roles = new Map<string, string>();
  /** The likenesses of the names that several members have. It is worked out when needed. */
  #shared?: Set<string>;

  /** What is known of a key. */
  get(pubkey: string): Person {
    const profile = this.#profiles.get(pubkey);
    const status = this.#presence.get(pubkey)?.status ?? "offline";
    return {
      pubkey,
      name: this.#nameOf(pubkey),
      ownName: profile?.name ?? "",
      named: !!profile?.name,
      picture: profile?.picture ?? "",
      agent: this.#agents.has(pubkey),
      presence: status === "away" || status === "offline" ? status : "online",
      role: this.#roles.get(pubkey) ?? "",
    };
  }

  /** The key that has claimed an imported account. Any other key is its own. */
  heirOf(pubkey: string): string {
    return this.#heirs.get(pubkey) ?? pubkey;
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
    return this.#keys()
      .map((key) => this.get(key))
      .sort((a, b) => Number(b.named) - Number(a.named) || a.name.localeCompare(b.name));
  }

  /** Takes a profile, the roster, a presence update, an account's claim or a channel's member list. */
  add(event: NostrEvent): void {
    if (event.kind !== Kind.presence) this.#shared = undefined;
    switch (event.kind) {
      case Kind.profile:
        this.#addProfile(event);
        break;
      case Kind.roster:
        this.#addRoster(event);
        break;
      case Kind.presence:
        this.#presence.set(event.pubkey, presenceIn(event));
        break;
      case Kind.archived:
        // Anyone may ask to be archived and name any key, so only the relay's own word counts.
        if (tagValue(event, "consent") !== "relay") break;
        this.#heirs.set(tagValue(event, "p") ?? "", tagValue(event, "replaced-by") ?? "");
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
      snapshot.map((event) => [tagValue(event, "p") ?? "", presenceIn(event)]),
    );
    this.changed();
  }

  /** Takes those who have given no sign for long to have left. */
  forgetSilent(): void {
    for (const [pubkey, { heard }] of this.#presence) {
      if (Date.now() - heard < presenceLasts) continue;
      this.#presence.delete(pubkey);
      this.changed();
    }
  }

  #keys(): string[] {
    const keys = this.#roster ? [...this.#roles.keys(), ...this.#agents] : this.#profiles.keys();
    return [...new Set(keys)];
  }

  #nameOf(pubkey: string): string {
    const profile = this.#profiles.get(pubkey);
    if (!profile?.name) return shortKey(pubkey);

    this.#shared ??= repeated(this.#keys().map((key) => this.#profiles.get(key)?.likeness ?? ""));
    const taken = this.#shared.has(profile.likeness) || profile.likeness === everybody.name;
    if (!taken) return profile.name;
    return `${profile.name} (…${npubEncode(pubkey).slice(-6)})`;
  }

  #addRoster(event: NostrEvent): void {
    if (event.created_at < (this.#roster?.created_at ?? 0)) return;
    const members = event.tags.filter(([name]) => name === "member");
    this.#roster = event;
    this.#roles = new Map(members.map(([, key = "", role = "member"]) => [key, role]));
  }

  #addProfile(event: NostrEvent): void {
    if (event.created_at < (this.profile(event.pubkey)?.created_at ?? 0)) return;
    const fields = fieldsOf(event.content);
    const name = (text(fields.display_name) || text(fields.name)).slice(0, 80);
    this.#profiles.set(event.pubkey, {
      event,
      name,
      likeness: likenessOf(name),
      picture: text(fields.picture),
    });
    if (tagValue(event, "auth") || fields.bot === true) this.#agents.add(event.pubkey);
  }
}

// What is left of a name without what a reader would overlook, or a namesake's mark typed into it.
function likenessOf(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s\p{Default_Ignorable_Code_Point}]/gu, "")
    .replace(/\(\.+\w+\)$/, "");
}

function repeated(values: string[]): Set<string> {
  return new Set(values.sort().filter((value, at) => value === values[at - 1]));
}

function presenceIn(event: NostrEvent): { status: string; heard: number } {
  return { status: text(fieldsOf(event.content).status) || event.content, heard: Date.now() };
}

function shortKey(pubkey: string): string {
  // A tag can hold anything where a key should be.
  return isHex32(pubkey) ? `${npubEncode(pubkey).slice(0, 12)}…` : "Somebody";
}
