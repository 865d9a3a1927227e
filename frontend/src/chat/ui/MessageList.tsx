import { Loader } from "@mantine/core";
import { IconArrowDown } from "@tabler/icons-react";
import {
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
  useLayoutEffect,
  useRef,
} from "react";
import { Virtualizer } from "virtua";
import { tagValue } from "../nostr/events";
import { deletionKinds, Kind } from "../nostr/kinds";
import type { Channel } from "../state/channels";
import type { Message } from "../state/messages";
import type { Timeline } from "../state/timeline";
import { LinkButton, PlainButton } from "./buttons";
import { useSession } from "./hooks";
import { type Calls, MessageRow } from "./MessageRow";
import { linkTo } from "./route";
import { breakBefore, type Row } from "./rows";
import type { Opening } from "./useOpening";
import type { Scroller } from "./useScroller";
import { count, dayOf, nameOf, noticeText, titleOf } from "./words";

// The space above a channel's first row keeps one height, so that no page shifts the list.
const introHeight = 150;

interface Props {
  channel: Channel;
  timeline: Timeline;
  rows: Row[];
  scroller: Scroller;
  opening: Opening;
  editing?: string;
  onEdit(id?: string, calls?: Calls): void;
}

/** The rows of a channel or thread. Only those near the screen are in the page. */
export function MessageList(props: Props): ReactElement {
  const { channel, timeline, rows, scroller, opening, editing, onEdit } = props;
  const session = useSession();
  const { thread } = timeline.place;
  const first = rows[0]?.message.event.id;
  const drawnFirst = useRef(first);
  useLayoutEffect(() => {
    drawnFirst.current = first;
  });
  const edited = rows.findIndex((row) => row.message.event.id === editing);

  const draw = (row: Row, at: number): ReactElement => {
    const { event } = row.message;
    const { newDay, continues } = breakBefore(session.relay.self, row, rows[at - 1]);
    const firstReply = at === 1 && first === thread;
    const firstNew = event.id === opening.firstUnread;
    return (
      <div key={event.id} data-linked={event.id === opening.linked || undefined}>
        {firstReply && <p className="divider">{count(rows.length - 1, "reply", "replies")}</p>}
        {newDay && <p className="divider">{dayOf(event.created_at)}</p>}
        {firstNew && <p className="divider new">New</p>}
        {event.kind === Kind.notice ? (
          <p className="notice">{noticeText(session.people, event)}</p>
        ) : deletionKinds.includes(event.kind) ? (
          <RepliesLeft channel={channel} deletion={row.message} />
        ) : (
          <MessageRow
            {...row}
            channel={channel}
            continues={continues && !firstReply && !firstNew}
            inThread={!!thread}
            editing={at === edited}
            onEdit={onEdit}
          />
        )}
      </div>
    );
  };

  return (
    <div className="list">
      {opening.missing && (
        <p className="list-note" role="status">
          That message was deleted, or isn’t open to you.
        </p>
      )}
      <div
        ref={scroller.viewport}
        className="list-viewport"
        role="log"
        aria-live="off"
        aria-label={thread ? "Replies" : "Messages"}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it and walks its rows
        tabIndex={0}
        onKeyDown={walk}
      >
        <div ref={scroller.content} className="list-content" data-thread={!!thread || undefined}>
          {!(thread && timeline.complete) && (
            <div className="intro" style={thread ? undefined : { height: introHeight }}>
              <Beginning channel={channel} timeline={timeline} />
            </div>
          )}
          {thread && timeline.complete && first !== thread && (
            <p className="notice">The first message was deleted</p>
          )}
          <Virtualizer
            key={timeline.jumps}
            ref={scroller.list}
            data={rows}
            scrollRef={scroller.viewport}
            startMargin={thread ? 0 : introHeight}
            shift={first !== drawnFirst.current}
            bufferSize={600}
            onScrollEnd={scroller.onRest}
            keepMounted={edited < 0 ? undefined : [edited]}
          >
            {draw}
          </Virtualizer>
          {!timeline.current && timeline.problem && (
            <p className="notice">
              {timeline.problem}{" "}
              <LinkButton onClick={() => timeline.loadNewer()}>Try again</LinkButton>
            </p>
          )}
        </div>
      </div>
      {!scroller.atEnd && (
        <PlainButton
          className="to-end"
          size="xs"
          radius="xl"
          leftSection={<IconArrowDown size={15} />}
          onClick={scroller.toEnd}
        >
          {!thread && session.unread.in(channel.id).length > 0 ? "New messages" : "Latest"}
        </PlainButton>
      )}
    </div>
  );
}

function RepliesLeft(props: { channel: Channel; deletion: Message }): ReactElement {
  const { event, replies } = props.deletion;
  return (
    <p className="notice">
      A thread’s first message was deleted{" "}
      <a
        className="replies"
        href={linkTo({ channel: props.channel.id, thread: tagValue(event, "e") })}
      >
        {count(replies, "reply", "replies")}
      </a>
    </p>
  );
}

function Beginning({ channel, timeline }: Pick<Props, "channel" | "timeline">): ReactNode {
  const session = useSession();
  if (!timeline.loaded && session.connection.status !== "online")
    return <p>Earlier messages will show when the relay is back.</p>;
  if (timeline.problem) {
    const retry = (): void =>
      void timeline.sync(session.connection.epoch).then(() => timeline.loadOlder());
    return (
      <p>
        {timeline.problem} <LinkButton onClick={retry}>Try again</LinkButton>
      </p>
    );
  }
  if (!timeline.complete) {
    return (
      timeline.busy && <Loader size="sm" mx="auto" role="status" aria-label="Loading messages" />
    );
  }
  return (
    <>
      <b className="clip">{titleOf(session, channel)}</b>
      <p>
        {channel.type === "dm"
          ? `This is the start of your conversation with ${nameOf(session, channel)}.`
          : channel.about || "This is the start of the channel."}
      </p>
    </>
  );
}

// The up and down arrows go from message to message; Tab then reaches the tools of one.
function walk(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const list = event.currentTarget;
  const messages = [...list.querySelectorAll<HTMLElement>(".message")];
  const at = messages.indexOf(event.target as HTMLElement);
  if (!step || (at < 0 && event.target !== list)) return;
  event.preventDefault();
  const { bottom } = list.getBoundingClientRect();
  const lastOnShow = messages.findLast((message) => message.getBoundingClientRect().top < bottom);
  (at < 0 ? lastOnShow : messages[at + step])?.focus();
}
