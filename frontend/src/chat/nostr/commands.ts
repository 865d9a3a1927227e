/** The events with which channels and the community are run. */

import { now } from "./clock";
import { channelOf, type NostrEvent, type Template } from "./events";
import { relayUrl } from "./http";
import { Kind } from "./kinds";
import { command, inChannel } from "./templates";

/** The fields of a channel that can be changed. */
export type ChannelField = "name" | "about" | "topic" | "visibility" | "archived";

/** What a moderator can do about a report. */
export type Decision = "delete" | "timeout" | "ban" | "dismiss";

/** A way to restrict a key: a timeout lets it read, and a ban shuts it out. */
export type Sanction = "timeout" | "ban";

/** New values for some of a channel's fields. */
export function editChannel(channel: string, fields: [ChannelField, string][]): Template {
  return inChannel(Kind.editChannel, channel, ...fields);
}

/** The end of a channel and of all that was said in it. */
export function deleteChannel(channel: string): Template {
  return inChannel(Kind.deleteChannel, channel);
}

/** Another role for a member of a channel. */
export function setChannelRole(channel: string, pubkey: string, role: string): Template {
  return inChannel(Kind.addMember, channel, ["p", pubkey], ["role", role]);
}

/** Taking somebody out of a channel. */
export function removeFromChannel(channel: string, pubkey: string): Template {
  return inChannel(Kind.removeMember, channel, ["p", pubkey]);
}

/** Pinning a message to its channel. Deleting this event unpins it. */
export function pin(channel: string, message: string): Template {
  return inChannel(Kind.pin, channel, ["e", message]);
}

/** The deletion of somebody else's message or pin. The relay says so in the channel. */
export function moderatorDeletion(target: NostrEvent): Template {
  const why = target.kind === Kind.pin ? [["reason_code", "unpinned"]] : [];
  return inChannel(Kind.moderatorDeletion, channelOf(target), ["e", target.id], ...why);
}

/** A complaint about a message, of one of NIP-56's types. */
export function report(message: NostrEvent, type: string, note: string): Template {
  const tags = [
    ["p", message.pubkey],
    ["e", message.id, type],
  ];
  return command(Kind.report, tags, note);
}

/** Closing a report. It carries nothing out: the deletion or sanction is sent first. */
export function resolveReport(reportEvent: string, decision: Decision): Template {
  return command(Kind.resolveReport, [
    ["report", reportEvent],
    ["status", decision === "dismiss" ? "dismissed" : "resolved"],
    ["action", decision],
  ]);
}

/** A sanction for that many seconds; with 0, a ban until it is lifted. */
export function impose(
  sanction: Sanction,
  pubkey: string,
  seconds: number,
  reason: string,
): Template {
  const tags = [["p", pubkey]];
  if (seconds > 0) tags.push(["expiration", `${now() + seconds}`]);
  if (reason) tags.push(["reason", reason]);
  return command(sanction === "ban" ? Kind.ban : Kind.timeout, tags);
}

/** The early end of a sanction. */
export function lift(sanction: Sanction, pubkey: string): Template {
  return command(sanction === "ban" ? Kind.unban : Kind.endTimeout, [["p", pubkey]]);
}

/** Another role for a member of the community. */
export function setCommunityRole(pubkey: string, role: string): Template {
  return command(Kind.changeRole, [
    ["p", pubkey],
    ["role", role],
  ]);
}

/** Taking somebody out of the community. */
export function removeFromCommunity(pubkey: string): Template {
  return command(Kind.removeFromRoster, [["p", pubkey]]);
}

/** The request that this relay erase all of one's data. */
export function vanish(): Template {
  return command(Kind.vanish, [["relay", relayUrl()]]);
}
