import { Button, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { generateSecretKey } from "nostr-tools/pure";
import { type ReactElement, useState } from "react";
import { shortNpub } from "../../shared/keys";
import { post, type RelayInfo } from "../nostr/http";
import { type Identity, identityOf } from "../nostr/identity";
import type { Account } from "../state/account";
import { LocalStore } from "../state/storage";
import { LinkButton } from "../ui/buttons";
import { Form, Problem } from "../ui/Form";
import { useAction, usePolling } from "../ui/hooks";
import { Card } from "./Card";

/** A new key that asks for the place of a lost one. */
interface Asking extends Identity {
  name: string;
}

interface Reply {
  status: "waiting" | "admitted" | "declined";
  former_pubkey: string | null;
}

interface Props {
  relay: RelayInfo;
  onEnter(account: Account): void;
  onBack(): void;
}

const store = new LocalStore<Asking>("rejoin");

// The relay takes ten a minute.
const askEvery = 8000;

/** Whether this browser has asked for a lost key's place, and has yet to see the answer. */
export function hasAsked(): boolean {
  return !!store.get("asking");
}

/** Asks the operator to give a member's place to a new key, and waits for the answer. */
export function Rejoin({ relay, onEnter, onBack }: Props): ReactElement {
  const [asking, setAsking] = useState(() => store.get("asking"));
  const [name, setName] = useInputState(asking?.name ?? "");
  const [declined, setDeclined] = useState(false);
  const action = useAction();

  const ask = async ({ name, ...me }: Asking): Promise<void> => {
    const { status, former_pubkey } = await post<Reply>(me, "/api/tickets/ask", { name });
    setDeclined(status === "declined");
    if (status !== "admitted") return;

    onEnter({ ...me, arriving: former_pubkey ? { formerKey: former_pubkey } : { name } });
    store.remove("asking");
  };
  const begin = async (): Promise<void> => {
    // The key is kept first: were the reply lost, the place could go to a key that nobody has.
    const me = store.get("asking") ?? identityOf(generateSecretKey());
    const fresh = { ...me, name: name.trim() };
    store.put("asking", fresh);
    await ask(fresh);
    setAsking(fresh);
  };
  const leave = (): void => {
    if (declined) store.remove("asking");
    onBack();
  };

  usePolling(() => asking && action.run(() => ask(asking)), askEvery);

  const back = (
    <div className="entry-others">
      <LinkButton onClick={leave}>Back</LinkButton>
    </div>
  );
  if (declined) {
    const lead = `Whoever runs ${relay.name} declined your request. Talk to them if that was a mistake.`;
    return (
      <Card relay={relay} title="You weren’t let back in" lead={lead}>
        {back}
      </Card>
    );
  }
  if (asking) {
    const lead =
      `Tell whoever runs ${relay.name} that you have asked, and read them this key, ` +
      "so that they know it is you. You may close this page and come back within a week.";
    return (
      <Card relay={relay} title="Waiting for an answer" lead={lead}>
        <p role="status">
          <code>{shortNpub(asking.pubkey)}</code>
        </p>
        <Problem>{action.problem}</Problem>
        {back}
      </Card>
    );
  }

  const lead =
    `Whoever runs ${relay.name} can move your name, role and channels to this browser. ` +
    "Your direct messages stay behind.";
  return (
    <Card relay={relay} title="Lost your key?" lead={lead}>
      <Form onSubmit={() => action.run(begin)}>
        <TextInput
          label="The name that you had here"
          size="md"
          autoFocus
          required
          withAsterisk={false}
          maxLength={64}
          value={name}
          onChange={setName}
        />
        <Button type="submit" size="md" loading={action.busy}>
          Ask to rejoin
        </Button>
      </Form>
      <Problem>{action.problem}</Problem>
      {back}
    </Card>
  );
}
