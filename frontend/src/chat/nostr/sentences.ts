/** The relay's refusals in people's words. Its own are for programs, and many must stay as Buzz has them. */

const askAdmin = "Ask an admin if you need to.";

// The first that fits is used.
const sentences: [RegExp, string][] = [
  [/^invite_invalid/, "This invite no longer works. Ask whoever sent it for a new one."],
  [/^invite_expired/, "This invite has expired. Ask whoever sent it for a new one."],
  [/^invite_exhausted/, "This invite has been used up. Ask whoever sent it for a new one."],
  [/^approval_declined/, "Your request to join was declined."],
  [/^approval_queue_full/, "Too many people are waiting to join. Try again later."],
  [/^ticket_invalid/, "This link works once, for 15 minutes. Ask for a new one."],
  [/^join_policy_(required|not_accepted)/, "Please accept this community’s terms first."],
  [
    /relay.membership.required|not a relay member|was retired/,
    "You aren’t a member of this community.",
  ],
  [/no community is configured|origin may not use/, "No community can be reached at this address."],

  [/paused this key/, "Whoever runs this community has paused your writing. You can still read."],
  [/scope.*(messages|channels):read/, `You aren’t allowed to read here. ${askAdmin}`],
  [/scope.*channels:write/, `You aren’t allowed to create or change channels. ${askAdmin}`],
  [/scope.*admin:channels/, `You aren’t allowed to manage channels. ${askAdmin}`],
  [/scope.*users:write/, `You aren’t allowed to change your name or picture. ${askAdmin}`],
  [/scope.*messages:write/, "You can read here, but not write."],
  [/insufficient scope/, `You aren’t allowed to do that here. ${askAdmin}`],

  [
    /channel not found|channel is private|not a channel member/,
    "That channel is gone, or closed to you.",
  ],
  [/target is not an active member|member not found/, "They are no longer a member."],
  [/not an active member|not a member( of this DM)?$/, "You aren’t in this conversation."],
  [/channel is archived/, "This channel is archived."],
  [/channel name is required/, "Give the channel a name."],
  [/last owner/, "A channel needs an owner. Hand it over to somebody first."],
  [/host key|relay's own keys/, "That key is Skep’s own, and keeps its rights."],
  [/policy:/, "Only this agent’s owner decides which channels it is in."],
  [
    /not authorized|only (relay )?owner|must be event author|moderator access/,
    "Your role doesn’t allow that.",
  ],
  [/guests cannot exchange/, "Guests have direct messages only with those who share a channel."],
  [/recipient can no longer/, "Somebody in this conversation has left the community."],
  [/recipient has a new key/, "They have a new key. Start a new direct message under People."],
  [/at most \d+ .*participants/, "A direct message holds nine people. For more, create a channel."],

  [/(event|parent) not found/, "That message has been deleted."],
  [/reaction already exists/, "You have reacted with that already."],
  [/report is not open/, "Somebody has dealt with this report already."],
  [/imeta|blob not found/, "An attached file is no longer there. Attach it again."],
  [/too large/, "It is too large."],
  [/disallowed content type/, "That sort of file can’t be sent here."],
  [/too long|exceeds/, "That is too long."],
  [/timestamp|dated in the future/, "This device’s clock is wrong. Set it, and try again."],
  [
    /^rate-limited|rate limit|concurrency limit|slow down/,
    "That was too much at once. Wait a moment, and try again.",
  ],
  [/disk is full/, "The community’s disk is full. Tell whoever runs it."],
  [
    /^auth-required|authentication|NIP-98|Nostr auth/,
    "Your key wasn’t accepted. Reload the page, and try again.",
  ],
  [
    /internal|restarting|relay answered/,
    "Something went wrong on the host’s computer. Try again in a moment.",
  ],
];

// What only a programmer would say.
const jargon =
  /[_=#{}[\]|`]|\w:\w|\b(tags?|kinds?|events?|pubkeys?|hex|json|uuid|actor|filters?|nip|scopes?)\b|^\S*$/i;

/** The sentence for the wire text of a refusal. One that is plain already keeps its words. */
export function sentenceFor(refusal: string): string {
  const until = /timed out until (\d+)/.exec(refusal)?.[1];
  if (until) {
    const end = new Date(Number(until) * 1000);
    const when = end.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    return `You are in a timeout until ${when}. You can still read.`;
  }

  const known = sentences.find(([pattern]) => pattern.test(refusal));
  if (known) return known[1];

  const reason = refusal.replace(/^[a-z-]+: /, "").replace(/\.$/, "");
  if (jargon.test(reason)) return "That wasn’t accepted. Reload the page, and try again.";
  return `${reason.charAt(0).toUpperCase()}${reason.slice(1)}.`;
}
