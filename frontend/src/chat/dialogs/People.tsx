import { TextInput } from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";
import { type ReactElement, useEffect, useState } from "react";
import type { Place } from "../nostr/templates";
import { openDM } from "../state/actions";
import type { Person } from "../state/people";
import { AgentMark, Avatar } from "../ui/Avatar";
import { Problem } from "../ui/Form";
import { useAction, useSession } from "../ui/hooks";
import { fits } from "../ui/words";

/** Everybody in the community. Picking somebody opens a direct message. */
export function People({ onShow }: { onShow(place: Place): void }): ReactElement {
  const session = useSession();
  const action = useAction();
  useEffect(() => void session.beat(), [session]);
  const message = async ({ pubkey }: Person): Promise<void> =>
    onShow({ channel: await openDM(session, [pubkey]) });
  return (
    <>
      <Problem>{action.problem}</Problem>
      <PeopleList
        people={session.people.all()}
        verb="Message"
        onPick={(person) => action.run(() => message(person))}
      />
    </>
  );
}

interface ListProps {
  people: Person[];
  /** What picking somebody does. */
  verb?: string;
  onPick?(person: Person): void;
}

const longest = 100;

/** People to look through, those who are there first. */
export function PeopleList({ people, verb, onPick }: ListProps): ReactElement {
  const { me } = useSession();
  const [typed, setTyped] = useState("");
  const rank = ({ presence }: Person): number => ["online", "away", "offline"].indexOf(presence);
  const found = people.filter(({ name }) => fits(name, typed)).sort((a, b) => rank(a) - rank(b));
  return (
    <>
      <TextInput
        aria-label="Find somebody"
        placeholder="Find somebody"
        leftSection={<IconSearch size={16} />}
        data-autofocus
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <div>
        {found.slice(0, longest).map((person) => {
          const self = person.pubkey === me.pubkey;
          return (
            <button
              key={person.pubkey}
              type="button"
              className="choice"
              disabled={self || !onPick}
              onClick={() => onPick?.(person)}
            >
              <Avatar person={person} size={32} showPresence />
              <b className="clip">{person.name}</b>
              <AgentMark person={person} />
              <small className="end">{self ? "You" : verb}</small>
            </button>
          );
        })}
        {found.length === 0 && <p className="none">Nobody to show.</p>}
        {found.length > longest && <p className="none">Type a name to find the others.</p>}
      </div>
    </>
  );
}
