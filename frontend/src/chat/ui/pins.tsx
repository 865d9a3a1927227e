import { IconPin, IconPinnedOff } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useEffect } from "react";
import { moderatorDeletion, pin } from "../nostr/commands";
import type { NostrEvent } from "../nostr/events";
import { deletion } from "../nostr/templates";
import type { Channel } from "../state/channels";
import { moderates } from "../state/rights";
import { Choice, IconButton } from "./buttons";
import { type Action, useSession, useWatch } from "./hooks";
import { count, namesOf } from "./words";

interface Props {
  channel: Channel;
  event: NostrEvent;
  action: Action;
}

/** The button that pins a message, or unpins it for whoever pinned it and for moderators. */
export function PinTool({ channel, event, action }: Props): ReactNode {
  const session = useSession();
  const { connection, me, writeAccess } = session;
  const pins = useWatch(session.pins).of(event);
  const isMine = ({ pubkey }: NostrEvent): boolean => pubkey === me.pubkey;
  const removable = moderates(session, channel) ? pins : pins.filter(isMine);
  if (channel.archived || writeAccess.readOnly) return null;

  if (pins.length === 0) {
    const add = (): Promise<unknown> => connection.publish(pin(channel.id, event.id));
    return <IconButton icon={IconPin} label="Pin" onClick={() => action.run(add)} />;
  }

  const unpin = async (): Promise<void> => {
    for (const it of removable) {
      await connection.publish(isMine(it) ? deletion(channel.id, it.id) : moderatorDeletion(it));
    }
  };
  if (removable.length === 0) return null;
  return <IconButton icon={IconPinnedOff} label="Unpin" onClick={() => action.run(unpin)} />;
}

/** Who pinned a message, if anybody has. */
export function PinMark({ event }: { event: NostrEvent }): ReactNode {
  const session = useSession();
  const pins = useWatch(session.pins).of(event);
  if (pins.length === 0) return null;

  const keys = [...new Set(pins.map(({ pubkey }) => pubkey))];
  return (
    <small className="pin-mark">
      <IconPin className="in-line" size={14} aria-hidden /> Pinned by{" "}
      {namesOf(session.people, keys)}
    </small>
  );
}

/** The number of a channel's pins, which opens their list. It also keeps them read. */
export function PinsButton(props: { channel: string; onClick(): void }): ReactNode {
  const { channel, onClick } = props;
  const session = useSession();
  const pins = useWatch(session.pins);
  const { status } = useWatch(session.connection);
  useEffect(() => {
    if (status === "online") pins.refresh(channel);
  }, [pins, channel, status]);

  const { length } = pins.in(channel);
  if (length === 0) return null;
  return (
    <Choice className="members" aria-label={count(length, "pinned message")} onClick={onClick}>
      <IconPin size={18} aria-hidden /> {length}
    </Choice>
  );
}
