import { Button, Checkbox, TextInput } from "@mantine/core";
import { IconPlus, IconSearch } from "@tabler/icons-react";
import { type ReactElement, useEffect, useState } from "react";
import type { Place } from "../nostr/templates";
import { createChannel } from "../state/actions";
import { isGuest } from "../state/rights";
import { ChannelIcon } from "../ui/Avatar";
import { Form, Problem } from "../ui/Form";
import { useAction, useSession } from "../ui/hooks";
import { count, fits } from "../ui/words";

/** All channels that can be read, to look into and then join. */
export function BrowseChannels(props: {
  onShow(place: Place): void;
  onCreate(): void;
}): ReactElement {
  const session = useSession();
  const [typed, setTyped] = useState("");
  // The relay announces no channel that somebody else creates.
  useEffect(() => session.onChannelsChanged(), [session]);
  const channels = session.channels
    .all()
    .filter(({ type, name }) => type !== "dm" && fits(name, typed));
  return (
    <>
      <div className="side-by-side">
        <TextInput
          aria-label="Find a channel"
          placeholder="Find a channel"
          leftSection={<IconSearch size={16} />}
          data-autofocus
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        {!session.standing.readOnly && !isGuest(session) && (
          <Button leftSection={<IconPlus size={16} />} onClick={props.onCreate}>
            Create
          </Button>
        )}
      </div>
      {isGuest(session) && (
        <p className="dim">As a guest, you see only the channels that somebody adds you to.</p>
      )}
      <div>
        {channels.map((channel) => (
          <button
            key={channel.id}
            type="button"
            className="choice"
            onClick={() => props.onShow({ channel: channel.id })}
          >
            <ChannelIcon channel={channel} />
            <span className="two-lines">
              <b className="clip">{channel.name}</b>
              <small className="clip">
                {[count(channel.members.size, "member"), channel.about].filter(Boolean).join(" · ")}
              </small>
            </span>
            <small className="end">
              {channel.archived ? "Archived" : channel.joined && "Joined"}
            </small>
          </button>
        ))}
        {channels.length === 0 && <p className="none">No channel has that name.</p>}
      </div>
    </>
  );
}

/** The form for a new channel. */
export function CreateChannel({ onShow }: { onShow(place: Place): void }): ReactElement {
  const session = useSession();
  const action = useAction();
  const [name, setName] = useState("");
  const [about, setAbout] = useState("");
  const [closed, setClosed] = useState(false);
  const create = async (): Promise<void> =>
    onShow({ channel: await createChannel(session, name, about.trim(), !closed) });
  return (
    <Form onSubmit={() => action.run(create)}>
      <TextInput
        label="Name"
        required
        withAsterisk={false}
        maxLength={80}
        autoCapitalize="none"
        data-autofocus
        value={name}
        onChange={(event) => setName(event.target.value)}
      />
      <TextInput
        label="What is it about?"
        placeholder="Optional"
        maxLength={250}
        value={about}
        onChange={(event) => setAbout(event.target.value)}
      />
      <Checkbox
        label="Private"
        description="Only the people who are added can find and read it."
        checked={closed}
        onChange={(event) => setClosed(event.target.checked)}
      />
      <Problem>{action.problem}</Problem>
      <Button type="submit" loading={action.busy}>
        Create channel
      </Button>
    </Form>
  );
}
