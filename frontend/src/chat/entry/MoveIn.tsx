import { Loader } from "@mantine/core";
import { type ReactElement, useEffect, useState } from "react";
import { relayInfo } from "../nostr/http";
import { explain } from "../nostr/refusal";
import { loadAccount } from "../state/account";
import { type Belongings, receive, storeBelongings } from "../state/move";
import { LinkButton, PlainButton } from "../ui/buttons";
import { Card } from "./Card";

/** The page that the old address opens at the new one. It asks only before it replaces a key. */
export function MoveIn(): ReactElement {
  const [conflict, setConflict] = useState<Belongings>();
  const [problem, setProblem] = useState("");

  useEffect(() => {
    const moveIn = async (): Promise<void> => {
      await relayInfo(); // Sets the clock.
      const belongings = await receive();
      const here = loadAccount();
      if (here && here.pubkey !== belongings.account.pubkey) setConflict(belongings);
      else storeBelongings(belongings);
    };
    moveIn().catch((error) => setProblem(explain(error)));
  }, []);

  if (problem) {
    return <Card title="You haven’t moved" lead={`${problem} Nothing was lost.`} />;
  }
  if (!conflict) return <Loader className="centered" aria-label="Moving" role="status" />;

  return (
    <Card
      title="This browser has another key here"
      lead="Moving erases it. Unless you have saved that key, you can’t come back as that person without a rejoin link."
    >
      <PlainButton onClick={() => close()}>Keep both as they are</PlainButton>
      <LinkButton className="danger" onClick={() => storeBelongings(conflict)}>
        Erase it and move
      </LinkButton>
    </Card>
  );
}
