import { type ReactElement, useState } from "react";
import { lift, removeFromCommunity, type Sanction, setCommunityRole } from "../../nostr/commands";
import type { Template } from "../../nostr/events";
import { type Restriction, restrictions } from "../../nostr/managing";
import type { Person } from "../../state/people";
import { outranks } from "../../state/rights";
import { PlainButton } from "../../ui/buttons";
import { Problem } from "../../ui/Form";
import { useAction, useSession } from "../../ui/hooks";
import { useLoaded } from "../../ui/useLoaded";
import { PeopleList } from "../People";
import { PersonCard, roleName } from "../PersonCard";
import { Ask, BackLink, DangerLink, type Question, Step } from "../Step";
import { Restrict } from "./Restrict";

/** The community's members, and whoever else is banned or timed out. */
export function Members(): ReactElement {
  const { people } = useSession();
  const restricted = useLoaded(restrictions);
  const [chosen, choose] = useState("");
  const restrictionOf = (key: string): Restriction | undefined =>
    restricted.value?.find(({ pubkey }) => pubkey === key);

  if (chosen) {
    return (
      <Member
        person={people.get(chosen)}
        restriction={restrictionOf(chosen)}
        onChanged={restricted.reload}
        onBack={() => choose("")}
      />
    );
  }

  const keys = new Set([...people.all(), ...(restricted.value ?? [])].map(({ pubkey }) => pubkey));
  return (
    <Step name="Members">
      <Problem>{restricted.problem}</Problem>
      <PeopleList
        people={[...keys].map((key) => people.get(key))}
        noteOn={(person) => statusOf(person, restrictionOf(person.pubkey))}
        onPick={({ pubkey }) => choose(pubkey)}
      />
    </Step>
  );
}

function statusOf(person: Person, restriction?: Restriction): string {
  if (!restriction) return roleName(person.role);
  return restriction.banned ? "Banned" : "Timed out";
}

interface MemberProps {
  person: Person;
  restriction?: Restriction;
  onChanged(): Promise<void>;
  onBack(): void;
}

function Member({ person, restriction, onChanged, onBack }: MemberProps): ReactElement {
  const session = useSession();
  const { connection, people, me, relay } = session;
  const action = useAction();
  const [question, ask] = useState<Question>();
  const [sanction, setSanction] = useState<Sanction>();
  if (question) return <Ask question={question} onClose={() => ask(undefined)} />;
  if (sanction) {
    const close = (): void => setSanction(undefined);
    return <Restrict sanction={sanction} person={person} onImposed={onChanged} onClose={close} />;
  }

  const send = (command: Template): void =>
    void action.run(() => connection.publish(command).then(onChanged));
  const toggle = (it: Sanction, imposed: boolean): void =>
    imposed ? send(lift(it, person.pubkey)) : setSanction(it);
  const removal: Question = {
    title: `Remove ${person.name} from ${relay.name}?`,
    consequence:
      "They leave every channel, and need a new invite to come back. What they wrote stays.",
    verb: "Remove",
    run: () => connection.publish(removeFromCommunity(person.pubkey)).then(onBack),
  };
  const appoints = people.get(me.pubkey).role === "owner" && person.role !== "";
  const isAdmin = person.role === "admin";
  const isGuest = person.role === "guest";

  return (
    <Step name={person.name}>
      <BackLink onClick={onBack} />
      <PersonCard
        person={person}
        note={statusOf(person, restriction) || (isGuest ? "" : "Member")}
      />
      <Problem>{action.problem}</Problem>
      {outranks(session, person) ? (
        <>
          {appoints && !isAdmin && (
            <PlainButton
              onClick={() => send(setCommunityRole(person.pubkey, isGuest ? "member" : "guest"))}
            >
              {isGuest ? "Make a member" : "Make a guest"}
            </PlainButton>
          )}
          {appoints && !isGuest && (
            <PlainButton
              onClick={() => send(setCommunityRole(person.pubkey, isAdmin ? "member" : "admin"))}
            >
              {isAdmin ? "Make an ordinary member" : "Make an admin"}
            </PlainButton>
          )}
          <div className="buttons">
            <PlainButton onClick={() => toggle("timeout", !!restriction?.muted_until)}>
              {restriction?.muted_until ? "End the timeout" : "Time out"}
            </PlainButton>
            <PlainButton onClick={() => toggle("ban", !!restriction?.banned)}>
              {restriction?.banned ? "Lift the ban" : "Ban"}
            </PlainButton>
          </div>
          {person.role && (
            <DangerLink onClick={() => ask(removal)}>Remove from the community</DangerLink>
          )}
        </>
      ) : (
        <p className="dim">An admin can’t remove or restrict the owner or another admin.</p>
      )}
    </Step>
  );
}
