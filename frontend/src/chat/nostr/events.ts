import type { NostrEvent } from "nostr-tools/core";

export type { NostrEvent };

/** An event before it has a time, an author and a signature. */
export type Template = Pick<NostrEvent, "kind" | "content" | "tags">;

/** A NIP-01 filter, which may carry the extra fields of `POST /query`. */
export type Filter = Record<string, string | number | boolean | string[] | number[] | undefined>;

/** The kinds that the chat reads or writes. */
export const Kind = {
  profile: 0,
  deletion: 5,
  reaction: 7,
  message: 9,
  vanish: 62,
  report: 1984,
  archived: 8002,
  addMember: 9000,
  removeMember: 9001,
  editChannel: 9002,
  moderatorDeletion: 9005,
  createChannel: 9007,
  deleteChannel: 9008,
  join: 9021,
  leave: 9022,
  removeFromRoster: 9031,
  changeRole: 9032,
  ban: 9040,
  unban: 9041,
  timeout: 9042,
  endTimeout: 9043,
  resolveReport: 9044,
  roster: 13534,
  presence: 20001,
  typing: 20002,
  socketAuth: 22242,
  mediaAuth: 24242,
  httpAuth: 27235,
  appData: 30078,
  channel: 39000,
  channelMembers: 39002,
  threadSummary: 39005,
  windowBounds: 39006,
  richMessage: 40002,
  edit: 40003,
  pin: 40004,
  diff: 40008,
  notice: 40099,
  openDM: 41010,
  addedToChannel: 44100,
  removedFromChannel: 44101,
  forumPost: 45001,
  forumComment: 45003,
} as const;

/** The kinds in which somebody says something. */
export const messageKinds: number[] = [
  Kind.message,
  Kind.richMessage,
  Kind.diff,
  Kind.forumPost,
  Kind.forumComment,
];

/** The kinds that take a row of a timeline. */
export const rowKinds: number[] = [...messageKinds, Kind.notice];

/** The kinds that remove the event which they name. */
export const deletionKinds: number[] = [Kind.deletion, Kind.moderatorDeletion];

/** The value of the first tag of that name. */
export function tagValue(event: Template, name: string): string | undefined {
  return event.tags.find((tag) => tag[0] === name)?.[1];
}

/** The values of all tags of that name. */
export function tagValues(event: Template, name: string): string[] {
  return event.tags.flatMap(([key, value]) => (key === name && value ? [value] : []));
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
