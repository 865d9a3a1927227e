import { Button, Checkbox, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { IconPlus } from "@tabler/icons-react";
import { type ReactElement, useEffect } from "react";
import type { Place } from "../nostr/templates";
import { createChannel } from "../state/actions";
import { isGuest } from "../state/rights";
import { ChannelIcon } from "../ui/Avatar";
import { Choice } from "../ui/buttons";
import { ActionForm, FindField } from "../ui/Form";
import { useSession } from "../ui/hooks";
import { count, fits } from "../ui/words";

/** All channels that can be read, to look into and then join. */
export function BrowseChannels(props: {
  onShow(place: Place): void;
  onCreate(): void;
}): ReactElement {
  const session = useSession();
  const [typed, setTyped] = useInputState("");
  // The relay announces no channel that somebody else creates.
  useEffect(() => session.onChannelsChanged(), [session]);
  const channels = session.channels
    .all()
    .filter(({ type, name }) => type !== "dm" && fits(name, typed));
  return (
    <>
      <div className="side-by-side">
        <FindField label="Find a channel" value={typed} onChange={setTyped} />
        {!session.writeAccess.readOnly && !isGuest(session) && (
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
          <Choice key={channel.id} onClick={() => props.onShow({ channel: channel.id })}>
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
          </Choice>
        ))}
        {channels.length === 0 && <p className="none">No channel has that name.</p>}
      </div>
    </>
  );
}

/** The form for a new channel. */
export function CreateChannel({ onShow }: { onShow(place: Place): void }): ReactElement {
  const session = useSession();
  const [name, setName] = useInputState("");
  const [about, setAbout] = useInputState("");
  const [closed, setClosed] = useInputState(false);
  const create = (): Promise<void> =>
    createChannel(session, name, about.trim(), !closed).then(onShow);
  return (
    <ActionForm submit="Create channel" action={create}>
      <TextInput
        label="Name"
        required
        withAsterisk={false}
        maxLength={80}
        autoCapitalize="none"
        data-autofocus
        value={name}
        onChange={setName}
      />
      <TextInput
        label="What is it about?"
        placeholder="Optional"
        maxLength={250}
        value={about}
        onChange={setAbout}
      />
      <Checkbox
        label="Private"
        description="Only the people who are added can find and read it."
        checked={closed}
        onChange={setClosed}
      />
    </ActionForm>
  );
}
