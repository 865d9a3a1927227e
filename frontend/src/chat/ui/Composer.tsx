import { ActionIcon, FileButton } from "@mantine/core";
import { IconArrowUp, IconCheck, IconPaperclip, IconX } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { type KeyboardEvent, type ReactElement, useEffect, useId, useRef } from "react";
import { everybody, type Miss, readMentions } from "../nostr/mentions";
import type { Writing } from "../nostr/templates";
import type { Channel } from "../state/channels";
import type { Draft } from "../state/draft";
import type { Person } from "../state/people";
import type { Session } from "../state/session";
import { Avatar, PersonMark } from "./Avatar";
import { IconButton, ListOption } from "./buttons";
import { isComposing } from "./composing";
import { Problem } from "./Form";
import { isTouchScreen, useAction, useSession, useWatch } from "./hooks";
import { Tray } from "./Tray";
import type { Completion } from "./useCompletion";
import { useCompletion } from "./useCompletion";
import { othersIn } from "./words";

// Buzz's apps write no more than this.
const maxBytes = 64 * 1024;

interface Props {
  channel: Channel;
  draft: Draft;
  label: string;
  /** Takes what was written, and its names that call nobody. The draft is kept if it fails. */
  onSubmit(writing: Writing, misses: Miss[]): Promise<void> | void;
  onType?(): void;
  /** The up arrow was pressed in an empty field. */
  onEditLast?(): void;
  /** Makes this the editor of an existing message. */
  onCancel?(): void;
}

/** The field in which a message is written, with its mentions and files. */
export function Composer(props: Props): ReactElement {
  const { channel, draft, label, onSubmit, onType, onEditLast, onCancel } = props;
  const session = useSession();
  const { writing, empty, uploads, problem } = useWatch(draft);
  const field = useRef<HTMLTextAreaElement>(null);
  const listId = useId();
  const action = useAction();
  const people = mentionable(session, channel);
  const list = useCompletion(field, draft, people, channel.type !== "dm");
  const editing = !!onCancel;
  const ready = !empty && uploads.all.length === 0;

  useEffect(() => {
    if (editing || !isTouchScreen()) field.current?.focus({ preventScroll: true });
    field.current?.setSelectionRange(maxBytes, maxBytes);
  }, [editing]);

  const submit = async (): Promise<void> => {
    const text = writing.text.trimEnd().replace(/^\s*\n/, "");
    if (new Blob([text]).size > maxBytes) throw new Error("That is over 64 kB. Send it as a file.");
    const { keys, misses } = calledBy(text, writing.mentions, session, channel);
    const sending = onSubmit({ ...writing, text, mentions: keys }, misses);
    if (sending) await sending;
    draft.clear();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (isComposing(event)) return;
    const sends = event.key === "Enter" && !event.shiftKey && !isTouchScreen();
    if (list.takes(event)) event.stopPropagation();
    else if (sends) ready && action.run(submit);
    else if (event.key === "Escape" && onCancel) onCancel();
    else if (event.key === "ArrowUp" && writing.text === "") onEditLast?.();
    else return;
    event.preventDefault();
  };

  return (
    <div className="composer">
      <Suggestions id={listId} list={list} />
      <Problem>{problem || action.problem}</Problem>
      <div className="composer-box">
        <Tray draft={draft} />
        <FileButton
          multiple
          onChange={(files) => draft.attach(files)}
          inputProps={{
            onClick: (event) => {
              event.currentTarget.value = "";
            },
          }}
        >
          {(button) => <IconButton icon={IconPaperclip} label="Attach files" {...button} />}
        </FileButton>
        <div className="composer-field" data-text={writing.text}>
          <textarea
            ref={field}
            rows={1}
            dir="auto"
            aria-label={label}
            aria-autocomplete="list"
            aria-controls={list.active && listId}
            aria-activedescendant={list.active && `${listId}-${list.options.indexOf(list.active)}`}
            placeholder={label}
            value={writing.text}
            onChange={(event) => {
              draft.write({ text: event.target.value });
              list.refresh();
              onType?.();
            }}
            onSelect={list.refresh}
            onKeyDown={onKeyDown}
            onPaste={({ clipboardData }) => {
              // A copy from an office program holds a picture of the text as well as the text.
              if (!clipboardData.types.includes("text/rtf")) draft.attach([...clipboardData.files]);
            }}
          />
        </div>
        {onCancel && <IconButton icon={IconX} label="Cancel" onClick={onCancel} />}
        <ActionIcon
          size="lg"
          aria-label={editing ? "Save" : "Send"}
          disabled={!ready}
          onMouseDown={keepFocus}
          onClick={() => action.run(submit)}
        >
          {editing ? <IconCheck size={19} /> : <IconArrowUp size={19} />}
        </ActionIcon>
      </div>
    </div>
  );
}

// A phone would put its keyboard away if the field lost the focus.
function keepFocus(event: { preventDefault(): void }): void {
  event.preventDefault();
}

// The members first. Others can read an open channel, and be added to a private one.
function mentionable(session: Session, channel: Channel): Person[] {
  const outside = ({ pubkey }: Person): boolean => !channel.members.has(pubkey);
  return [
    ...othersIn(session, channel),
    ...(channel.type === "dm" ? [] : session.people.all().filter(outside)),
  ];
}

// Of namesakes, one picked from the list comes first, and then a member of the channel.
function calledBy(
  text: string,
  picked: string[],
  session: Session,
  channel: Channel,
): { keys: string[]; misses: Miss[] } {
  const members = othersIn(session, channel);
  const { keys, misses } = readMentions(text, [
    [everybody],
    ...picked.map((pubkey) => [session.people.get(pubkey)]),
    members,
    mentionable(session, channel),
    [session.people.get(session.me.pubkey)],
  ]);

  // `@channel` leaves the agents out, since each of them would answer.
  const all = members.filter(({ agent }) => !agent).map(({ pubkey }) => pubkey);
  const others = keys.filter((key) => key !== session.me.pubkey);
  return { keys: others.flatMap((key) => (key === everybody.pubkey ? all : key)), misses };
}

/** The options of a completion. The focus stays in the field, which names the active one by its id. */
function Suggestions({ id, list }: { id: string; list: Completion }): ReactNode {
  if (!list.active) return null;
  return (
    <div id={id} className="suggestions" role="listbox" aria-label="Suggestions">
      {list.options.map((option, at) => (
        <ListOption
          key={option.person?.pubkey ?? option.text}
          id={`${id}-${at}`}
          aria-selected={option === list.active}
          onMouseDown={keepFocus}
          onClick={() => list.pick(option)}
        >
          {option.person ? (
            <>
              <Avatar person={option.person} size={24} showPresence />
              <span className="clip">{option.person.name}</span>
              <PersonMark person={option.person} />
            </>
          ) : (
            <>
              <b>{option.text}</b>
              <span className="clip">{option.note}</span>
            </>
          )}
        </ListOption>
      ))}
    </div>
  );
}
