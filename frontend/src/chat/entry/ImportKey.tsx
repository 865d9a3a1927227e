import { Button, FileButton, PasswordInput, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import type { ReactElement } from "react";
import type { RelayInfo } from "../nostr/http";
import { type Account, loadAccount } from "../state/account";
import { LinkButton } from "../ui/buttons";
import { Form, Problem } from "../ui/Form";
import { useAction } from "../ui/hooks";
import { Card } from "./Card";

interface Props {
  relay: RelayInfo;
  /** The key that the link brought, which needs only its password. */
  locked?: string;
  onKey(account: Account): Promise<void>;
  onBack(): void;
}

/** Takes a key that was saved here, made in Buzz or sent from another device. */
export function ImportKey({ relay, locked, onKey, onBack }: Props): ReactElement {
  const [key, setKey] = useInputState(locked ?? "");
  const [password, setPassword] = useInputState("");
  const action = useAction();

  const submit = async (): Promise<void> => {
    const { readKey } = await import("../nostr/backup");
    const identity = readKey(key, password);
    const current = loadAccount();
    const replaces = current?.secret && current.pubkey !== identity.pubkey;
    if (replaces && !confirm("This browser has another key, which will be erased. Go on?")) return;
    await onKey({ ...identity, saved: true });
  };
  const lead = locked
    ? "Enter the password that you chose on your other device."
    : "Paste the key that you saved here or use in Buzz. It never leaves this browser.";
  return (
    <Card relay={relay} title="Use your key" lead={lead}>
      <Form onSubmit={() => action.run(submit)}>
        {!locked && (
          <TextInput
            label="Secret key"
            placeholder="nsec1… or ncryptsec1…"
            size="md"
            autoComplete="off"
            autoCapitalize="none"
            spellCheck={false}
            autoFocus
            value={key}
            onChange={setKey}
          />
        )}
        {/ncryptsec/i.test(key) && (
          <PasswordInput
            label="Password"
            size="md"
            autoFocus={!!locked}
            value={password}
            onChange={setPassword}
          />
        )}
        <Button type="submit" size="md" loading={action.busy}>
          Continue
        </Button>
      </Form>
      <Problem>{action.problem}</Problem>
      <div className="entry-others">
        {!locked && (
          <FileButton onChange={(file) => file?.slice(0, 1000).text().then(setKey)}>
            {(props) => <LinkButton {...props}>Open a key file</LinkButton>}
          </FileButton>
        )}
        <LinkButton onClick={onBack}>Back</LinkButton>
      </div>
    </Card>
  );
}
