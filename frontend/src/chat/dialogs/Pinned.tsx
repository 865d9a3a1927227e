import type { ReactElement } from "react";
import type { Channel } from "../state/channels";
import { Avatar } from "../ui/Avatar";
import { Choice } from "../ui/buttons";
import { Problem } from "../ui/Form";
import { useAction, useSession, useWatch } from "../ui/hooks";
import { plainText } from "../ui/parse";
import { PinTool } from "../ui/pins";
import { type Route, routeTo } from "../ui/route";
import { count, dayOf, speakerOf } from "../ui/words";
import { Step } from "./Step";

/** A channel's pinned messages. Each leads to where it was said. */
export function Pinned(props: { channel: Channel; onShow(route: Route): void }): ReactElement {
  const { channel, onShow } = props;
  const session = useSession();
  const action = useAction();
  const pinned = useWatch(session.pins).in(channel.id);

  return (
    <Step key={pinned.length} name={count(pinned.length, "pinned message")}>
      <Problem>{action.problem}</Problem>
      {pinned.map(({ message: { event, text, attachments } }) => (
        <div key={event.id} className="apart">
          <Choice className="hit" onClick={() => onShow(routeTo(event))}>
            <Avatar person={speakerOf(session, event)} size={32} />
            <span className="two-lines">
              <span className="clip">
                <b>{speakerOf(session, event).name}</b> <small>{dayOf(event.created_at)}</small>
              </span>
              <span className="excerpt">
                {plainText(text).slice(0, 200) || count(attachments.length, "file")}
              </span>
            </span>
          </Choice>
          <PinTool channel={channel} event={event} action={action} />
        </div>
      ))}
      {pinned.length === 0 && <p className="none">Nothing is pinned.</p>}
    </Step>
  );
}
