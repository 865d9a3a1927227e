import { Button, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { generateSecretKey } from "nostr-tools/pure";
import { type ReactElement, useEffect, useEffectEvent, useState } from "react";
import { type RelayInfo, request } from "../nostr/http";
import { extensionIdentity, identityOf } from "../nostr/identity";
import { needsPolicy } from "../nostr/refusal";
import { type Account, loadAccount, storeAccount } from "../state/account";
import { LinkButton, PlainButton } from "../ui/buttons";
import { Form, Problem } from "../ui/Form";
import { useAction } from "../ui/hooks";
import { Card } from "./Card";
import { ImportKey } from "./ImportKey";
import { hasAsked, Rejoin } from "./Rejoin";
import { SignOut } from "./SignOut";
import { claim, invitePage, readTicket, type Ticket } from "./ticket";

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
  const [name, setName] = useInputState(known ? "" : (ticket?.name ?? ""));
  const action = useAction();

  const enter = (account: Account): Promise<void> => claim(account, ticket).then(onEnter);
  const enterAsNew = (): Promise<void> => {
    const account = loadAccount() ?? identityOf(generateSecretKey());
    const named = name.trim() ? { ...account, arriving: { name: name.trim() } } : account;
    // The key is kept first: were the reply lost, the invite would go to a key that nobody has.
    storeAccount(named);
    return enter(named);
  };
  const enterByExtension = async (): Promise<void> =>
    enter({ ...(await extensionIdentity()), saved: true, arriving: { name: name.trim() } });

  // Only a rejoin link, which retires a key, needs a yes from somebody who has been here.
  const enterAtOnce = useEffectEvent(() => {
    if (known && (ticket?.type === "invite" || ticket?.type === "admin")) action.run(enterAsNew);
  });
  useEffect(() => enterAtOnce(), []);

  const isOpen = !relay.supported_nips.includes(membershipNip);
  const mayEnter = (ticket && ticket.type !== "key") || known || isOpen;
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
  const words = mayEnter ? greeting(relay, asksName, ticket) : privateGreeting(relay);
  return (
    <Card relay={relay} {...words}>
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
              onChange={setName}
            />
          )}
          <Button type="submit" size="md" loading={action.busy}>
            {ticket?.name ? "Ask to join" : asksName ? "Start chatting" : "Continue"}
          </Button>
        </Form>
      )}
      <Problem>{action.problem}</Problem>
      {needsPolicy(action.error) && (
        <PlainButton component="a" href={invitePage(ticket)}>
          Read the terms
        </PlainButton>
      )}
      <div className="entry-others">
        {known ? (
          action.problem && <SignOut label="Start again with a new key" />
        ) : (
          <>
            <LinkButton onClick={() => setImporting(true)}>I already have a key</LinkButton>
            {(!ticket || ticket.type === "invite") && (
              <LinkButton onClick={() => setRejoining(true)}>I lost my key</LinkButton>
            )}
            {window.nostr && (
              <LinkButton onClick={() => action.run(enterByExtension)}>
                Use my Nostr extension
              </LinkButton>
            )}
          </>
        )}
      </div>
    </Card>
  );
}

/** The NIP of a relay that lets only members in. */
const membershipNip = 43;

interface Words {
  title: string;
  lead: string;
}

function greeting(relay: RelayInfo, asksName: boolean, ticket?: Ticket): Words {
  if (ticket?.type === "rejoin") {
    return {
      title: "Welcome back",
      lead:
        `This link moves your name, role and channels in ${relay.name} to this browser. ` +
        "Your old key stops working, and its direct messages stay behind.",
    };
  }
  return {
    title: `Welcome to ${relay.name}`,
    lead: asksName
      ? "Pick the name that others will see. You need no account and no password."
      : "You’ll come in with the key that this browser already has.",
  };
}

function privateGreeting(relay: RelayInfo): Words {
  return {
    title: `${relay.name} is private`,
    lead: "To come in, open an invite link. If you have been here before and lost your key, ask to rejoin.",
  };
}
