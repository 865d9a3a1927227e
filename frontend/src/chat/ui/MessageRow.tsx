import { Button } from "@mantine/core";
import { IconFlag, IconLink, IconMessage, IconPencil, IconTrash } from "@tabler/icons-react";
import { memo, type ReactElement, type ReactNode, useState } from "react";
import { ReportMessage } from "../dialogs/ReportMessage";
import { channelOf, threadOf, workflowOf } from "../nostr/events";
import type { Miss } from "../nostr/mentions";
import { edit, remove, toggleReaction } from "../state/actions";
import type { Channel } from "../state/channels";
import { Draft } from "../state/draft";
import { editKey } from "../state/draftPlaces";
import type { Message } from "../state/messages";
import type { Unsent } from "../state/outbox";
import { moderates } from "../state/rights";
import { Avatar, PersonMark } from "./Avatar";
import { CopyButton, IconButton, PlainButton } from "./buttons";
import { Composer } from "./Composer";
import { Problem } from "./Form";
import { useAction, useSession, useWatch } from "./hooks";
import { Markdown } from "./Markdown";
import { PinMark, PinTool } from "./pins";
import { ReactionPicker, Reactions } from "./Reactions";
import { addressOfMessage, go, linkTo } from "./route";
import { count, speakerOf, timeOf } from "./words";

/** Whom a text that was just sent calls for the first time, and its names that call nobody. */
export interface Calls {
  mentioned: string[];
  misses: Miss[];
}

interface Props {
  channel: Channel;
  message: Message;
  /** Set while the relay does not have it yet. */
  unsent?: Unsent;
  /** Whether it goes on from the row above, under the same name. */
  continues: boolean;
  inThread: boolean;
  editing: boolean;
  /** Opens the editor of a message, or closes it. One that saved tells whom it called. */
  onEdit(id?: string, calls?: Calls): void;
}

/** One message, with what can be done to it. */
export const MessageRow = memo(function MessageRow(props: Props): ReactElement {
  const { channel, message, unsent, continues, inThread, editing, onEdit } = props;
  const session = useSession();
  const { event } = message;
  useWatch(session.people);
  const author = speakerOf(session, event);
  const workflow = workflowOf(event);
  const owner = workflow && author.ownName;
  const action = useAction();
  // The tools are only made for a row that has been pointed at, which keeps scrolling cheap.
  const [touched, setTouched] = useState(false);
  const [deleting, setDeleting] = useState(false);
  const [reporting, setReporting] = useState(false);
  const writes = !useWatch(session.writeAccess).readOnly;
  const mine = session.people.heirOf(event.pubkey) === session.me.pubkey;
  const react = (emoji: string): void =>
    void action.run(() => toggleReaction(session, message, emoji));
  const time = (
    <time dateTime={new Date(event.created_at * 1000).toISOString()}>
      {timeOf(event.created_at)}
    </time>
  );
  const callsMe =
    channel.type !== "dm" &&
    event.pubkey !== session.me.pubkey &&
    message.mentions.includes(session.me.pubkey);

  return (
    <article
      className="message"
      tabIndex={-1}
      aria-label={author.name}
      data-continues={continues || undefined}
      data-calls-me={callsMe || undefined}
      data-unsent={!!unsent || undefined}
      onMouseMove={() => setTouched(true)}
      onFocus={() => setTouched(true)}
    >
      <div className="message-margin">
        {continues ? time : <Avatar person={author} size={36} />}
      </div>
      <div className="message-body">
        {!continues && (
          <header>
            <b className="clip">{author.name}</b>
            {workflow || event.pubkey === session.relay.self ? (
              <span className="tag">Automated{owner && ` by ${owner}`}</span>
            ) : (
              <PersonMark person={author} />
            )}
            {time}
          </header>
        )}
        <PinMark event={event} />
        {editing ? (
          <Editor
            channel={channel}
            message={message}
            onDone={(calls) => onEdit(undefined, calls)}
          />
        ) : (
          <Markdown message={message} />
        )}
        <Reactions message={message} onToggle={react} />
        {!inThread && <Replies message={message} />}
        {unsent && <Delivery unsent={unsent} />}
        {deleting && (
          <div className="row-note">
            Delete this message for everyone?
            <Button
              size="compact-sm"
              color="red"
              autoFocus
              onClick={() => action.run(() => remove(session, message))}
            >
              Delete
            </Button>
            <PlainButton size="compact-sm" onClick={() => setDeleting(false)}>
              Keep
            </PlainButton>
          </div>
        )}
        <Problem>{action.problem}</Problem>
      </div>
      {touched && !unsent && !editing && !deleting && !channel.archived && (
        <Tools onReact={writes ? react : undefined}>
          {!inThread && (
            <IconButton
              icon={IconMessage}
              label="Reply in thread"
              onClick={() => go({ channel: channel.id, thread: threadOf(event) ?? event.id })}
            />
          )}
          <CopyButton icon={IconLink} label="Copy link" text={addressOfMessage(event)} />
          <PinTool channel={channel} event={event} action={action} />
          {writes && event.pubkey === session.me.pubkey && (
            <IconButton icon={IconPencil} label="Edit" onClick={() => onEdit(event.id)} />
          )}
          {!mine && (
            <IconButton icon={IconFlag} label="Report" onClick={() => setReporting(true)} />
          )}
          {writes && (mine || moderates(session, channel)) && (
            <IconButton icon={IconTrash} label="Delete" onClick={() => setDeleting(true)} />
          )}
        </Tools>
      )}
      {reporting && <ReportMessage event={event} onClose={() => setReporting(false)} />}
    </article>
  );
});

