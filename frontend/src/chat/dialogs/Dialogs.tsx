import { Modal } from "@mantine/core";
import { useMediaQuery } from "@mantine/hooks";
import { type ReactElement, useEffect, useState } from "react";
import type { Place } from "../nostr/templates";
import { NotSent } from "../offline/NotSent";
import type { Channel } from "../state/channels";
import { useSession } from "../ui/hooks";
import { go } from "../ui/route";
import { titleOf } from "../ui/words";
import { Account } from "./Account";
import { BrowseChannels, CreateChannel } from "./Channels";
import { Details } from "./Details";
import { Inbox } from "./Inbox";
import { Notifications } from "./Notifications";
import { People } from "./People";
import { Search } from "./Search";

/** The dialogs of the chat. */
export type DialogName =
  | "search"
  | "inbox"
  | "people"
  | "channels"
  | "create"
  | "details"
  | "account"
  | "notifications"
  | "notSent";

interface Props {
  name: DialogName;
  channel?: Channel;
  /** Changes to another dialog, or closes this one. */
  onOpen(name?: DialogName): void;
}

/** The dialog that is open. It fills a narrow screen. */
export function Dialogs({ name, channel, onOpen }: Props): ReactElement {
  const session = useSession();
  const narrow = useMediaQuery("(max-width: 720px)", false, { getInitialValueInEffect: false });
  const [opener] = useState(document.activeElement as HTMLElement | null);
  useEffect(() => () => opener?.focus(), [opener]);
  // Several dialogs list channels, which can make do with those that are known.
  useEffect(() => void session.findNewChannels().catch(() => {}), [session]);
  const show = (place: Place): void => {
    onOpen();
    go(place);
  };
  const [title, body] = {
    search: ["Search", <Search key={name} onShow={show} />],
    inbox: ["Inbox", <Inbox key={name} onShow={show} />],
    people: ["People", <People key={name} onShow={show} />],
    channels: [
      "Channels",
      <BrowseChannels key={name} onShow={show} onCreate={() => onOpen("create")} />,
    ],
    create: ["New channel", <CreateChannel key={name} onShow={show} />],
    details: channel
      ? [
          titleOf(session, channel),
          <Details key={name} channel={channel} onLeft={() => onOpen()} />,
        ]
      : [],
    account: ["Your name and key", <Account key={name} />],
    notifications: ["Notifications", <Notifications key={name} current={channel} />],
    notSent: ["Not sent", <NotSent key={name} empty="Nothing is left." />],
  }[name];
  return (
    <Modal
      key={name}
      opened={!!body}
      onClose={() => onOpen()}
      title={title}
      size={name === "search" || name === "inbox" ? "lg" : "md"}
      radius={narrow ? 0 : "lg"}
      fullScreen={narrow}
      returnFocus={false}
      closeButtonProps={{ "aria-label": "Close" }}
      classNames={{ title: "dialog-title clip", body: "form" }}
    >
      {body}
    </Modal>
  );
}
