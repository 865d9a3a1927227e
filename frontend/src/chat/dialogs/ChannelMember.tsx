import { type ReactElement, useState } from "react";
import { removeFromChannel, setChannelRole } from "../nostr/commands";
import type { Place } from "../nostr/templates";
import { openDM } from "../state/actions";
import type { Channel } from "../state/channels";
import type { Person } from "../state/people";
import { managesChannel, ownsChannel } from "../state/rights";
import { PlainButton } from "../ui/buttons";
import { Problem } from "../ui/Form";
import { useAction, useSession } from "../ui/hooks";
import { PersonCard, roleName } from "./PersonCard";
import { Ask, BackLink, DangerLink, type Question, Step } from "./Step";

interface Props {
  channel: Channel;
  person: Person;
  onShow(place: Place): void;
  onBack(): void;
}

/** One member of a channel, with what its owner and admins can do about them. */
export function ChannelMember({ channel, person, onShow, onBack }: Props): ReactElement {
  const session = useSession();
  const { connection, me, writeAccess } = session;
  const action = useAction();
  const [question, ask] = useState<Question>();
  if (question) return <Ask question={question} onClose={() => ask(undefined)} />;

  const role = channel.members.get(person.pubkey);
  const owns = ownsChannel(session, channel);
  const outranks = owns || (managesChannel(session, channel) && role !== "owner");
  const mayChange = outranks && !channel.archived && !writeAccess.readOnly;

  const message = (): Promise<void> => openDM(session, [person.pubkey]).then(onShow);
  const setRole = (pubkey: string, to: string): Promise<unknown> =>
    connection.publish(setChannelRole(channel.id, pubkey, to));
  const handOver: Question = {
    title: `Hand #${channel.name} over to ${person.name}?`,
    consequence: "They become its owner, and you an ordinary member. You can’t take it back.",
    verb: "Hand over",
    run: async () => {
      await setRole(person.pubkey, "owner");
      await setRole(me.pubkey, "member");
    },
  };
  const removal: Question = {
    title: `Remove ${person.name} from #${channel.name}?`,
    consequence:
      channel.open && person.role !== "guest"
        ? "The channel is open, so they can still read it and join again."
        : "They and their agents can no longer read it. What they wrote stays.",
    verb: "Remove",
    run: () => connection.publish(removeFromChannel(channel.id, person.pubkey)).then(onBack),
  };

  return (
    <Step name={person.name}>
      <BackLink onClick={onBack} />
      <PersonCard
        person={person}
        note={roleName(role) || (person.role === "guest" ? "" : "Member")}
      />
      <Problem>{action.problem}</Problem>
      {!writeAccess.readOnly && (
        <PlainButton onClick={() => action.run(message)}>Send a direct message</PlainButton>
      )}
      {mayChange && role !== "bot" && (
        <PlainButton
          onClick={() =>
            action.run(() => setRole(person.pubkey, roleName(role) ? "member" : "admin"))
          }
        >
          {roleName(role) ? "Make an ordinary member" : "Make an admin of the channel"}
        </PlainButton>
      )}
      {mayChange && owns && (
        <PlainButton onClick={() => ask(handOver)}>Hand the channel over</PlainButton>
      )}
      {mayChange && <DangerLink onClick={() => ask(removal)}>Remove from the channel</DangerLink>}
    </Step>
  );
}
