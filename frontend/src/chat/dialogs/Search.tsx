import { TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import { type ReactElement, useEffect, useState } from "react";
import { explain } from "../nostr/refusal";
import type { Message } from "../state/messages";
import type { Session } from "../state/session";
import { ChannelIcon } from "../ui/Avatar";
import { Choice, PlainButton } from "../ui/buttons";
import { Form, Problem } from "../ui/Form";
import { useAction, useSession } from "../ui/hooks";
import { type Route, routeTo } from "../ui/route";
import { count, fits, nameOf } from "../ui/words";
import { Hit } from "./Hit";
import { findMessages, parseSearch, searchPage } from "./searching";

interface Found {
  /** What was typed, and its words without `from:` and `in:`. */
  typed: string;
  words: string;
  messages: Message[];
  /** The page that comes next, if there may be one. */
  next?: number;
  problem?: string;
}

/** Finds channels by name, and messages by their words, author and channel. */
export function Search(props: { start: string; onShow(route: Route): void }): ReactElement {
  const { start, onShow } = props;
  const session = useSession();
  const [field, setField] = useInputState(start);
  const typed = field.trim();
  const [found, setFound] = useSearch(typed);
  const action = useAction();
  const channels = session.channels
    .all()
    .filter((channel) => typed && fits(nameOf(session, channel), typed));

  const showMore = async (before: Found): Promise<void> => {
    const more = await search(session, before.typed, before);
    setFound((shown) => (shown === before ? more : shown));
  };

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
          value={field}
          onChange={setField}
        />
      </Form>
      <div>
        {channels.slice(0, 5).map((channel) => (
          <Choice key={channel.id} onClick={() => onShow({ channel: channel.id })}>
            <ChannelIcon channel={channel} />
            <b className="clip">{nameOf(session, channel)}</b>
          </Choice>
        ))}
        {!typed && (
          <p className="none">
            Narrow a search with <b>from:</b>name and <b>in:</b>channel.
          </p>
        )}
        <p className={found?.messages.length ? "caption dim" : "unseen"} role="status">
          {found && !found.problem && summaryOf(found)}
        </p>
        {found?.messages.map((message) => (
          <Hit
            key={message.event.id}
            message={message}
            words={found.words}
            onClick={() => onShow(routeTo(message.event))}
          />
        ))}
        {found?.messages.length === 0 && !found.problem && (
          <p className="none">No message matches.</p>
        )}
        <Problem>{found?.problem ?? action.problem}</Problem>
        {found?.next && (
          <PlainButton
            fullWidth
            mt="xs"
            aria-busy={action.busy}
            onClick={() => action.run(() => showMore(found))}
          >
            Show more
          </PlainButton>
        )}
      </div>
    </>
  );
}

function summaryOf({ messages, next }: Found): string {
  return next ? `The first ${messages.length} messages` : count(messages.length, "message");
}

function useSearch(typed: string): ReturnType<typeof useState<Found>> {
  const session = useSession();
  const [found, setFound] = useState<Found>();

  useEffect(() => {
    if (!typed) return setFound(undefined);

    let current = true;
    const timer = setTimeout(async () => {
      const result = await search(session, typed).catch((error) => ({
        typed,
        words: "",
        messages: [],
        problem: explain(error),
      }));
      if (current) setFound(result);
    }, 200);

    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [session, typed]);

  return [found, setFound];
}

// The first page, or what was found before with the page that follows it.
async function search(session: Session, typed: string, before?: Found): Promise<Found> {
  const parsed = parseSearch(session, typed);
  const page = before?.next ?? 1;
  const hits = await findMessages(session, parsed, page);

  // A new message pushes the last of one page onto the next.
  const all = [...(before?.messages ?? []), ...hits];
  const messages = [...new Map(all.map((message) => [message.event.id, message])).values()];
  const next = hits.length === searchPage ? page + 1 : undefined;
  return { typed, words: parsed.words, messages, next };
}
