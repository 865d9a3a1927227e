import { TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { type ReactElement, useState } from "react";
import { type ChannelField, deleteChannel, editChannel } from "../nostr/commands";
import type { Channel } from "../state/channels";
import { isGuest, managesChannel, ownsChannel } from "../state/rights";
import { PlainButton } from "../ui/buttons";
import { ActionForm, Problem } from "../ui/Form";
import { useAction, useSession } from "../ui/hooks";
import { Ask, BackLink, DangerLink, type Question, Step } from "./Step";

interface Props {
  channel: Channel;
  /** Closes the dialog and shows the list of channels. */
  onShow(): void;
  onBack(): void;
}

/** A channel's topic, which is any member's to set, and the rest, which is its owner's and admins'. */
export function ChannelSettings({ channel, onShow, onBack }: Props): ReactElement {
  const session = useSession();
  const action = useAction();
  const [question, ask] = useState<Question>();
  if (question) return <Ask question={question} onClose={() => ask(undefined)} />;

  const change = (field: ChannelField, value: string): Promise<unknown> =>
    session.connection.publish(editChannel(channel.id, [[field, value]]));
  const opening: Question = {
    title: `Open #${channel.name} to everybody?`,
    consequence:
      "Everybody in the community but guests can then read all that was ever said in it.",
    verb: "Make it open",
    run: () => change("visibility", "open"),
  };
  const deletion: Question = {
    title: `Delete #${channel.name}?`,
    consequence: "Its messages are gone for everybody, for good. Archiving would keep them.",
    verb: "Delete",
    run: () => session.connection.publish(deleteChannel(channel.id)).then(() => onShow()),
  };

  return (
    <Step name="Settings">
      <BackLink onClick={onBack} />
      {!channel.archived && <Wording channel={channel} onSaved={onBack} />}
      <Problem>{action.problem}</Problem>
      {managesChannel(session, channel) && (
        <div className="section buttons">
          {!channel.archived && !isGuest(session) && (
            <PlainButton
              onClick={() =>
                channel.open ? action.run(() => change("visibility", "private")) : ask(opening)
              }
            >
              {channel.open ? "Make it private" : "Make it open"}
            </PlainButton>
          )}
          <PlainButton onClick={() => action.run(() => change("archived", `${!channel.archived}`))}>
            {channel.archived ? "Reopen" : "Archive"}
          </PlainButton>
        </div>
      )}
      {ownsChannel(session, channel) && !channel.archived && (
        <DangerLink onClick={() => ask(deletion)}>Delete channel</DangerLink>
      )}
    </Step>
  );
}

function Wording({ channel, onSaved }: { channel: Channel; onSaved(): void }): ReactElement {
  const session = useSession();
  // Only what was changed here is sent, so that it undoes nobody else's change.
  const [before] = useState(channel);
  const [name, setName] = useInputState(before.name);
  const [topic, setTopic] = useInputState(before.topic);
  const [description, setDescription] = useInputState(before.description);

  const changes: [ChannelField, string][] = [];
  if (name !== before.name) changes.push(["name", name]);
  if (topic !== before.topic) changes.push(["topic", topic.trim()]);
  if (description !== before.description) changes.push(["about", description.trim()]);
  const save = (): Promise<void> =>
    session.connection.publish(editChannel(channel.id, changes)).then(onSaved);

  return (
    <ActionForm submit="Save" disabled={changes.length === 0} action={save}>
      <TextInput label="Topic" maxLength={250} value={topic} onChange={setTopic} />
      {managesChannel(session, channel) && (
        <>
          <TextInput
            label="Name"
            maxLength={80}
            autoCapitalize="none"
            value={name}
            onChange={setName}
          />
          <TextInput
            label="What is it about?"
            maxLength={250}
            value={description}
            onChange={setDescription}
          />
        </>
      )}
    </ActionForm>
  );
}
