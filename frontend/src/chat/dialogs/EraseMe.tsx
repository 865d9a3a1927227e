import { Button, Checkbox } from "@mantine/core";
import { type ReactElement, useState } from "react";
import { vanish } from "../nostr/commands";
import { signOut } from "../state/account";
import { LinkButton } from "../ui/buttons";
import { Form, Problem } from "../ui/Form";
import { useAction, useSession } from "../ui/hooks";

/** The request that the community erase all of one's data (NIP-62). */
export function EraseMe(): ReactElement {
  const { connection } = useSession();
  const action = useAction();
  const [asked, setAsked] = useState(false);
  const erase = async (): Promise<void> => {
    await connection.publish(vanish());
    signOut();
  };

  if (!asked) {
    return (
      <LinkButton className="danger" onClick={() => setAsked(true)}>
        Erase my data
      </LinkButton>
    );
  }
  return (
    <Form onSubmit={() => action.run(erase)}>
      <h3>Erase my data</h3>
      <p className="dim">
        Your messages, direct messages, reactions, profile, files and workflows are erased from this
        community. Other people’s replies stay. You leave it, unless you own it, and this browser
        forgets your key.
      </p>
      <Checkbox required autoFocus label="I understand that this cannot be undone" />
      <Button type="submit" color="red" loading={action.busy}>
        Erase for good
      </Button>
      <Problem>{action.problem}</Problem>
    </Form>
  );
}
