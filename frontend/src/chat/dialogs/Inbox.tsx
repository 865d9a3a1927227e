import { Loader } from "@mantine/core";
import { type ReactElement, useEffect, useState } from "react";
import { tagValue, threadOf } from "../nostr/events";
import { Kind } from "../nostr/kinds";
import { withEdits } from "../state/edits";
import type { Item } from "../state/inbox";
import { type Message, toMessage } from "../state/messages";
import { PlainButton } from "../ui/buttons";
import { Problem } from "../ui/Form";
import { useSession, useWatch } from "../ui/hooks";
import { type Route, routeTo } from "../ui/route";
import { count } from "../ui/words";
import { Hit } from "./Hit";

/** One's mentions and threads, those with news first. */
export function Inbox({ onShow }: { onShow(route: Route): void }): ReactElement {
  const inbox = useWatch(useSession().inbox);
  const items = inbox.items();
  const news = inbox.news();
  const edited = useEdits(items);

  const list = (some: Item[]): ReactElement[] =>
    some.map((item) => (
      <Hit
        key={item.event.id}
        message={edited.get(item.event.id) ?? toMessage(item.event)}
        onClick={() => onShow(routeOf(item))}
      >
        <small className="reason" data-unread={item.unread.length > 0 || undefined}>
          {reasonFor(item)}
        </small>
      </Hit>
    ));

  return (
    <div>
      <Problem>{inbox.problem}</Problem>
      {!inbox.loaded && !inbox.problem && (
        <Loader size="sm" display="block" mx="auto" role="status" aria-label="Loading" />
      )}
      {inbox.loaded && items.length === 0 && (
        <p className="none">Mentions of you, and replies in your threads, will be here.</p>
      )}
      {news.length > 0 && (
        <section aria-label="New">
          <div className="apart">
            <h3 className="caption">New</h3>
            <PlainButton size="compact-sm" onClick={() => inbox.readAll()}>
              Mark all as read
            </PlainButton>
          </div>
          {list(news)}
        </section>
      )}
      {items.length > news.length && (
        <section aria-label="Earlier">
          <h3 className="caption">Earlier</h3>
          {list(items.slice(news.length))}
        </section>
      )}
    </div>
  );
}

// The items' messages as they now read, by id. Until those come, each shows as it was sent.
function useEdits(items: Item[]): Map<string, Message> {
  const { me } = useSession();
  const [edited, setEdited] = useState(new Map<string, Message>());

  useEffect(() => {
    const events = items.map(({ event }) => event);
    withEdits(me, events).then(
      (messages) => setEdited(new Map(messages.map((message) => [message.event.id, message]))),
      () => {},
    );
  }, [me, items]);

  return edited;
}

function routeOf({ event }: Item): Route {
  const route = routeTo(event);
  if (event.kind === Kind.edit) return { ...route, message: tagValue(event, "e") };
  return { ...route, thread: threadOf(event) };
}

function reasonFor({ reason, event, unread }: Item): string {
  if (reason === "thread") {
    return unread.length > 0 ? count(unread.length, "new reply", "new replies") : "In your thread";
  }
  if (event.kind === Kind.edit) return "Mentioned you in an edit";
  return threadOf(event) ? "Mentioned you in a thread" : "Mentioned you";
}
