import {
  createElement,
  Fragment,
  type ReactElement,
  type ReactNode,
  useMemo,
  useState,
} from "react";
import { type Attachment, mediaPath } from "../media/attachment";
import { Kind } from "../nostr/kinds";
import { everybody, findMentions } from "../nostr/mentions";
import { pagePath } from "../offline/caches";
import type { Message } from "../state/messages";
import type { Session } from "../state/session";
import { AttachmentView, CustomEmoji, FileLink } from "./Attachments";
import { CodeBlock } from "./CodeBlock";
import { useSession } from "./hooks";
import { OtherSite } from "./OtherSite";
import { type Node, parse } from "./parse";
import { home, linkTo } from "./route";

interface Scope {
  session: Session;
  message: Message;
}

/** What a message says and carries. It is built of elements, and never passes through HTML. */
export function Markdown({ message }: { message: Message }): ReactElement {
  const session = useSession();
  const { text, event, revision, attachments } = message;
  const nodes = useMemo(() => (event.kind === Kind.diff ? undefined : parse(text)), [event, text]);
  const trailing = attachments.filter(
    ({ url }) => (mediaPath(url) || /^https?:\/\//.test(url)) && !text.includes(url),
  );
  return (
    <>
      <div className="prose" dir="auto">
        {nodes ? draw(nodes, { session, message }) : <CodeBlock code={text} language="diff" />}
        {revision !== event && <small className="edited">(edited)</small>}
      </div>
      {trailing.length > 0 && (
        <div className="attachments">
          {trailing.map((file) =>
            mediaPath(file.url) ? (
              <AttachmentView key={file.url} file={file} />
            ) : (
              <span key={file.url}>
                <OtherSite url={file.url} type={file.m} label={file.filename} />
              </span>
            ),
          )}
        </div>
      )}
    </>
  );
}

function draw(nodes: Node[], scope: Scope): ReactNode {
  return nodes.map((node, at) => <Fragment key={at}>{drawNode(node, scope)}</Fragment>);
}

function drawNode({ token, children }: Node, scope: Scope): ReactNode {
  const inside = draw(children, scope);
  switch (token.type) {
    case "text":
      return decorate(token.content, scope);
    case "code_inline":
      return <code>{token.content}</code>;
    case "fence":
    case "code_block":
      return <CodeBlock code={token.content} language={token.info.trim().split(" ")[0]} />;
    case "table_open":
      return (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls a wide table
        <div className="table" tabIndex={0}>
          <table>{inside}</table>
        </div>
      );
    case "th_open":
    case "td_open":
      return createElement(
        token.tag,
        { "data-align": `${token.attrGet("style")}`.split(":")[1] },
        inside,
      );
    case "softbreak":
    case "hardbreak":
      return <br />;
    case "hr":
      return <hr />;
    case "spoiler":
      return <Spoiler>{inside}</Spoiler>;
    case "image":
      return drawLink(`${token.attrGet("src")}`, token.content, scope, "image/*");
    case "link_open":
      return drawLink(`${token.attrGet("href")}`, inside, scope);
    case "heading_open":
      return <p className={`heading ${token.tag}`}>{inside}</p>;
    case "ordered_list_open":
      return <ol start={Number(token.attrGet("start") ?? 1)}>{inside}</ol>;
    default:
      return token.hidden ? inside : createElement(token.tag, {}, inside);
  }
}

function drawLink(url: string, label: ReactNode, { message }: Scope, type?: string): ReactNode {
  const file: Attachment = message.attachments.find((it) => it.url === url) ?? { url, m: type };
  if (mediaPath(url)) {
    return file.m ? <AttachmentView file={file} /> : <FileLink url={url}>{label || url}</FileLink>;
  }
  if (url.startsWith("buzz://message?")) {
    const fields = new URLSearchParams(url.split("?")[1]);
    const route = { channel: fields.get("channel") ?? "", message: fields.get("id") ?? undefined };
    return <a href={linkTo(route)}>{label}</a>;
  }
  if (url.startsWith(location.origin + pagePath + home)) {
    return <a href={url.slice(url.indexOf(home))}>{label}</a>;
  }
  if (!url) return label;
  return <OtherSite url={url} type={file.m ?? type} label={label} />;
}

// Marks the names of those whom the message calls, and shows its custom emoji.
function decorate(text: string, { session, message }: Scope): ReactNode[] {
  const called = message.mentions.map((pubkey) => session.people.get(pubkey));
  const names = called.length > 0 ? [...called, everybody] : [];
  const pieces: ReactNode[] = [];
  let done = 0;
  for (const { start, end, pubkey } of findMentions(text, names)) {
    pieces.push(
      ...withEmoji(text.slice(done, start), done, message),
      <span key={start} className="mention" data-me={pubkey === session.me.pubkey || undefined}>
        {text.slice(start, end)}
      </span>,
    );
    done = end;
  }
  return pieces.concat(withEmoji(text.slice(done), done, message));
}

function withEmoji(text: string, offset: number, { event, revision }: Message): ReactNode[] {
  const emoji = [...revision.tags, ...event.tags].filter(([name]) => name === "emoji");
  if (emoji.length === 0) return [text];
  return text.split(/(:[\w-]+:)/).map((piece, at) => {
    const url = emoji.find(([, name]) => `:${name}:` === piece)?.[2];
    return url ? <CustomEmoji key={`${offset}/${at}`} name={piece} url={url} /> : piece;
  });
}

function Spoiler({ children }: { children: ReactNode }): ReactNode {
  const [shown, setShown] = useState(false);
  if (shown) return children;
  return (
    <button type="button" className="spoiler" onClick={() => setShown(true)}>
      Show spoiler
    </button>
  );
}
