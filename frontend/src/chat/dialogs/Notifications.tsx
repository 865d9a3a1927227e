import { Button, Checkbox } from "@mantine/core";
import type { ReactElement } from "react";
import type { Level } from "../notify/levels";
import { canNotify } from "../notify/push";
import type { Channel } from "../state/channels";
import { Problem } from "../ui/Form";
import { useAction, useSession, useWatch } from "../ui/hooks";
import { titleOf } from "../ui/words";

/** How this browser tells of messages, and which those are in each channel, the current one first. */
export function Notifications({ current }: { current?: Channel }): ReactElement {
  const session = useSession();
  const push = useWatch(session.push);
  const channels = session.channels
    .joined()
    .sort((a, b) => Number(b.id === current?.id) - Number(a.id === current?.id));
  return (
    <>
      {canNotify ? <Switch /> : <p className="dim">{whyNot()}</p>}
      {!push.on && (
        <Checkbox
          className="tall"
          label="Play a sound"
          defaultChecked={push.sound}
          onChange={(event) => {
            push.sound = event.target.checked;
          }}
        />
      )}
      <section className="section form">
        <h3>What to hear of, on all your devices</h3>
        <p className="dim">“Mentions” includes replies in your threads.</p>
        {channels.map((channel) => (
          <LevelChoice key={channel.id} channel={channel} />
        ))}
      </section>
    </>
  );
}

function whyNot(): string {
  const reason = isSecureContext
    ? "This browser shows no notifications here. On an iPhone or iPad, add the chat to the Home Screen first."
    : "Notifications need an address that starts with https.";
  return `${reason} While the chat is open, its title, its icon and a sound tell of messages.`;
}

function Switch(): ReactElement {
  const push = useWatch(useSession().push);
  const action = useAction();
  const reach = push.pageOnly
    ? "On while the chat is open. This browser has no push service, or can’t reach it."
    : "On in this browser, also while the chat is closed.";
  return (
    <>
      <p className="dim" role="status">
        {push.on ? reach : "Hear of messages in this browser, also while the chat is closed."}
      </p>
      <Button
        variant={push.on ? "default" : "filled"}
        loading={action.busy}
        onClick={() => action.run(() => (push.on ? push.turnOff() : push.turnOn()))}
      >
        {push.on ? "Turn off notifications" : "Turn on notifications"}
      </Button>
      <Problem>{action.problem}</Problem>
    </>
  );
}

function LevelChoice({ channel }: { channel: Channel }): ReactElement {
  const session = useSession();
  const levels = useWatch(session.levels);
  const direct = channel.type === "dm";
  return (
    <label className="apart level">
      <span className="clip">{titleOf(session, channel)}</span>
      <select
        value={levels.of(channel.id)}
        onChange={(event) => levels.set(channel.id, event.target.value as Level)}
      >
        {!direct && <option value="all">All messages</option>}
        <option value="mentions">{direct ? "All messages" : "Mentions"}</option>
        <option value="muted">Muted</option>
      </select>
    </label>
  );
}
