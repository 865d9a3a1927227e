import { NativeSelect, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { type ReactElement, useState } from "react";
import { isLoopback } from "../../../shared/browser";
import { activeInvites, createInvite, type Invite, revokeInvite } from "../../nostr/managing";
import { PlainButton } from "../../ui/buttons";
import { Copyable } from "../../ui/Copyable";
import { ActionForm, Problem } from "../../ui/Form";
import { useSession } from "../../ui/hooks";
import { qrCodeOf } from "../../ui/qr";
import { useLoaded } from "../../ui/useLoaded";
import { count, dayOf } from "../../ui/words";
import { Ask, BackLink, type Question, Step } from "../Step";

const lifetimes = [1, 3, 7, 30].map((days) => ({
  label: count(days, "day"),
  value: `${days * 86_400}`,
}));
const audiences = [
  { label: "One person", value: "1" },
  { label: "Up to 10", value: "10" },
  { label: "Any number", value: "" },
];

/** The form for a new invite, and those that can still be used. */
export function Invites(): ReactElement {
  const { me } = useSession();
  const invites = useLoaded(activeInvites);
  const [link, setLink] = useState("");
  const [question, ask] = useState<Question>();
  if (question) return <Ask question={question} onClose={() => ask(undefined)} />;
  if (link) return <NewLink link={link} onBack={() => setLink("")} />;

  const onCreated = (created: string): void => {
    setLink(created);
    void invites.reload();
  };
  const revocation = (invite: Invite): Question => ({
    title: "Revoke this invite?",
    consequence: "Its link stops working. Those who came in by it stay.",
    verb: "Revoke",
    run: () => revokeInvite(me, invite.id).then(invites.reload),
  });

  return (
    <Step name="Invites">
      <NewInvite onCreated={onCreated} />
      <Problem>{invites.problem}</Problem>
      {invites.value?.map((invite) => (
        <div key={invite.id} className="section apart">
          <span className="two-lines">
            <b className="clip">{invite.label || "Invite"}</b>
            <small>
              {invite.guest && "For guests · "}
              Used {invite.uses}{" "}
              {invite.max_uses ? `of ${count(invite.max_uses, "time")}` : "so far"} · Ends:{" "}
              {dayOf(invite.expires_at)}
            </small>
          </span>
          <PlainButton
            aria-label={`Revoke ${invite.label || "invite"}`}
            onClick={() => ask(revocation(invite))}
          >
            Revoke
          </PlainButton>
        </div>
      ))}
    </Step>
  );
}

function NewInvite({ onCreated }: { onCreated(link: string): void }): ReactElement {
  const { me, channels } = useSession();
  const [label, setLabel] = useInputState("");
  const [uses, setUses] = useInputState("1");
  const [lifetime, setLifetime] = useInputState(`${3 * 86_400}`);
  const [guestIn, setGuestIn] = useInputState("");
  const terms = {
    label: label.trim(),
    ttl_secs: Number(lifetime),
    max_uses: Number(uses) || null,
    guest: guestIn !== "",
    channels: guestIn ? [guestIn] : [],
  };
  const roles = channels
    .all()
    .filter(({ type, archived }) => type !== "dm" && !archived)
    .map(({ id, name }) => ({ label: `A guest, who sees only #${name}`, value: id }));

  return (
    <ActionForm submit="Create invite" action={() => createInvite(me, terms).then(onCreated)}>
      <TextInput
        label="Who is it for?"
        placeholder="Optional"
        maxLength={60}
        value={label}
        onChange={setLabel}
      />
      <NativeSelect
        label="Joins as"
        data={[{ label: "A member", value: "" }, ...roles]}
        value={guestIn}
        onChange={setGuestIn}
      />
      <div className="buttons">
        <NativeSelect label="Lets in" data={audiences} value={uses} onChange={setUses} />
        <NativeSelect label="Lasts" data={lifetimes} value={lifetime} onChange={setLifetime} />
      </div>
    </ActionForm>
  );
}

function NewLink({ link, onBack }: { link: string; onBack(): void }): ReactElement {
  const local = isLoopback(link);
  return (
    <Step name="New invite">
      <BackLink onClick={onBack} />
      <Copyable label="Invite link" value={link} />
      <p className="dim">
        {local
          ? "It only works on this computer. To invite others, turn on sharing in Skep first."
          : "Pass it on now: it is shown only once."}
      </p>
      {!local && <img className="qr" src={qrCodeOf(link)} alt="QR code of the invite link" />}
    </Step>
  );
}
