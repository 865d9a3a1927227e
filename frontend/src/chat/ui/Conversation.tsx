import { Button } from "@mantine/core";
import { IconEye } from "@tabler/icons-react";
import { type DragEvent, type ReactElement, useCallback, useMemo, useRef, useState } from "react";
import { messageKinds } from "../nostr/kinds";
import type { Miss } from "../nostr/mentions";
import { join, type Place, typing } from "../nostr/templates";
import { send } from "../state/actions";
import type { Channel } from "../state/channels";
import { typingInterval } from "../state/typing";
import { Composer } from "./Composer";
import { Problem } from "./Form";
import { useAction, useSession, useWatch } from "./hooks";
import { Misses, Outsiders } from "./MentionNotes";
import { MessageList } from "./MessageList";
import type { Calls } from "./MessageRow";
import { plainText } from "./parse";
import { type Row, rowsOf } from "./rows";
import { useMarkRead } from "./useMarkRead";
import { useOpening } from "./useOpening";
import { useScroller } from "./useScroller";
import { namesOf, speakerOf, titleOf } from "./words";

interface Props {
  channel: Channel;
  thread?: string;
  /** Whether a thread hides it, so that what arrives stays unread. */
  covered?: boolean;
}

/** The messages of a channel or thread, and the field to add one. */
export function Conversation({ channel, thread, covered }: Props): ReactElement {
  const session = useSession();
  const place = useMemo(() => ({ channel: channel.id, thread }), [channel.id, thread]);
  const timeline = useWatch(useMemo(() => session.timeline(place), [session, place]));
  const scroller = useScroller(timeline);
  const [editing, setEditing] = useState<string>();
  const [mentioned, setMentioned] = useState<string[]>([]);
  const [misses, setMisses] = useState<Miss[]>([]);
  const root = useRef<HTMLDivElement>(null);
  const draft = session.draft(place);
  const { readOnly } = useWatch(session.writeAccess);
  useWatch(session.outbox);
  const typingSignal = useTypingSignal(place);

  const rows = rowsOf(session, timeline);
  const unread = thread ? session.inbox.unreadIn(thread) : session.unread.in(channel.id);
  const opening = useOpening(timeline, rows, scroller, unread[0]);
  useMarkRead(timeline, rows, scroller, covered);
  const onEdit = useCallback((id?: string, calls?: Calls): void => {
    setEditing(id);
    if (calls) {
      setMentioned(calls.mentioned);
      setMisses(calls.misses);
    }
    if (!id) root.current?.querySelector<HTMLElement>(":scope > .composer textarea")?.focus();
  }, []);
  const isMine = ({ message, unsent }: Row): boolean =>
    !unsent &&
    message.event.pubkey === session.me.pubkey &&
    messageKinds.includes(message.event.kind);
  const onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") draft.attach([...event.dataTransfer.files]);
  };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: dropping a file is a shortcut for the attach button
    <div ref={root} className="conversation" onDragOver={onDrag} onDrop={onDrag}>
      <MessageList
        channel={channel}
        timeline={timeline}
        rows={rows}
        scroller={scroller}
        opening={opening}
        editing={editing}
        onEdit={onEdit}
      />
      <Outsiders channel={channel} mentioned={mentioned} onDismiss={() => setMentioned([])} />
      <Misses misses={misses} onDismiss={() => setMisses([])} />
      <Activity place={place} latest={timeline.current ? rows.at(-1) : undefined} />
      {!channel.joined || channel.archived ? (
        <Outside channel={channel} />
      ) : readOnly ? (
        <ReadOnly why={readOnly} draft={draft.writing.text} />
      ) : (
        <Composer
          channel={channel}
          draft={draft}
          label={thread ? "Reply" : `Message ${titleOf(session, channel)}`}
          onSubmit={(writing, missed) => {
            send(session, channel, thread, writing);
            typingSignal.end();
            setMentioned(writing.mentions);
            setMisses(missed);
            scroller.toEnd();
          }}
          onType={typingSignal.announce}
          onEditLast={() => onEdit(rows.findLast(isMine)?.message.event.id)}
        />
      )}
    </div>
  );
}

interface TypingSignal {
  announce(): void;
  /** Others take a message as the end of typing, so the next keystroke is announced at once. */
  end(): void;
}

function useTypingSignal(place: Place): TypingSignal {
  const { connection, writeAccess } = useSession();
  const last = useRef(0);
  return {
    announce(): void {
      if (Date.now() - last.current < typingInterval) return;
      last.current = Date.now();
      void writeAccess.learn(connection.publish(typing(place)));
    },
    end(): void {
      last.current = 0;
    },
  };
}

// Who is typing and, for a screen reader, what was last said.
function Activity({ place, latest }: { place: Place; latest?: Row }): ReactElement {
  const session = useSession();
  const { typing, people } = session;
  const keys = useWatch(typing).in(place);
  const who = keys.length > 3 ? "Several people" : namesOf(people, keys);
  const said =
    latest && messageKinds.includes(latest.message.event.kind) ? latest.message : undefined;
  const words = useMemo(() => plainText(said?.text ?? "").slice(0, 300), [said?.text]);
  return (
    <>
      <p className="typing clip">
        {keys.length > 0 && `${who} ${keys.length > 1 ? "are" : "is"} typing…`}
      </p>
      <p className="unseen" aria-live="polite">
        {said && `${speakerOf(session, said.event).name}: ${words}`}
      </p>
    </>
  );
}

function Outside({ channel }: { channel: Channel }): ReactElement {
  const { connection } = useSession();
  const action = useAction();
  return (
    <div className="outside">
      {channel.archived ? (
        "This channel is archived."
      ) : (
        <Button
          loading={action.busy}
          onClick={() => action.run(() => connection.publish(join(channel.id)))}
        >
          Join #{channel.name}
        </Button>
      )}
      <Problem>{action.problem}</Problem>
    </div>
  );
}

/** What stands in place of the field for somebody who may only read. */
function ReadOnly({ why, draft }: { why: string; draft: string }): ReactElement {
  return (
    <div className="outside" role="status">
      <p>
        <IconEye className="in-line" size={17} aria-hidden /> {why}
      </p>
      {draft && <p className="kept-draft">Not sent, and kept as a draft: {draft}</p>}
    </div>
  );
}
