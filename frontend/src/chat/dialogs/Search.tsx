import { TextInput } from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";
import { type ReactElement, type ReactNode, useEffect, useMemo, useState } from "react";
import { tagValue } from "../nostr/events";
import { explain } from "../nostr/refusal";
import type { Place } from "../nostr/templates";
import { search } from "../state/actions";
import type { Message } from "../state/ledger";
import { Avatar, ChannelIcon } from "../ui/Avatar";
import { Form, Problem } from "../ui/Form";
import { locate } from "../ui/fold";
import { useSession } from "../ui/hooks";
import { plainText } from "../ui/parse";
import { routeTo } from "../ui/route";
import { dayOf, fits, nameOf, speakerOf, titleOf } from "../ui/words";

interface Found {
  words: string;
  messages: Message[];
  problem?: string;
}

/** Finds channels by name and messages by their words. Until something is typed it lists mentions. */
export function Search({ onShow }: { onShow(place: Place): void }): ReactElement {
  const session = useSession();
  const [typed, setTyped] = useState("");
  const words = typed.trim();
  const found = useSearch(words);
  const channels = session.channels
    .all()
    .filter((channel) => words && fits(nameOf(session, channel), words));
  return (
    <>
      <Form onSubmit={() => channels[0] && onShow({ channel: channels[0].id })}>
        <TextInput
          type="search"
          size="md"
          aria-label="Search"
          placeholder="Search messages and channels"
          leftSection={<IconSearch size={18} />}
          data-autofocus
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      </Form>
      <div>
        {channels.slice(0, 5).map((channel) => (
          <button
            key={channel.id}
            type="button"
            className="choice"
            onClick={() => onShow({ channel: channel.id })}
          >
            <ChannelIcon channel={channel} />
            <b className="clip">{nameOf(session, channel)}</b>
          </button>
        ))}
        {found && (
          <h3 className="caption">{found.words ? "Messages" : "Latest mentions of you"}</h3>
        )}
        {found?.messages.map((message) => (
          <Hit key={message.event.id} message={message} words={found.words} onShow={onShow} />
        ))}
        {found?.messages.length === 0 && !found.problem && (
          <p className="none">{found.words ? "No message has those words." : "None yet."}</p>
        )}
        <Problem>{found?.problem ?? ""}</Problem>
      </div>
    </>
  );
}

function useSearch(words: string): Found | undefined {
  const session = useSession();
  const [found, setFound] = useState<Found>();
  useEffect(() => {
    let current = true;
    const timer = setTimeout(async () => {
      const result = await search(session, words).then(
        (messages) => ({ words, messages }),
        (error) => ({ words, messages: [], problem: explain(error) }),
      );
      if (current) setFound(result);
    }, 200);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [session, words]);
  return found;
}

function Hit(props: { message: Message; words: string; onShow(place: Place): void }): ReactNode {
  const { event, text } = props.message;
  const session = useSession();
  const channel = session.channels.get(tagValue(event, "h"));
  const author = speakerOf(session, event);
  const plain = useMemo(() => plainText(text), [text]);
  if (!channel) return null;
  return (
    <button type="button" className="choice hit" onClick={() => props.onShow(routeTo(event))}>
      <Avatar person={author} size={32} />
      <span className="two-lines">
        <span className="clip">
          <b>{author.name}</b>{" "}
          <small>
            {titleOf(session, channel)} · {dayOf(event.created_at)}
          </small>
        </span>
        <span className="excerpt">{excerpt(plain, props.words)}</span>
      </span>
    </button>
  );
}

// The text around the first word of the search.
function excerpt(text: string, words: string): ReactNode {
  const word = /[\p{L}\p{N}\p{M}]+/u.exec(words)?.[0] ?? "";
  const found = locate(word, text);
  if (!found) return text.slice(0, 200);

  const { start, end } = found;
  return (
    <>
      {start > 40 && "…"}
      {text.slice(Math.max(0, start - 40), start)}
      <mark>{text.slice(start, end)}</mark>
      {text.slice(end, start + 200)}
    </>
  );
}
