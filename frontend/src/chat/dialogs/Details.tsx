import { type ReactElement, useState } from "react";
import { addMember, leave, type Place } from "../nostr/templates";
import { openDM } from "../state/actions";
import type { Channel } from "../state/channels";
import type { Person } from "../state/people";
import { isGuest, managesChannel, ownsChannel } from "../state/rights";
import { PlainButton } from "../ui/buttons";
import { Problem } from "../ui/Form";
import { useAction, useSession, useWatch } from "../ui/hooks";
import { othersIn } from "../ui/words";
import { ChannelMember } from "./ChannelMember";
import { ChannelSettings } from "./ChannelSettings";
import { mostOthers, PeopleList } from "./People";
import { roleName } from "./PersonCard";
import { Ask, BackLink, DangerLink, Step } from "./Step";

interface Props {
  channel: Channel;
  /** Closes the dialog and shows a place; without one, the list of channels. */
  onShow(place?: Place): void;
}

type Page = "members" | "add" | "settings" | "leave" | { member: string };

/** Who is in a channel, and all that one's role lets one do to it. */
export function Details({ channel, onShow }: Props): ReactElement {
  const session = useSession();
  const { people, connection } = session;
  const { readOnly } = useWatch(session.writeAccess);
  const action = useAction();
  const [page, setPage] = useState<Page>("members");
  const shared = { channel, onShow, onBack: () => setPage("members") };

  const quit = async (): Promise<void> => {
    await connection.publish(leave(channel.id));
    onShow();
  };

  if (page === "add") return <AddPeople {...shared} />;
  if (page === "settings") return <ChannelSettings {...shared} />;
  if (page === "leave") {
    const title = `Leave #${channel.name}?`;
    const why = channel.open ? "You are a guest" : "It is private";
    const consequence = `${why}, so you can only come back if somebody adds you.`;
    const question = { title, consequence, verb: "Leave", run: quit };
    return <Ask question={question} onClose={shared.onBack} />;
  }
  if (page !== "members" && channel.members.has(page.member)) {
    return <ChannelMember {...shared} person={people.get(page.member)} />;
  }

  const direct = channel.type === "dm";
  const active = channel.joined && !channel.archived;
  const mayAdd = direct ? channel.members.size <= mostOthers : !isGuest(session);
  const mayReturn = channel.open && !isGuest(session);
  const owners = [...channel.members.values()].filter((role) => role === "owner");
  const onlyOwner = ownsChannel(session, channel) && owners.length === 1;
  return (
    <Step name="Members">
      {channel.topic && <p>{channel.topic}</p>}
      {channel.description && <p className="dim">{channel.description}</p>}
      {!readOnly && (
        <div className="buttons">
          {active && mayAdd && <PlainButton onClick={() => setPage("add")}>Add people</PlainButton>}
          {!direct && (active || managesChannel(session, channel)) && (
            <PlainButton onClick={() => setPage("settings")}>
              {managesChannel(session, channel) ? "Settings" : "Set the topic"}
            </PlainButton>
          )}
        </div>
      )}
      <PeopleList
        people={[...channel.members.keys()].map((pubkey) => people.get(pubkey))}
        noteOn={({ pubkey }) => roleName(channel.members.get(pubkey))}
        onPick={({ pubkey }) => setPage({ member: pubkey })}
      />
      <Problem>{action.problem}</Problem>
      {active && onlyOwner && (
        <small>To leave, first choose a member and hand the channel over.</small>
      )}
      {active && !direct && !onlyOwner && (
        <DangerLink onClick={() => (mayReturn ? action.run(quit) : setPage("leave"))}>
          Leave channel
        </DangerLink>
      )}
    </Step>
  );
}

function AddPeople({ channel, onShow, onBack }: Props & { onBack(): void }): ReactElement {
  const session = useSession();
  const action = useAction();
  const direct = channel.type === "dm";
  const add = async ({ pubkey }: Person): Promise<unknown> => {
    if (!direct) return session.connection.publish(addMember(channel.id, pubkey));

    const others = othersIn(session, channel).map((person) => person.pubkey);
    return openDM(session, [...others, pubkey]).then(onShow);
  };

  return (
    <Step name="Add people">
      <BackLink onClick={onBack} />
      {direct && (
        <p className="dim">The larger group starts a new conversation. This one stays as it is.</p>
      )}
      <Problem>{action.problem}</Problem>
      <PeopleList
        people={session.people.all().filter(({ pubkey }) => !channel.members.has(pubkey))}
        verb="Add"
        onPick={(person) => action.run(() => add(person))}
      />
    </Step>
  );
}
