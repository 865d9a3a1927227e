import { authorOf, fieldsOf, type NostrEvent, text, workflowOf } from "../nostr/events";
import type { Channel } from "../state/channels";
import type { People, Person } from "../state/people";
import type { Session } from "../state/session";
import { fold } from "./fold";

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: "full" });
const list = new Intl.ListFormat("en");

/** The time of day of a Unix time. */
export function timeOf(unix: number): string {
  return clock.format(unix * 1000);
}

/** Whether two Unix times fall on one day here. */
export function sameDay(a: number, b: number): boolean {
  return new Date(a * 1000).toDateString() === new Date(b * 1000).toDateString();
}

/** The day of a Unix time, as people say it. */
export function dayOf(unix: number): string {
  const today = Date.now() / 1000;
  if (sameDay(unix, today)) return "Today";
  return sameDay(unix, today - 86_400) ? "Yesterday" : calendar.format(unix * 1000);
}

/** A number with its noun. */
export function count(n: number, one: string, many = `${one}s`): string {
  return `${n} ${n === 1 ? one : many}`;
}

/** The names of those keys, as in a sentence. */
export function namesOf(people: People, pubkeys: string[]): string {
  return list.format(pubkeys.map((pubkey) => people.get(pubkey).name));
}

/** Whom a message is shown under: a workflow, a person or, for the relay, the community. */
export function speakerOf({ people, relay }: Session, event: NostrEvent): Person {
  const author = authorOf(event, relay.self);
  const heir = people.get(people.heirOf(author));
  const person = heir.named ? heir : people.get(author);
  const workflow = workflowOf(event);
  if (workflow) return { ...person, name: workflow, picture: "" };
  return event.pubkey === relay.self && !person.named ? { ...person, name: relay.name } : person;
}

/** The members of a channel other than oneself. */
export function othersIn({ me, people }: Session, channel: Channel): Person[] {
  return [...channel.members.keys()]
    .filter((key) => key !== me.pubkey)
    .map((key) => people.get(key));
}

/** A channel's name, or who a direct message is with. */
export function nameOf(session: Session, channel: Channel): string {
  if (channel.type !== "dm") return channel.name;
  return (
    othersIn(session, channel)
      .map(({ name }) => name)
      .join(", ") || "Only you"
  );
}

/** That name where no icon says what it is. */
export function titleOf(session: Session, channel: Channel): string {
  return (channel.type === "dm" ? "" : "#") + nameOf(session, channel);
}

/** Whether a name fits what was typed to narrow a list. */
export function fits(name: string, typed: string): boolean {
  return fold(name).includes(fold(typed.trim().replace(/^[#@]/, "")));
}

/** What a notice of the relay says; empty for those that are not worth a line. */
export function noticeText(people: People, event: NostrEvent): string {
  const fields = fieldsOf(event.content);
  // The operator acts through the host key, which has no name.
  const doer = people.get(text(fields.actor));
  const actor = doer.named ? doer.name : "Somebody";
  const target = people.get(text(fields.target)).name;
  const sentences: Record<string, string> = {
    member_joined:
      fields.actor === fields.target
        ? `${target} joined`
        : doer.named
          ? `${actor} added ${target}`
          : `${target} was added`,
    member_left: `${actor} left`,
    member_removed: `${actor} removed ${target}`,
    message_deleted: `${actor} removed a ${fields.reason_code === "unpinned" ? "pin" : "message"}`,
    topic_changed: text(fields.topic)
      ? `${actor} set the topic: ${text(fields.topic)}`
      : `${actor} cleared the topic`,
    purpose_changed: `${actor} set the purpose: ${text(fields.purpose)}`,
    visibility_changed: `${actor} made the channel ${text(fields.visibility)}`,
    channel_archived: `${actor} archived the channel`,
    channel_unarchived: `${actor} reopened the channel`,
    channel_auto_archived: "The channel was archived after a quiet spell",
  };
  return sentences[text(fields.type)] ?? "";
}
