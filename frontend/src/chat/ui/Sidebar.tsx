import type { Icon } from "@tabler/icons-react";
import {
  IconAlertTriangle,
  IconBell,
  IconBellOff,
  IconInbox,
  IconList,
  IconPlus,
  IconSearch,
  IconSettings,
  IconShield,
  IconUsers,
} from "@tabler/icons-react";
import type { ComponentProps, ReactElement, ReactNode } from "react";
import type { DialogName } from "../dialogs/Dialogs";
import { callsFor } from "../nostr/mentions";
import { useStranded } from "../offline/NotSent";
import type { Channel } from "../state/channels";
import { isGuest, managesCommunity } from "../state/rights";
import { Avatar, ChannelIcon, CommunityIcon, PersonMark } from "./Avatar";
import { Choice, IconButton } from "./buttons";
import { useSession, useWatch } from "./hooks";
import { linkTo } from "./route";
import { nameOf, othersIn } from "./words";

interface Props {
  current?: Channel;
  onOpen(dialog: DialogName): void;
}

/** The community at a glance: one's channels, direct messages and self. */
export function Sidebar({ current, onOpen }: Props): ReactElement {
  const session = useSession();
  const { relay, channels, people, me, inbox } = session;
  const news = useWatch(inbox).news().length;
  const self = people.get(me.pubkey);
  const online = people.all().filter((person) => person.presence === "online").length;
  const links = (direct: boolean): ReactNode =>
    channels
      .joined()
      .filter((channel) => (channel.type === "dm") === direct)
      .map((channel) => (
        <ChannelLink key={channel.id} channel={channel} current={channel === current} />
      ));
  return (
    <nav className="sidebar" aria-label="Community">
      <div className="bar">
        <CommunityIcon icon={relay.icon} />
        <b className="clip">{relay.name}</b>
      </div>
      <div className="sidebar-list">
        <Entry icon={IconSearch} label="Search" onClick={() => onOpen("search")} />
        <Entry
          icon={IconInbox}
          label="Inbox"
          data-unread={news > 0 || undefined}
          onClick={() => onOpen("inbox")}
        >
          <Count unread={news} urgent />
        </Entry>
        <Entry icon={IconUsers} label="People" onClick={() => onOpen("people")}>
          <small className="end">{online} online</small>
        </Entry>
        <Entry icon={IconBell} label="Notifications" onClick={() => onOpen("notifications")} />
        {managesCommunity(session) && (
          <Entry icon={IconShield} label="Invite and moderate" onClick={() => onOpen("manage")} />
        )}
        <NotSentEntry onClick={() => onOpen("notSent")} />
        <div className="sidebar-heading">
          <h2>Channels</h2>
          <IconButton
            icon={isGuest(session) ? IconList : IconPlus}
            label={isGuest(session) ? "Browse your channels" : "Browse or create channels"}
            onClick={() => onOpen("channels")}
          />
        </div>
        {links(false)}
        <div className="sidebar-heading">
          <h2>Direct messages</h2>
          <IconButton icon={IconPlus} label="New direct message" onClick={() => onOpen("people")} />
        </div>
        {links(true)}
      </div>
      <Choice className="self" onClick={() => onOpen("account")}>
        <Avatar person={self} size={30} showPresence />
        <b className="clip">{self.name}</b>
        <PersonMark person={self} />
        <IconSettings className="end" size={18} role="img" aria-label="Your name and key" />
      </Choice>
    </nav>
  );
}

type EntryProps = { icon: Icon; label: string } & ComponentProps<"button">;

function Entry({ icon: Glyph, label, children, ...props }: EntryProps): ReactElement {
  return (
    <Choice {...props}>
      <Glyph size={18} aria-hidden /> <span className="clip">{label}</span>
      {children}
    </Choice>
  );
}

function NotSentEntry({ onClick }: { onClick(): void }): ReactNode {
  const { length } = useStranded();
  if (length === 0) return null;
  return (
    <Entry icon={IconAlertTriangle} label="Not sent" onClick={onClick}>
      <span className="count end" data-urgent>
        {length}
      </span>
    </Entry>
  );
}

function ChannelLink({ channel, current }: { channel: Channel; current: boolean }): ReactElement {
  const session = useSession();
  const muted = session.levels.of(channel.id) === "muted";
  const unread = session.unread
    .in(channel.id)
    .filter((event) => !muted || callsFor(event, session.me));
  const urgent = channel.type === "dm" || unread.some((event) => callsFor(event, session.me));
  const [person, another] = channel.type === "dm" ? othersIn(session, channel) : [];
  return (
    <a
      className="choice"
      href={linkTo({ channel: channel.id })}
      aria-current={current ? "page" : undefined}
      data-unread={unread.length > 0 || undefined}
    >
      <ChannelIcon channel={channel} />
      <span className="clip">{nameOf(session, channel)}</span>
      {person && !another && <PersonMark person={person} />}
      {muted && <IconBellOff size={15} role="img" aria-label="Muted" />}
      <Count unread={unread.length} urgent={urgent} />
    </a>
  );
}

/** How many messages are unread, if any are. */
export function Count({ unread, urgent }: { unread: number; urgent: boolean }): ReactNode {
  if (unread === 0) return null;
  return (
    <span className="count end" data-urgent={urgent || undefined}>
      {unread > 99 ? "99+" : unread}
      <span className="unseen"> unread</span>
    </span>
  );
}
