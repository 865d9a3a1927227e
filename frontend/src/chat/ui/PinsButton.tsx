import { IconPin } from "@tabler/icons-react";
import { type ReactNode, useEffect } from "react";
import { useSession, useWatch } from "./hooks";
import { count } from "./words";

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
    <button
      type="button"
      className="choice members"
      aria-label={count(length, "pinned message")}
      onClick={onClick}
    >
      <IconPin size={18} aria-hidden /> {length}
    </button>
  );
}
