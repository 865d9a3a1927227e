import { IconHash, IconLock, IconRobot, IconUsers } from "@tabler/icons-react";
import type { CSSProperties, ReactElement, ReactNode } from "react";
import { hueOf } from "../../shared/keys";
import skep from "../../shared/skep.svg";
import { mediaPath } from "../media/attachment";
import type { Channel } from "../state/channels";
import type { Person } from "../state/people";
import { useMedia } from "./Attachments";
import { useSession } from "./hooks";
import { othersIn } from "./words";

interface Props {
  person: Person;
  size: number;
  showPresence?: boolean;
}

/** Somebody's picture, or their initial on a colour that follows from their key. */
export function Avatar({ person, size, showPresence }: Props): ReactElement {
  const uploaded = useMedia(person.picture);
  const picture = person.picture.startsWith("data:image/") ? person.picture : uploaded;
  const hue = hueOf(person.pubkey);
  const initial = /[\p{L}\p{N}]/u.exec(person.name)?.[0].toUpperCase();
  return (
    <span className="avatar" style={{ "--size": `${size}px`, "--hue": hue } as CSSProperties}>
      {picture ? (
        <img src={picture} alt="" />
      ) : (
        <span aria-hidden>{person.agent ? <IconRobot size="1.35em" /> : initial}</span>
      )}
      {showPresence && person.presence !== "offline" && (
        <span
          className="presence"
          data-status={person.presence}
          role="img"
          aria-label={person.presence}
        />
      )}
    </span>
  );
}

/** The mark beside the name of an agent or a guest. */
export function PersonMark({ person }: { person: Person }): ReactNode {
  if (person.agent) return <span className="tag">Agent</span>;
  return person.role === "guest" && <span className="tag">Guest</span>;
}

/** The community's icon. One on another site gives way to Skep's: it would be loaded unasked. */
export function CommunityIcon({ icon }: { icon?: string }): ReactElement {
  const own = icon?.startsWith("data:image/") ? icon : mediaPath(icon);
  return <img className="community-icon" src={own ?? skep} alt="" />;
}

/** What stands before a channel's name. */
export function ChannelIcon({ channel }: { channel: Channel }): ReactElement {
  const session = useSession();
  if (channel.type !== "dm") {
    return channel.open ? (
      <IconHash size={18} aria-hidden />
    ) : (
      <IconLock size={18} role="img" aria-label="Private" />
    );
  }
  const [person, another] = othersIn(session, channel);
  return person && !another ? (
    <Avatar person={person} size={20} showPresence />
  ) : (
    <IconUsers size={18} aria-hidden />
  );
}
