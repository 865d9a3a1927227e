/** Says an audit entry in plain words. The entry is hashed as it was written, and stays so. */
import { capital, count, shortNpub } from "../ui/format";

/** An entry of the audit log. */
export interface Entry {
  seq: number;
  time: number;
  action: string;
  actor: string;
  actor_name: string;
  object: string;
  object_name: string;
  detail: string;
}

/** What happened, to what, and the particulars. */
export interface Words {
  title: string;
  object: string;
  detail: string;
}

/** Today's names of members and channels, by key or id. */
type Names = ReadonlyMap<string, string>;

/** The titles of actions whose own name would not do. */
const titles: Record<string, string> = {
  approval_granted: "Workflow run approved",
  approval_denied: "Workflow run denied",
  event_deleted: "Message deleted",
  events_exported: "History exported",
  events_imported: "History imported",
  limits_kept: "Ban or limit kept after a restore",
  policy_changed: "Join policy changed",
  repository_bound: "Repository placed",
  ttl_changed: "Lifetime changed",
  webhook_rotated: "Webhook secret rotated",
  went_back: "Restored from a snapshot or backup",
};

/** What this computer asks for when it signs an event of each kind. */
const requests: Record<string, string> = {
  "kind 9000": "to put someone in a channel",
  "kind 9001": "to take someone out of a channel",
  "kind 9002": "to change a channel",
  "kind 9007": "to create a channel",
  "kind 30617": "to create a repository",
  "kind 30620": "to save a webhook or workflow",
};

/** Details that are a flag or a value, by action and detail. */
const phrases: Record<string, string> = {
  "agent_added null": "may read and write",
  "scopes_changed null": "no longer limited",
  "allowlist_changed listed: true": "put on the list",
  "allowlist_changed listed: false": "taken off the list",
  "policy_changed active: true": "people must accept it to join",
  "policy_changed active: false": "there is nothing to accept",
  "setting_changed to true": "turned on",
  "setting_changed to false": "turned off",
  "sharing_changed to true": "shared on this network",
  "sharing_changed to false": "no longer shared on this network",
};

/** Actions whose object is only an id, and whose detail is the name that it had. */
const namedInDetail = /^(invite_|workflow_|webhook_|channel_deleted)/;

/** Actions whose detail, when it is JSON, is a list of scopes or a channel's system message. */
const scoped = /^(agent_added|scopes_changed)$/;
const announced =
  /^(member_(joined|left|removed)|message_deleted|(topic|purpose|visibility|ttl)_changed)$/;

/** Actions whose detail holds keys or ids, and nothing that anyone typed. */
const mentioning = /^(repository_|member_rejoined|relay_key_|host_key_|file_deleted)/;

const id = /\b([0-9a-f]{64}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})\b/g;
const wholeId = new RegExp(`^${id.source}$`);

/** An entry in plain words. An action that it does not know reads as its name. */
export function describe(entry: Entry, names: Names): Words {
  const { action, object, object_name, detail } = entry;
  if (action === "event_created")
    return { title: "Request made", object: "", detail: requests[detail] ?? "" };
  const title = titles[action] ?? capital(action.replaceAll("_", " "));
  if (namedInDetail.test(action)) return { title, object: detail, detail: "" };
  // An id with no name is left to the row's tooltip.
  const subject = names.get(object) ?? (object_name || object.replace(wholeId, ""));
  return { title, object: subject, detail: particulars(entry, names) };
}

function short(whole: string): string {
  return `${whole.slice(0, 8)}…`;
}

function particulars({ action, detail }: Entry, names: Names): string {
  const name = (key: string): string =>
    names.get(key) ?? (key.length === 64 ? shortNpub(key) : short(key));
  const phrase = phrases[`${action} ${detail}`];
  if (phrase) return phrase;
  if (scoped.test(action) && detail.startsWith("["))
    return `limited to ${(JSON.parse(detail) as string[]).join(", ") || "nothing"}`;
  if (announced.test(action) && detail.startsWith("{")) return said(JSON.parse(detail), name);
  if (action.startsWith("approval_") || action === "event_deleted")
    return detail.replace(id, short);
  if (action === "community_changed")
    return detail.replace(/, preferred ""$/, "").replace(/, addresses \[\]$/, "");
  return mentioning.test(action) ? detail.replace(id, name) : detail.replace(/, reason ""$/, "");
}

interface SystemMessage {
  target?: string;
  topic?: string;
  purpose?: string;
  visibility?: string;
  public_reason?: string;
  ttl_seconds?: number | null;
}

function said(fields: SystemMessage, name: (key: string) => string): string {
  const { target, topic, purpose, visibility, public_reason, ttl_seconds } = fields;
  if (target) return name(target);
  if (ttl_seconds === null) return "it is kept for good";
  if (ttl_seconds) return `archived after ${count(ttl_seconds, "second")} of silence`;
  const value = topic ?? purpose ?? visibility;
  return value === undefined ? (public_reason ?? "") : `to “${value}”`;
}
