import { type NostrEvent, tagValue } from "../nostr/events";
import { Kind } from "../nostr/kinds";
import { Observable } from "./observable";

/** A channel or direct message that this key can read. */
export interface Channel {
  id: string;
  name: string;
  /** Its topic, else its description. */
  about: string;
  topic: string;
  description: string;
  /** `stream`, `forum`, `dm` or `workflow`. */
  type: string;
  open: boolean;
  archived: boolean;
  /** Each member's role. */
  members: Map<string, string>;
  joined: boolean;
}

/** The channels, from the relay's NIP-29 metadata and member lists. */
export class Channels extends Observable {
  readonly #me: string;
  readonly #latest = new Map<string, NostrEvent>();
  readonly #channels = new Map<string, Channel>();

  constructor(me: string) {
    super();
    this.#me = me;
  }

  /** The channel with that id. */
  get(id: string | undefined): Channel | undefined {
    return this.#channels.get(id ?? "");
  }

  /** All channels, by name. */
  all(): Channel[] {
    return [...this.#channels.values()].sort((a, b) => a.name.localeCompare(b.name));
  }

  /** The channels that this key is in and that are not archived. */
  joined(): Channel[] {
    return this.all().filter((channel) => channel.joined && !channel.archived);
  }

  /** The open channel called `general`. Names can repeat, so the largest counts. */
  general(): Channel | undefined {
    return this.all()
      .filter(({ name, open, archived }) => name.toLowerCase() === "general" && open && !archived)
      .sort((a, b) => b.members.size - a.members.size)[0];
  }

  /** Takes a channel's metadata or member list, unless a later one is known. */
  add(event: NostrEvent): void {
    const id = tagValue(event, "d") ?? "";
    const known = this.#latest.get(`${event.kind}/${id}`);
    if (known && known.created_at > event.created_at) return;
    this.#latest.set(`${event.kind}/${id}`, event);
    const metadata = this.#latest.get(`${Kind.channel}/${id}`);
    const members = this.#latest.get(`${Kind.channelMembers}/${id}`);
    if (!metadata || !members) return;
    this.#channels.set(id, this.#read(id, metadata, members));
    this.changed();
  }

  /** Forgets the channels that are not listed: they were deleted or closed to this key. */
  keep(ids: string[]): void {
    for (const id of this.#channels.keys()) if (!ids.includes(id)) this.#channels.delete(id);
    this.changed();
  }

  #read(id: string, metadata: NostrEvent, list: NostrEvent): Channel {
    const people = list.tags.filter(([name]) => name === "p");
    const members = new Map(people.map(([, pubkey = "", , role = "member"]) => [pubkey, role]));
    const topic = tagValue(metadata, "topic") ?? "";
    const description = tagValue(metadata, "about") ?? "";
    return {
      id,
      name: tagValue(metadata, "name") ?? "",
      about: topic || description,
      topic,
      description,
      type: tagValue(metadata, "t") ?? "stream",
      open: !metadata.tags.some(([name]) => name === "private"),
      archived: tagValue(metadata, "archived") === "true",
      members,
      joined: members.has(this.#me),
    };
  }
}
