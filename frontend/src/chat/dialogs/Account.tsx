import { Button, PasswordInput, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { hexToBytes } from "@noble/hashes/utils.js";
import { npubEncode, nsecEncode } from "nostr-tools/nip19";
import { type ReactElement, useState } from "react";
import { isLoopback, saveAs } from "../../shared/browser";
import { SignOut } from "../entry/SignOut";
import { relayUrl } from "../nostr/http";
import { updateAccount } from "../state/account";
import { rename } from "../state/actions";
import { PlainButton } from "../ui/buttons";
import { Copyable } from "../ui/Copyable";
import { Form, Problem } from "../ui/Form";
import { useAction, useSession } from "../ui/hooks";
import { EraseMe } from "./EraseMe";
import { Picture } from "./Picture";

/** One's name, and the ways to keep one's key and take it elsewhere. */
export function Account(): ReactElement {
  const { me } = useSession();
  return (
    <>
      <Picture />
      <Name />
      <Copyable label="Public key" value={npubEncode(me.pubkey)} />
      {me.secret ? (
        <>
          <Backup secret={me.secret} />
          <TakeToBuzz secret={me.secret} />
        </>
      ) : (
        <p className="dim">Your Nostr extension keeps your secret key.</p>
      )}
      <div className="section">
        <SignOut label="Sign out of this browser" />
      </div>
      <div className="section">
        <EraseMe />
      </div>
    </>
  );
}

function Name(): ReactElement {
  const session = useSession();
  const action = useAction();
  const self = session.people.get(session.me.pubkey);
  const current = self.ownName;
  const [name, setName] = useInputState(current);
  return (
    <Form onSubmit={() => action.run(() => rename(session, name.trim()))}>
      <div className="side-by-side">
        <TextInput label="Your name" maxLength={80} value={name} onChange={setName} />
        <PlainButton
          type="submit"
          loading={action.busy}
          disabled={["", current].includes(name.trim())}
        >
          Rename
        </PlainButton>
      </div>
      <Problem>{action.problem}</Problem>
    </Form>
  );
}

// A link to this address would lead another device to itself.
const onLoopback = isLoopback(location.href);

function Backup({ secret }: { secret: string }): ReactElement {
  const action = useAction();
  const [password, setPassword] = useInputState("");
  const [locked, setLocked] = useState<{ key: string; link: string; code: string }>();
  const lock = async (): Promise<void> => {
    const [{ lockKey }, { qrCodeOf }] = await Promise.all([
      import("../nostr/backup"),
      import("../ui/qr"),
    ]);
    const key = lockKey(secret, password);
    const link = `${location.origin}${location.pathname}#key=${key}`;
    setLocked({ key, link, code: qrCodeOf(link) });
  };
  const [saved, setSaved] = useState(false);
  const markSaved = (): void => {
    updateAccount({ saved: true });
    setSaved(true);
  };
  const download = (key: string): void => {
    saveAs(URL.createObjectURL(new Blob([`${key}\n`])), "skep-key.ncryptsec");
    markSaved();
  };
  return (
    <section className="section form">
      <h3>Save your key, or use it on another device</h3>
      {locked ? (
        <>
          <p className="dim">
            {onLoopback
              ? "Keep the file. On another device, open the community’s " +
                "shared address and choose “I already have a key”."
              : "Keep the file, or scan the code on your other device. Both need your password."}
          </p>
          <Button autoFocus onClick={() => download(locked.key)}>
            Download key file
          </Button>
          {!onLoopback && (
            <>
              {" "}
              <img className="qr" src={locked.code} alt="QR code of the link for another device" />
              <Copyable label="Link for another device" value={locked.link} />
              <PlainButton disabled={saved} onClick={markSaved}>
                {saved ? "Your key is saved" : "It’s on my other device now"}
              </PlainButton>
            </>
          )}
        </>
      ) : (
        <Form onSubmit={() => action.run(lock)}>
          <p className="dim">
            Your key is who you are here. This browser keeps it for this address only, and loses it
            when its data is cleared. Safari does that after seven days without a visit.
          </p>
          <div className="side-by-side">
            <PasswordInput
              label="Choose a password"
              autoComplete="new-password"
              required
              withAsterisk={false}
              minLength={8}
              value={password}
              onChange={setPassword}
            />
            <Button type="submit" loading={action.busy}>
              Lock a copy
            </Button>
          </div>
          <Problem>{action.problem}</Problem>
        </Form>
      )}
    </section>
  );
}

function TakeToBuzz({ secret }: { secret: string }): ReactElement {
  const [shown, setShown] = useState(false);

  return (
    <section className="section form">
      <h3>Take it to Buzz</h3>
      <p className="dim">
        Import your key file or your secret key in the Buzz app, then{" "}
        <a href={`buzz://connect?relay=${encodeURIComponent(relayUrl())}`}>
          connect it to this community
        </a>
        .
      </p>
      {shown ? (
        <Copyable
          label="Secret key (whoever has it is you)"
          value={nsecEncode(hexToBytes(secret))}
        />
      ) : (
        <PlainButton onClick={() => setShown(true)}>Show secret key</PlainButton>
      )}
    </section>
  );
}
