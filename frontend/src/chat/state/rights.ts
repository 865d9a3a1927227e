/** What the roles allow. The relay decides; these only keep the chat from offering what it would refuse. */
import type { Channel } from "./channels";
import type { Person } from "./people";
import type { Session } from "./session";

const managers = ["owner", "admin"];

/** Whether this key is the community's owner or one of its admins. */
export function managesCommunity({ people, me }: Session): boolean {
  return managers.includes(people.get(me.pubkey).role);
}

/** Whether this key is a guest, who has only the channels that they were put in. */
export function isGuest({ people, me }: Session): boolean {
  return people.get(me.pubkey).role === "guest";
}

/** Whether this key may remove or restrict that person. */
export function outranks(session: Session, person: Person): boolean {
  const { role } = session.people.get(session.me.pubkey);
  if (role === "owner") return person.role !== "owner";
  return role === "admin" && !managers.includes(person.role);
}

/** Whether this key is a channel's owner or one of its admins. */
export function managesChannel({ me }: Session, channel: Channel): boolean {
  return channel.type !== "dm" && managers.includes(channel.members.get(me.pubkey) ?? "");
}

/** Whether this key is a channel's owner. */
export function ownsChannel({ me }: Session, channel: Channel): boolean {
  return channel.type !== "dm" && channel.members.get(me.pubkey) === "owner";
}

/** Whether this key may delete what others wrote in a channel. */
export function moderates(session: Session, channel: Channel): boolean {
  return channel.type !== "dm" && (managesChannel(session, channel) || managesCommunity(session));
}
