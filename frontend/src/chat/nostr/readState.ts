/** Buzz's NIP-RS: each device of a person keeps one encrypted event that says how far it has read. */
import { selfCipher } from "./cipher";
import { type Filter, fieldsOf, type NostrEvent, type Template, tagValue } from "./events";
import type { Identity } from "./identity";
import { Kind } from "./kinds";

/** What one device has read. */
export interface ReadState {
  device: string;
  /** Under a channel's id, `thread:ID` or `msg:ID`, the last second that has been read. */
  contexts: [string, number][];
}

const topic = "read-state";

/** The filter for the read states of all of a key's devices. */
export function readStateFilter(pubkey: string): Filter {
  return { kinds: [Kind.appData], authors: [pubkey], "#t": [topic] };
}

/** The event that replaces the last in that slot, which is 32 hex digits. */
export async function sealReadState(
  me: Identity,
  slot: string,
  state: ReadState,
): Promise<Template> {
  const contexts = Object.fromEntries(state.contexts);
  const plain = JSON.stringify({ v: 1, client_id: state.device, contexts });

  const cipher = await selfCipher(me);
  const content = await cipher.encrypt(plain);

  const tags = [
    ["d", `${topic}:${slot}`],
    ["t", topic],
  ];
  return { kind: Kind.appData, content, tags };
}

/** What an event says, without its malformed entries; undefined if it is no read state. */
export async function openReadState(
  me: Identity,
  event: NostrEvent,
): Promise<ReadState | undefined> {
  if (event.pubkey !== me.pubkey || !tagValue(event, "d")?.startsWith(`${topic}:`))
    return undefined;

  const { v, client_id, contexts } = fieldsOf(await unseal(me, event.content).catch(() => ""));
  if (v !== 1 || typeof client_id !== "string" || typeof contexts !== "object") return undefined;

  const entries = Object.entries(contexts ?? {});
  return { device: client_id, contexts: entries.filter(hasTime) };
}

async function unseal(me: Identity, content: string): Promise<string> {
  const cipher = await selfCipher(me);
  return cipher.decrypt(content);
}

function hasTime(entry: [string, unknown]): entry is [string, number] {
  const [, time] = entry;
  return typeof time === "number" && Number.isInteger(time) && time >= 0 && time < 2 ** 32;
}
