import { Button, TextInput } from "@mantine/core";
import { generateSecretKey } from "nostr-tools/pure";
import { type ReactElement, useEffect, useEffectEvent, useState } from "react";
import { type RelayInfo, request } from "../nostr/http";
import { extensionIdentity, identityOf } from "../nostr/identity";
import { explain, Refusal } from "../nostr/refusal";
import { type Account, loadAccount, storeAccount } from "../state/account";
import { Form, Problem } from "../ui/Form";
import { useAction } from "../ui/hooks";
import { Card } from "./Card";
import { ImportKey } from "./ImportKey";
import { hasAsked, Rejoin } from "./Rejoin";
import { SignOut } from "./SignOut";
import { present, readTicket, type Ticket } from "./ticket";

interface Props {
  relay: RelayInfo;
  onEnter(account: Account): void;
}

/** Gets this browser a key, and that key into the community. */
export function Welcome({ relay, onEnter }: Props): ReactElement {
  const [ticket] = useState(readTicket);
  const [known] = useState(loadAccount);
  const [importing, setImporting] = useState(ticket?.type === "key");
  const [rejoining, setRejoining] = useState(() => !ticket && hasAsked());
  const [name, setName] = useState(known ? "" : (ticket?.name ?? ""));
  const action = useAction();

  const enter = async (account: Account): Promise<void> => {
    const arrival = await present(account, ticket);
    onEnter({ ...account, arriving: { ...account.arriving, ...arrival } });
  };
  const enterAsNew = (): Promise<void> => {
    const account = loadAccount() ?? identityOf(generateSecretKey());
    const named = name.trim() ? { ...account, arriving: { name: name.trim() } } : account;
    // The key is kept first: were the reply lost, the seat would go to a key that nobody has.
    storeAccount(named);
    return enter(named);
  };
  const enterByExtension = async (): Promise<void> =>
    enter({ ...(await extensionIdentity()), saved: true, arriving: { name: name.trim() } });

  // Only a rejoin link, which retires a key, needs a yes from somebody who has been here.
  const hurry = useEffectEvent(() => {
    if (known && (ticket?.type === "invite" || ticket?.type === "admin")) action.run(enterAsNew);
  });
  useEffect(() => hurry(), []);

  const mayEnter = (ticket && ticket.type !== "key") || known || !relay.supported_nips.includes(43);
  const turnedAway = !mayEnter && !ticket && !hasAsked();
  useEffect(() => {
    // With no key to be refused by, this browser would be missing from the operator's door log.
    if (turnedAway) request("/chat/turned-away", { method: "POST" }).catch(() => {});
  }, [turnedAway]);

  if (rejoining)
    return <Rejoin relay={relay} onEnter={onEnter} onBack={() => setRejoining(false)} />;
  if (importing) {
    const locked = ticket?.type === "key" ? ticket.code : undefined;
    return (
      <ImportKey relay={relay} locked={locked} onKey={enter} onBack={() => setImporting(false)} />
    );
  }
  const asksName = !known && ticket?.type !== "rejoin";
  return (
    <Card relay={relay} {...(mayEnter ? greeting(relay, asksName, ticket) : closedDoor(relay))}>
      {mayEnter && (
        <Form onSubmit={() => action.run(enterAsNew)}>
          {asksName && (
            <TextInput
              label="Your name"
              size="md"
              autoComplete="name"
              autoFocus
              required
              withAsterisk={false}
              pattern=".*\S.*"
              maxLength={80}
              value={name}
              onChange={(event) => setName(event.target.value)}
            />
          )}
          <Button type="submit" size="md" loading={action.busy}>
            {ticket?.name ? "Ask to join" : asksName ? "Start chatting" : "Continue"}
          </Button>
        </Form>
      )}
      <Problem>{action.problem}</Problem>
      {action.problem === explain(policyRefusal) && (
        <Button
          component="a"
          variant="default"
          href={`/invite/${encodeURIComponent(ticket?.code ?? "")}`}
        >
          Read the terms
        </Button>
      )}
      <div className="entry-others">
        {known ? (
          action.problem && <SignOut label="Start again with a new key" />
        ) : (
          <>
            <button type="button" className="link" onClick={() => setImporting(true)}>
              I already have a key
            </button>
            {(!ticket || ticket.type === "invite") && (
              <button type="button" className="link" onClick={() => setRejoining(true)}>
                I lost my key
              </button>
            )}
            {window.nostr && (
              <button type="button" className="link" onClick={() => action.run(enterByExtension)}>
                Use my Nostr extension
              </button>
            )}
          </>
        )}
      </div>
    </Card>
  );
}

const policyRefusal = new Refusal("join_policy_required");

interface Words {
  title: string;
  lead: string;
}

function greeting(relay: RelayInfo, asksName: boolean, ticket?: Ticket): Words {
  if (ticket?.type === "rejoin") {
    return {
      title: "Welcome back",
      lead: `This link moves your name, role and channels in ${relay.name} to this browser. Your old key stops working, and its direct messages stay behind.`,
    };
  }
  return {
    title: `Welcome to ${relay.name}`,
    lead: asksName
      ? "Pick the name that others will see. You need no account and no password."
      : "You’ll come in with the key that this browser already has.",
  };
}

function closedDoor(relay: RelayInfo): Words {
  return {
    title: `${relay.name} is private`,
    lead: "To come in, open an invite link. If you have been here before and lost your key, ask to rejoin.",
  };
}
