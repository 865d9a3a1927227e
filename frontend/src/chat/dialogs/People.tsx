import { Button } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { IconCheck } from "@tabler/icons-react";
import { type ReactElement, type ReactNode, useEffect, useState } from "react";
import type { Place } from "../nostr/templates";
import { openDM } from "../state/actions";
import type { Person } from "../state/people";
import { Avatar, PersonMark } from "../ui/Avatar";
import { Choice, LinkButton } from "../ui/buttons";
import { FindField, Problem } from "../ui/Form";
import { useAction, useSession } from "../ui/hooks";
import { fits, namesOf } from "../ui/words";

/** A direct message holds nine, with oneself. */
export const mostOthers = 8;

/** Everybody in the community. Picking somebody opens a direct message, or adds them to a group. */
export function People({ onShow }: { onShow(place: Place): void }): ReactElement {
  const session = useSession();
  const action = useAction();
  useEffect(() => void session.readPresence(), [session]);
  const [group, setGroup] = useState<string[]>();
  const message = (pubkeys: string[]): void =>
    void action.run(() => openDM(session, pubkeys).then(onShow));
  const pick = ({ pubkey }: Person): void => {
    if (!group) message([pubkey]);
    else if (group.includes(pubkey)) setGroup(group.filter((key) => key !== pubkey));
    else if (group.length < mostOthers) setGroup([...group, pubkey]);
  };
  return (
    <>
      <Problem>{action.problem}</Problem>
      <PeopleList
        people={session.people.all()}
        verb={group ? (group.length < mostOthers ? "Add" : "") : "Message"}
        picked={group}
        onPick={pick}
      >
        {group ? (
          <div className="apart">
            <span className="dim clip" role="status">
              {namesOf(session.people, group) || `Choose up to ${mostOthers}.`}
            </span>
            <Button
              size="xs"
              flex="none"
              disabled={group.length === 0}
              loading={action.busy}
              onClick={() => message(group)}
            >
              Start
            </Button>
          </div>
        ) : (
          <div className="apart">
            <LinkButton onClick={() => setGroup([])}>Message several at once</LinkButton>
          </div>
        )}
      </PeopleList>
    </>
  );
}

interface ListProps {
  people: Person[];
  /** What picking somebody does. */
  verb?: string;
  /** What stands beside somebody, in place of the verb. */
  noteOn?(person: Person): string;
  /** The keys picked so far, where several can be. */
  picked?: string[];
  onPick(person: Person): void;
  /** What stands between the search field and the list. */
  children?: ReactNode;
}

const longest = 100;

/** People to look through, those who are there first. */
export function PeopleList(props: ListProps): ReactElement {
  const { people, verb, noteOn, picked, onPick, children } = props;
  const { me } = useSession();
  const [typed, setTyped] = useInputState("");
  const rank = ({ presence }: Person): number => ["online", "away", "offline"].indexOf(presence);
  // A nameless key that is not here, such as the host key, is only offered to whoever looks for it.
  const offered = (person: Person): boolean =>
    verb === undefined || !!typed.trim() || person.named || person.presence !== "offline";
  const found = people
    .filter((person) => offered(person) && fits(person.name, typed))
    .sort((a, b) => rank(a) - rank(b));
  return (
    <>
      <FindField label="Find somebody" value={typed} onChange={setTyped} />
      {children}
      <div>
        {found.slice(0, longest).map((person) => {
          const self = person.pubkey === me.pubkey;
          const chosen = picked?.includes(person.pubkey);
          return (
            <Choice
              key={person.pubkey}
              disabled={self}
              aria-pressed={chosen}
              onClick={() => onPick(person)}
            >
              <Avatar person={person} size={32} showPresence />
              <b className="clip">{person.name}</b>
              <PersonMark person={person} />
              {chosen ? (
                <IconCheck className="end" size={18} aria-hidden />
              ) : (
                <small className="end">
                  {[self ? "You" : verb, noteOn?.(person)].filter(Boolean).join(" · ")}
                </small>
              )}
            </Choice>
          );
        })}
        {found.length === 0 && <p className="none">Nobody to show.</p>}
        {found.length > longest && <p className="none">Type a name to find the others.</p>}
      </div>
    </>
  );
}
