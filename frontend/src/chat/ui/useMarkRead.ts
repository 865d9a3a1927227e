import { useEffect } from "react";
import { messageKinds } from "../nostr/kinds";
import { contextOf, messageContext } from "../state/marks";
import type { Timeline } from "../state/timeline";
import { useSession, useVisible, useWatch } from "./hooks";
import type { Row } from "./rows";
import type { Scroller } from "./useScroller";

/** Marks a timeline as read down to the last row on the screen, while somebody can see it. */
export function useMarkRead(
  timeline: Timeline,
  rows: Row[],
  scroller: Scroller,
  covered = false,
): void {
  const session = useSession();
  const { marks, me } = session;
  const unread = useWatch(session.unread);
  const inbox = useWatch(session.inbox);
  // What catching up brings has not been shown before it is done.
  const online = useWatch(session.connection).status === "online";
  const reading = useVisible() && online && !covered && timeline.loaded;

  useEffect(() => {
    const onShow = reading && scroller.rowsOnShow();
    if (!onShow) return;

    const { channel, thread } = timeline.place;
    const passed = rows
      .slice(0, onShow.last + 1)
      .map((row) => row.message.event)
      .filter(({ kind, pubkey }) => messageKinds.includes(kind) && pubkey !== me.pubkey)
      .filter(({ id }) => id !== thread);
    // Somebody who went straight to the end is done with those that were never loaded, too.
    const skipped = !thread && onShow.atEnd ? unread.in(channel) : [];
    marks.read(contextOf(timeline.place), [...skipped, ...passed]);

    // An edit is news wherever its message lies, until that very message is seen.
    for (const { message } of rows.slice(onShow.first, onShow.last + 1)) {
      const edit = inbox.mentioningEdit(message.event);
      if (edit) marks.read(messageContext(edit), [edit]);
    }
  });
}
