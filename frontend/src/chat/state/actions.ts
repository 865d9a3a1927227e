import { type Attachment, atThisOrigin } from "../media/attachment";
import { dateAfter } from "../nostr/clock";
import { moderatorDeletion } from "../nostr/commands";
import { channelOf, fieldsOf, tagValues, text } from "../nostr/events";
import { Kind } from "../nostr/kinds";
import { uuid } from "../nostr/random";
import { Refusal } from "../nostr/refusal";
import * as templates from "../nostr/templates";
import type { Arrival } from "./account";
import type { Channel } from "./channels";
import type { Message } from "./messages";
import { isGuest } from "./rights";
import type { Session } from "./session";

/** Queues a message. In a direct message it calls for everybody, which is how agents hear it. */
export function send(
  session: Session,
  channel: Channel,
  thread: string | undefined,
  writing: templates.Writing,
): void {
  const place = { channel: channel.id, thread };
  const called = [...writing.mentions, ...(channel.type === "dm" ? channel.members.keys() : [])];
  const mentions = called.filter((pubkey) => pubkey !== session.me.pubkey);
  const { messages, loaded } = session.timeline(place);

  // The relay takes no reply to a deleted message, so the thread goes on from its first reply.
  const parent = thread && loaded ? messages[0]?.event.id : undefined;
  const forum = channel.type === "forum";
  const message = templates.message(place, { ...writing, mentions }, forum, parent);
  session.outbox.send(message, messages.at(-1)?.event.created_at ?? 0);
}

/** Replaces what a message says. Only those whom it mentions for the first time are called. */
export async function edit(
  session: Session,
  message: Message,
  writing: templates.Writing,
): Promise<void> {
  const mentions = writing.mentions.filter(
    (pubkey) => !tagValues(message.event, "p").includes(pubkey),
  );
  const isFirst = message.revision === message.event;
  const at = isFirst ? undefined : await dateAfter(message.revision.created_at);
  const publish = (attachments: Attachment[]): Promise<unknown> => {
    const edited = { ...writing, mentions, attachments };
    return session.connection.publish(
      templates.edit(channelOf(message.event), message.event.id, edited),
      at,
    );
  };
  await publish(writing.attachments).catch((error) => {
    // The files may be named under an address that the relay no longer has.
    if (!(error instanceof Refusal && error.message.includes("imeta"))) throw error;
    return publish(writing.attachments.map(atThisOrigin));
  });
}

/** Deletes a message: one's own, or as a moderator somebody else's. */
export async function remove(session: Session, message: Message): Promise<void> {
  const { connection, me, people } = session;
  const { event } = message;
  await connection.publish(
    people.heirOf(event.pubkey) === me.pubkey
      ? templates.deletion(channelOf(message.event), event.id)
      : moderatorDeletion(event),
  );
}

/** Adds one's reaction to a message, or takes it back. */
export async function toggleReaction(
  session: Session,
  message: Message,
  emoji: string,
): Promise<void> {
  const reaction = message.reactions.find((it) => it.emoji === emoji);
  const mine = reaction?.events.find((event) => event.pubkey === session.me.pubkey);
  await session.connection.publish(
    mine
      ? templates.deletion(channelOf(message.event), mine.id)
      : templates.reaction(message.event.id, emoji, reaction?.picture),
  );
}

/** Sets one's name, and keeps the rest of the profile of that key: one's own, or a former one. */
export function rename(session: Session, name: string, of?: string): Promise<void> {
  return updateProfile(session, { name, display_name: name }, of);
}

/** Sets some fields of one's profile, and takes the others from the profile of that key. */
export async function updateProfile(
  session: Session,
  fields: Record<string, string | undefined>,
  of = session.me.pubkey,
): Promise<void> {
  const old = session.people.profile(of);
  const content = JSON.stringify({ ...fieldsOf(old?.content ?? "{}"), ...fields });
  const tags = of === session.me.pubkey ? (old?.tags ?? []) : [];
  const at = await dateAfter(old?.created_at ?? 0);
  const [event] = await session.connection.publish({ kind: Kind.profile, content, tags }, at);
  session.people.add(event);
}

/** Creates a channel, and returns its place. */
export async function createChannel(
  session: Session,
  name: string,
  about: string,
  open: boolean,
): Promise<templates.Place> {
  const id = uuid();
  await session.connection.publish(templates.createChannel(id, name, about, open));
  await session.followChannels();
  return { channel: id };
}

/** Opens the direct message with those people, and returns its place. */
export async function openDM(session: Session, pubkeys: string[]): Promise<templates.Place> {
  const [, reply] = await session.connection.publish(templates.openDM(pubkeys));
  await session.followChannels();
  return { channel: text(fieldsOf(reply.replace("response:", "")).channel_id) };
}

/** Gives a key that was just let in its name and, if it is in no channel, a place in `general`. */
export async function arrive(session: Session, { name, formerKey }: Arrival): Promise<void> {
  const former = formerKey ? session.people.get(formerKey) : undefined;
  const chosen = name || former?.ownName;
  if (chosen) await rename(session, chosen, formerKey);
  if (session.channels.joined().length > 0 || isGuest(session)) return;
  const general = session.channels.general();
  await session.connection.publish(
    general ? templates.join(general.id) : templates.createChannel(uuid(), "general", "", true),
  );
  await session.followChannels();
}
