import { type ReactNode, useEffect, useState } from "react";
import type { Place } from "../nostr/templates";
import { NotSent } from "../offline/NotSent";
import type { Channel } from "../state/channels";
import { Dialog } from "../ui/Dialog";
import { useSession } from "../ui/hooks";
import { go, home } from "../ui/route";
import { titleOf } from "../ui/words";
import { Account } from "./Account";
import { BrowseChannels, CreateChannel } from "./Channels";
import { Details } from "./Details";
import { Inbox } from "./Inbox";
import { LazyManage } from "./manage/LazyManage";
import { Notifications } from "./Notifications";
import { People } from "./People";
import { Pinned } from "./Pinned";
import { Search } from "./Search";
import { Switcher } from "./Switcher";

/** The dialogs of the chat. */
export type DialogName =
  | "switcher"
  | "search"
  | "inbox"
  | "people"
  | "channels"
  | "create"
  | "details"
  | "pins"
  | "manage"
  | "account"
  | "notifications"
  | "notSent";

interface Props {
  name: DialogName;
  channel?: Channel;
  /** Changes to another dialog, or closes this one. */
  onOpen(name?: DialogName): void;
}

/** The dialog that is open. */
export function Dialogs({ name, channel, onOpen }: Props): ReactNode {
  const session = useSession();
  const [words, setWords] = useState("");
  const show = (place?: Place): void => {
    onOpen();
    if (place) go(place);
    else location.replace(home);
  };
  const search = (typed: string): void => {
    setWords(typed);
    onOpen("search");
  };
  const [title, body] = {
    switcher: ["Go to", <Switcher key={name} onShow={show} onSearch={search} />],
    search: ["Search", <Search key={name} start={words} onShow={show} />],
    inbox: ["Inbox", <Inbox key={name} onShow={show} />],
    people: ["People", <People key={name} onShow={show} />],
    channels: [
      "Channels",
      <BrowseChannels key={name} onShow={show} onCreate={() => onOpen("create")} />,
    ],
    create: ["New channel", <CreateChannel key={name} onShow={show} />],
    details: channel
      ? [titleOf(session, channel), <Details key={name} channel={channel} onShow={show} />]
      : [],
    pins: channel ? ["Pinned", <Pinned key={name} channel={channel} onShow={show} />] : [],
    manage: ["Invite and moderate", <LazyManage key={name} />],
    account: ["Your name and key", <Account key={name} />],
    notifications: ["Notifications", <Notifications key={name} current={channel} />],
    notSent: ["Not sent", <NotSent key={name} empty="Nothing is left." />],
  }[name];

  // A channel that was deleted, or closed to this key, takes its dialog along.
  const gone = !body;
  useEffect(() => {
    if (gone) onOpen();
  }, [gone, onOpen]);
  if (gone) return null;

  const size = name === "search" || name === "inbox" ? "lg" : "md";
  return (
    <Dialog name={name} title={title} size={size} onClose={() => onOpen()}>
      {body}
    </Dialog>
  );
}
