import { Button } from "@mantine/core";
import { type ReactElement, useState } from "react";
import { removeFromChannel, setChannelRole } from "../nostr/commands";
import type { Place } from "../nostr/templates";
import { openDM } from "../state/actions";
import type { Channel } from "../state/channels";
import type { Person } from "../state/people";
import { managesChannel, ownsChannel } from "../state/rights";
import { Problem } from "../ui/Form";
import { useAction, useSession } from "../ui/hooks";
import { PersonCard, roleName } from "./PersonCard";
import { Ask, BackLink, type Question, Step } from "./Step";

interface Props {
  channel: Channel;
  person: Person;
  onShow(place: Place): void;
  onBack(): void;
}

/** One member of a channel, with what its owner and admins can do about them. */
export function ChannelMember({ channel, person, onShow, onBack }: Props): ReactElement {
  const session = useSession();
  const { connection, me, standing } = session;
  const action = useAction();
  const [question, ask] = useState<Question>();
  if (question) return <Ask question={question} onClose={() => ask(undefined)} />;

  const role = channel.members.get(person.pubkey);
  const owns = ownsChannel(session, channel);
  const outranks = owns || (managesChannel(session, channel) && role !== "owner");
  const mayChange = outranks && !channel.archived && !standing.readOnly;

  const message = async (): Promise<void> =>
    onShow({ channel: await openDM(session, [person.pubkey]) });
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
      {!standing.readOnly && (
        <Button variant="default" onClick={() => action.run(message)}>
          Send a direct message
        </Button>
      )}
      {mayChange && role !== "bot" && (
        <Button
          variant="default"
          onClick={() =>
            action.run(() => setRole(person.pubkey, roleName(role) ? "member" : "admin"))
          }
        >
          {roleName(role) ? "Make an ordinary member" : "Make an admin of the channel"}
        </Button>
      )}
      {mayChange && owns && (
        <Button variant="default" onClick={() => ask(handOver)}>
          Hand the channel over
        </Button>
      )}
      {mayChange && (
        <button type="button" className="link danger start" onClick={() => ask(removal)}>
          Remove from the channel
        </button>
      )}
    </Step>
  );
}
