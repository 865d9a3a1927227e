import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import type { NostrEvent } from "../nostr/events";
import { readMessage } from "../nostr/history";
import type { Timeline } from "../state/timeline";
import { useSession, useVisible, useWatch } from "./hooks";
import { linkTo, routeTo, useRoute, useVisits } from "./route";
import type { Row } from "./rows";
import type { Scroller } from "./useScroller";

/** Where a list of messages was opened. */
export interface Opening {
  /** The message that the address names. */
  linked?: string;
  /** Whether the relay has no such message for this key. */
  missing: boolean;
  /** The first message that was unread then. */
  firstUnread?: string;
}

interface Aim {
  id?: string;
  align: "start" | "center";
}

/**
 * Opens a timeline at the message that the address names, else at its first unread message, else
 * at its end; and keeps it in sync from then on. A reader who left it at its end, and comes back
 * from another tab or from sleep, also finds it at the first unread message.
 */
export function useOpening(
  timeline: Timeline,
  rows: Row[],
  scroller: Scroller,
  unread?: NostrEvent,
): Opening {
  const { me, connection } = useSession();
  const { epoch } = useWatch(connection);
  const route = useRoute();
  const visits = useVisits();
  const linked = route.thread === timeline.place.thread ? route.message : undefined;
  const visible = useVisible();
  const [firstUnread, setFirstUnread] = useState(unread);
  const [aim, setAim] = useState<Aim>();
  const [missing, setMissing] = useState<string>();
  const attempts = useRef(0);

  const locate = async (id: string): Promise<NostrEvent | undefined> => {
    const message = timeline.find(id)?.event ?? (await readMessage(me, id));
    setMissing(message ? undefined : id);
    if (!message) return undefined;

    // A link may leave out the thread of a reply.
    const { channel, thread } = routeTo(message);
    const here = timeline.place;
    if (channel === here.channel && (thread === here.thread || id === here.thread)) return message;

    location.replace(linkTo(routeTo(message)));
    return undefined;
  };

  const open = useEffectEvent(async (): Promise<void> => {
    if (aim && !linked) return;

    const attempt = ++attempts.current;
    if (linked || firstUnread) scroller.hold();
    else scroller.toEnd();

    // Out of reach of the relay, the timeline says so itself.
    const message = linked ? await locate(linked).catch(() => undefined) : undefined;
    const row = message ?? (aim ? undefined : firstUnread);
    if (row) await timeline.moveTo(row, connection.epoch);

    if (attempt === attempts.current) setAim({ id: row?.id, align: message ? "center" : "start" });
  });

  const resume = useEffectEvent(async (): Promise<void> => {
    if (!aim || !visible || !unread || !scroller.atEnd) return;

    const attempt = ++attempts.current;
    scroller.hold();
    setFirstUnread(unread);
    await timeline.moveTo(unread, connection.epoch);

    if (attempt === attempts.current) setAim({ id: unread.id, align: "start" });
  });

  const scroll = useEffectEvent(({ id, align }: Aim): void => {
    const index = rows.findIndex((row) => row.message.event.id === id);
    if (index < 0) scroller.toEnd();
    else scroller.toRow(index, align);
  });

  useLayoutEffect(() => void open(), [linked, visits]);
  useLayoutEffect(() => void resume(), [epoch, visible]);
  useLayoutEffect(() => aim && scroll(aim), [aim]);
  useEffect(() => {
    if (aim) void timeline.sync(epoch);
  }, [timeline, aim, epoch]);

  return { linked, missing: !!linked && missing === linked, firstUnread: firstUnread?.id };
}
