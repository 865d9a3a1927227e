import { useHotkeys, useMediaQuery } from "@mantine/hooks";
import { IconChevronLeft, IconUsers, IconWifiOff, IconX } from "@tabler/icons-react";
import { type KeyboardEvent, type ReactElement, type ReactNode, useEffect, useState } from "react";
import { type DialogName, Dialogs } from "../dialogs/Dialogs";
import { Unreachable } from "../nostr/refusal";
import { useTab } from "../notify/useTab";
import type { Channel } from "../state/channels";
import { ChannelIcon } from "./Avatar";
import { Choice, IconButton } from "./buttons";
import { Conversation } from "./Conversation";
import { useSession, useWatch } from "./hooks";
import { NoChannel } from "./NoChannel";
import { PinsButton } from "./pins";
import { KeyReminder, NewAddress } from "./reminders";
import { go, home, linkTo, useRoute } from "./route";
import { Count, Sidebar } from "./Sidebar";
import { count, nameOf, titleOf } from "./words";

/** The chat: the sidebar, a channel and one of its threads. A narrow screen shows one at a time. */
export function Chat(): ReactElement {
  const session = useSession();
  const route = useRoute();
  const channels = useWatch(session.channels);
  const people = useWatch(session.people);
  const unread = useWatch(session.unread);
  const inbox = useWatch(session.inbox);
  useWatch(session.community);
  const [dialog, setDialog] = useState<DialogName | undefined>(
    people.get(session.me.pubkey).named ? undefined : "account",
  );
  const channel = channels.get(route.channel);
  const thread = channel && route.thread;
  const covered = useMediaQuery("(max-width: 1080px)") && !!thread;
  const elsewhere = channels
    .joined()
    .filter(({ id }) => id !== channel?.id && session.levels.of(id) !== "muted")
    .reduce((sum, { id }) => sum + unread.in(id).length, inbox.newsOutsideChannels().length);

  useHotkeys([["mod+K", () => setDialog("switcher")]], []);
  useEffect(() => {
    const general = channels.general();
    const first = general?.joined ? general : channels.joined()[0];
    if (!location.hash && first) location.replace(linkTo({ channel: first.id }));
  }, [channels]);
  useTab([channel && titleOf(session, channel), session.relay.name].filter(Boolean).join(" · "));

  return (
    <div className="chat" data-shows={thread ? "thread" : channel ? "channel" : "sidebar"}>
      <Offline />
      <Sidebar current={channel} onOpen={setDialog} />
      <main className="pane channel" inert={covered}>
        {channel ? (
          <>
            <ChannelBar channel={channel} elsewhere={elsewhere} onOpen={setDialog} />
            <NewAddress />
            <KeyReminder onSave={() => setDialog("account")} />
            <Conversation key={channel.id} channel={channel} covered={covered} />
          </>
        ) : (
          <NoChannel wanted={route.channel} onBrowse={() => setDialog("channels")} />
        )}
      </main>
      {channel && thread && (
        <Thread key={thread} channel={channel} thread={thread} isMain={covered} />
      )}
      {dialog && <Dialogs name={dialog} channel={channel} onOpen={setDialog} />}
    </div>
  );
}

function ChannelBar(props: {
  channel: Channel;
  elsewhere: number;
  onOpen(dialog: DialogName): void;
}): ReactElement {
  const { channel } = props;
  const session = useSession();
  return (
    <header className="bar">
      <a className="back" href={home}>
        <IconChevronLeft size={22} role="img" aria-label="All channels" />
        <Count unread={props.elsewhere} urgent />
      </a>
      <ChannelIcon channel={channel} />
      <h1 className="clip">{nameOf(session, channel)}</h1>
      <span className="about clip">{channel.about}</span>
      <PinsButton channel={channel.id} onClick={() => props.onOpen("pins")} />
      <Choice
        className="members"
        aria-label={count(channel.members.size, "member")}
        onClick={() => props.onOpen("details")}
      >
        <IconUsers size={18} aria-hidden /> {channel.members.size}
      </Choice>
    </header>
  );
}

/** A thread beside its channel or, when it covers that, the page's main part. */
function Thread(props: { channel: Channel; thread: string; isMain: boolean }): ReactElement {
  const { channel, thread, isMain } = props;
  const session = useSession();
  const Heading = isMain ? "h1" : "h2";
  const close = (): void => {
    go({ channel: channel.id });
    setTimeout(() => document.querySelector<HTMLElement>(".channel .list-viewport")?.focus(), 50);
  };
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    // React also bubbles the keys of a picker or a dialog, which lie elsewhere in the page.
    const inside = event.currentTarget.contains(event.target as Node);
    if (event.key === "Escape" && inside && !event.defaultPrevented) close();
  };
  return (
    <section
      className="pane thread"
      role={isMain ? "main" : "complementary"}
      aria-label="Thread"
      onKeyDown={onKeyDown}
    >
      <header className="bar">
        <Heading>Thread</Heading>
        <span className="about clip">{titleOf(session, channel)}</span>
        <IconButton icon={IconX} label="Close thread" onClick={close} />
      </header>
      <Conversation channel={channel} thread={thread} />
    </section>
  );
}

function Offline(): ReactNode {
  const { status, problem } = useWatch(useSession().connection);
  if (status === "online") return null;
  return (
    <p className="offline" role="status">
      <IconWifiOff size={16} aria-hidden />{" "}
      {problem || (status === "offline" && new Unreachable().message)} Reconnecting… What you write
      is kept.
    </p>
  );
}
