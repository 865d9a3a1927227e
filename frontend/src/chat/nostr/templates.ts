import { type Attachment, attachmentLine, imetaTag } from "../media/attachment";
import type { Template } from "./events";
import { Kind } from "./kinds";
import { nonce } from "./random";

/** A channel, or a thread in it. */
export interface Place {
  channel: string;
  thread?: string;
}

/** What somebody wrote. */
export interface Writing {
  text: string;
  /** The keys to notify. */
  mentions: string[];
  attachments: Attachment[];
}

/** A message, a reply, or their twins in a forum. A reply is to its thread's root, or to `parent`. */
export function message(place: Place, writing: Writing, forum: boolean, parent?: string): Template {
  const forumKind = place.thread ? Kind.forumComment : Kind.forumPost;
  return written(forum ? forumKind : Kind.message, placeTags(place, parent), writing);
}

/** New content for a message. Its attachments replace the original's. */
export function edit(channel: string, target: string, writing: Writing): Template {
  return written(Kind.edit, [...placeTags({ channel }), ["e", target]], writing);
}

/** The deletion of one's own message or reaction. */
export function deletion(channel: string, target: string): Template {
  return inChannel(Kind.deletion, channel, ["e", target]);
}

/** A reaction to a message. A custom emoji comes with the address of its picture. */
export function reaction(target: string, emoji: string, picture?: string): Template {
  const custom = picture ? [["emoji", emoji.slice(1, -1), picture]] : [];
  return command(Kind.reaction, [["e", target], ...custom], emoji);
}

/** The sign that somebody is typing. */
export function typing(place: Place): Template {
  return command(Kind.typing, placeTags(place));
}

/** Whether somebody is at their screen. */
export function presence(status: "online" | "away"): Template {
  return command(Kind.presence, [["status", status]], status);
}

/** A new stream channel. */
export function createChannel(id: string, name: string, about: string, open: boolean): Template {
  const tags = [
    ["name", name],
    ["visibility", open ? "open" : "private"],
    ["channel_type", "stream"],
  ];
  if (about) tags.push(["about", about]);
  return inChannel(Kind.createChannel, id, ...tags);
}

/** Joining an open channel. */
export function join(channel: string): Template {
  return inChannel(Kind.join, channel);
}

/** Leaving a channel. */
export function leave(channel: string): Template {
  return inChannel(Kind.leave, channel);
}

/** Adding somebody to a channel. */
export function addMember(channel: string, pubkey: string): Template {
  return inChannel(Kind.addMember, channel, ["p", pubkey]);
}

/** Opening the direct message with those people, or finding the one that exists. */
export function openDM(pubkeys: string[]): Template {
  return command(Kind.openDM, peopleTags(pubkeys));
}

/**
 * An event with a nonce. Doing a thing, undoing it and doing it again within a second would repeat
 * an id, which the relay takes for a duplicate.
 */
export function command(kind: number, tags: string[][], content = ""): Template {
  return { kind, content, tags: [...tags, ["nonce", nonce()]] };
}

/** A command in a channel. */
export function inChannel(kind: number, channel: string, ...tags: string[][]): Template {
  return command(kind, [["h", channel], ...tags]);
}

function written(kind: number, tags: string[][], writing: Writing): Template {
  const { text, mentions, attachments } = writing;
  return {
    kind,
    content: [text, ...attachments.map(attachmentLine)].filter(Boolean).join("\n"),
    tags: [...tags, ...peopleTags(mentions), ...attachments.map(imetaTag)],
  };
}

function placeTags({ channel, thread }: Place, parent = thread): string[][] {
  const tags = [["h", channel]];
  if (thread && parent !== thread) tags.push(["e", thread, "", "root"]);
  if (parent) tags.push(["e", parent, "", "reply"]);
  return tags;
}

function peopleTags(pubkeys: string[]): string[][] {
  return [...new Set(pubkeys)].map((pubkey) => ["p", pubkey]);
}
