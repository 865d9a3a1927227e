import { channelOf, threadOf } from "../nostr/events";
import type { Writing } from "../nostr/templates";
import type { Unsent } from "../state/outbox";
import type { Session } from "../state/session";
import { LocalStore } from "../state/storage";

/** A text that has nowhere left to go, and so no row or field that shows it. */
export interface Stranded {
  key: string;
  text: string;
  discard(): void;
}

/** The unsent messages and drafts of places that are deleted or closed to this key, and refused replies. */
export function strandedTexts(session: Session): Stranded[] {
  const { me, connection, channels, outbox, draftPlaces } = session;
  const shutOut = connection.status === "shut out";
  if (connection.status !== "online" && !shutOut) return [];

  const writable = shutOut ? [] : channels.joined().map(({ id }) => id);

  // A thread whose first message was deleted before any reply has no way into it.
  const outOfReach = (it: Unsent): boolean => !!threadOf(it) || !writable.includes(channelOf(it));
  const unsent = outbox
    .all()
    .filter((it) => (it.problem || shutOut) && outOfReach(it))
    .map((it) => ({ key: it.key, text: it.content, discard: () => outbox.discard(it) }));

  // A draft is named by its channel, by its thread or by the message that it edits.
  const store = new LocalStore<Writing>(me.pubkey, "draft");
  const drafts = store.names().flatMap((key) => {
    const channel = draftPlaces.channelOf(key) ?? key;
    const closed = shutOut || (isChannelId(channel) && !writable.includes(channel));
    const text = store.get(key)?.text.trim();
    const discard = (): void => session.draft({ channel, thread: key }).clear();
    return (closed || draftPlaces.isDeleted(key)) && text ? { key, text, discard } : [];
  });
  return [...unsent, ...drafts];
}

function isChannelId(text: string): boolean {
  return text.includes("-");
}
