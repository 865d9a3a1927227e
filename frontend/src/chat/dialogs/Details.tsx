import { Button } from "@mantine/core";
import { type ReactElement, useState } from "react";
import { addMember, leave } from "../nostr/templates";
import type { Channel } from "../state/channels";
import { Problem } from "../ui/Form";
import { useAction, useSession } from "../ui/hooks";
import { home } from "../ui/route";
import { PeopleList } from "./People";

/** Who is in a channel, with the ways to add somebody and to leave. */
export function Details({ channel, onLeft }: { channel: Channel; onLeft(): void }): ReactElement {
  const { people, connection } = useSession();
  const action = useAction();
  const [adding, setAdding] = useState(false);
  const quit = async (): Promise<void> => {
    await connection.publish(leave(channel.id));
    onLeft();
    location.hash = home;
  };
  return (
    <>
      {channel.about && <p className="dim">{channel.about}</p>}
      <Problem>{action.problem}</Problem>
      {adding ? (
        <PeopleList
          key="others"
          people={people.all().filter(({ pubkey }) => !channel.members.has(pubkey))}
          verb="Add"
          onPick={({ pubkey }) =>
            action.run(() => connection.publish(addMember(channel.id, pubkey)))
          }
        />
      ) : (
        <PeopleList people={[...channel.members.keys()].map((pubkey) => people.get(pubkey))} />
      )}
      {channel.joined && channel.type !== "dm" && (
        <div className="apart">
          <Button variant="default" onClick={() => setAdding(!adding)}>
            {adding ? "Done" : "Add people"}
          </Button>
          <button type="button" className="link danger" onClick={() => action.run(quit)}>
            Leave channel
          </button>
        </div>
      )}
    </>
  );
}
