import { type ReactNode, useMemo } from "react";
import { channelOf } from "../nostr/events";
import type { Message } from "../state/messages";
import { Avatar } from "../ui/Avatar";
import { Choice } from "../ui/buttons";
import { locate } from "../ui/fold";
import { useSession } from "../ui/hooks";
import { plainText } from "../ui/parse";
import { dayOf, speakerOf, titleOf } from "../ui/words";

interface Props {
  message: Message;
  /** What was searched for. */
  words?: string;
  /** Says why it is listed. */
  children?: ReactNode;
  onClick(): void;
}

/** A message in a list that leads to it. */
export function Hit({ message, words = "", children, onClick }: Props): ReactNode {
  const { event, text, attachments } = message;
  const session = useSession();
  const channel = session.channels.get(channelOf(event));
  const author = speakerOf(session, event);
  const plain = useMemo(() => plainText(text), [text]);
  if (!channel) return null;

  const files = attachments.map((file) => file.filename ?? "Picture").join(", ");
  return (
    <Choice className="hit" onClick={onClick}>
      <Avatar person={author} size={32} />
      <span className="two-lines">
        <span className="clip">
          <b>{author.name}</b>{" "}
          <small>
            {titleOf(session, channel)} · {dayOf(event.created_at)}
          </small>
        </span>
        <span className="excerpt">{excerpt(plain || files, words)}</span>
        {children}
      </span>
    </Choice>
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
