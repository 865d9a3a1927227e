import { Button, FileButton, PasswordInput, TextInput } from "@mantine/core";
import { type ReactElement, useState } from "react";
import type { RelayInfo } from "../nostr/http";
import { type Account, loadAccount } from "../state/account";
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
  const [key, setKey] = useState(locked ?? "");
  const [password, setPassword] = useState("");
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
            onChange={(event) => setKey(event.target.value)}
          />
        )}
        {/ncryptsec/i.test(key) && (
          <PasswordInput
            label="Password"
            size="md"
            autoFocus={!!locked}
            value={password}
            onChange={(event) => setPassword(event.target.value)}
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
            {(props) => (
              <button type="button" className="link" {...props}>
                Open a key file
              </button>
            )}
          </FileButton>
        )}
        <button type="button" className="link" onClick={onBack}>
          Back
        </button>
      </div>
    </Card>
  );
}
