import type { NostrEvent } from "nostr-tools/core";

export type { NostrEvent };

/** An event before it has a time, an author and a signature. */
export type Template = Pick<NostrEvent, "kind" | "content" | "tags">;

/** A NIP-01 filter, which may carry the extra fields of `POST /query`. */
export type Filter = Record<string, string | number | boolean | string[] | number[] | undefined>;

/** The value of the first tag of that name. */
export function tagValue(event: Template, name: string): string | undefined {
  return event.tags.find((tag) => tag[0] === name)?.[1];
}

/** The values of all tags of that name. */
export function tagValues(event: Template, name: string): string[] {
  return event.tags.flatMap(([key, value]) => (key === name && value ? [value] : []));
}

/** The id of the channel that an event is in, or "". */
export function channelOf(event: Template): string {
  return tagValue(event, "h") ?? "";
}

/** The id of the event that a deletion, an edit or a pin is about, or "". */
export function targetOf(event: Template): string {
  return tagValue(event, "e") ?? "";
}

/** Orders events, the oldest first. */
export function byTime(a: NostrEvent, b: NostrEvent): number {
  return a.created_at - b.created_at;
}

/** Whether a text has the form of a key or an event's id. A tag can hold anything. */
export function isHex32(text: string): boolean {
  return /^[0-9a-f]{64}$/.test(text);
}

/** The root of the thread that an event replies in. Only a `reply` marker makes a reply. */
export function threadOf(event: Template): string | undefined {
  const marked = (marker: string): string | undefined =>
    event.tags.findLast((tag) => tag[0] === "e" && tag[3] === marker)?.[1];
  const parent = marked("reply");
  return parent && (marked("root") ?? parent);
}

/** Whether an event belongs in its channel's timeline, and not only in a thread. */
export function isTopLevel(event: Template): boolean {
  return !threadOf(event) || tagValue(event, "broadcast") === "1";
}

/** Whom an event speaks for: its signer, unless the relay signed it on somebody's behalf. */
export function authorOf(event: NostrEvent, relay: string): string {
  if (event.pubkey !== relay || tagValue(event, "moderation_source")) return event.pubkey;
  return tagValue(event, "actor") ?? tagValue(event, "p") ?? relay;
}

/** The name of the workflow that posted an event, if one did. The relay takes the tag from nobody else. */
export function workflowOf(event: NostrEvent): string | undefined {
  return tagValue(event, "workflow-name");
}

/** Whether a message was imported from Slack, where it has had its readers. */
export function isImported(event: Template): boolean {
  return event.tags.some(([name, , from]) => name === "proxy" && from === "slack");
}

/** The fields of a JSON object; none if the text holds something else. */
export function fieldsOf(json: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(json) };
  } catch {
    return {};
  }
}

/** A field that should be text, trimmed; empty if it is something else. */
export function text(field: unknown): string {
  return typeof field === "string" ? field.trim() : "";
}