function Tools(props: { onReact?(emoji: string): void; children: ReactNode }): ReactElement {
  const [picking, setPicking] = useState(false);
  return (
    <div className="tools" data-open={picking || undefined}>
      {props.onReact && (
        <ReactionPicker opened={picking} onChange={setPicking} onPick={props.onReact} />
      )}
      {props.children}
    </div>
  );
}

function Editor(props: {
  channel: Channel;
  message: Message;
  onDone(calls?: Calls): void;
}): ReactElement {
  const { channel, message, onDone } = props;
  const session = useSession();
  const [draft] = useState(() => {
    const { text, mentions, attachments } = message;
    const key = editKey(message.event.id);
    const begun = new Draft(session.me, key, { text, mentions, attachments });
    session.draftPlaces.follow(begun, key, channel.id);
    return begun;
  });
  return (
    <Composer
      channel={channel}
      draft={draft}
      label="Edit message"
      onSubmit={async (writing, misses) => {
        await edit(session, message, writing);
        const mentioned = writing.mentions.filter((key) => !message.mentions.includes(key));
        onDone({ mentioned, misses });
      }}
      onCancel={() => {
        draft.clear();
        onDone();
      }}
    />
  );
}

function Replies({ message: { event, replies, repliers } }: { message: Message }): ReactNode {
  const { people, inbox } = useSession();
  const unread = useWatch(inbox).unreadIn(event.id).length;
  if (replies === 0) return null;
  return (
    <a
      className="replies"
      href={linkTo({ channel: channelOf(event), thread: threadOf(event) ?? event.id })}
    >
      {repliers.slice(0, 3).map((pubkey) => (
        <Avatar key={pubkey} person={people.get(pubkey)} size={20} />
      ))}
      <span>{count(replies, "reply", "replies")}</span>
      {unread > 0 && (
        <span className="count" data-urgent>
          {unread} new
        </span>
      )}
    </a>
  );
}

function Delivery({ unsent }: { unsent: Unsent }): ReactNode {
  const { outbox, connection } = useSession();
  const { status } = useWatch(connection);
  if (!unsent.problem)
    return (
      status !== "online" && (
        <p className="row-note dim">Will be sent when the connection is back</p>
      )
    );
  return (
    <div className="row-note">
      <Problem>{`Not sent. ${unsent.problem}`}</Problem>
      <PlainButton size="compact-sm" onClick={() => outbox.retry(unsent)}>
        Try again
      </PlainButton>
      <PlainButton
        size="compact-sm"
        onClick={() => confirm("Discard this text for good?") && outbox.discard(unsent)}
      >
        Discard
      </PlainButton>
    </div>
  );
}
