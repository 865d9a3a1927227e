import { Button, Loader } from "@mantine/core";
import { type ReactElement, useState } from "react";
import type { RelayInfo } from "../nostr/http";
import { explain, needsPolicy, Refusal, Unreachable } from "../nostr/refusal";
import type { Account } from "../state/account";
import { usePolling } from "../ui/hooks";
import { Card } from "./Card";
import { SignOut } from "./SignOut";
import { claim, invitePage } from "./ticket";

interface Props {
  relay: RelayInfo;
  account: Account;
  onEnter(account: Account): void;
}

// The relay takes ten claims a minute from a key.
const askEvery = 7000;

const final = /^(invite_|approval_declined|join_policy_|restricted:|blocked:)/;

/** Waits for the answer to a request to join, and comes in by itself on a yes. */
export function Waiting({ relay, account, onEnter }: Props): ReactElement {
  const ticket = account.arriving?.asked;
  const [error, setError] = useState<unknown>();
  const refused = error instanceof Refusal && final.test(error.message);

  const ask = async (): Promise<void> => {
    if (refused) return;

    const claimed = await claim(account, ticket);
    setError(undefined);
    if (!claimed.arriving?.asked) onEnter(claimed);
  };
  usePolling(() => ask().catch(setError), askEvery);

  if (refused) {
    return (
      <Card relay={relay} title={`You aren’t in ${relay.name}`} lead={explain(error)}>
        {needsPolicy(error) && (
          <Button component="a" href={invitePage(ticket)}>
            Read the terms
          </Button>
        )}
        <SignOut label="Use another key" />
      </Card>
    );
  }

  const lead =
    error instanceof Unreachable
      ? error.message
      : `Whoever runs ${relay.name} has your request. You’ll come in as soon as they admit you. ` +
        "You can close this page and open it again later.";
  return (
    <Card relay={relay} title="Waiting for approval" lead={lead}>
      <Loader type="dots" mx="auto" aria-hidden />
    </Card>
  );
}
