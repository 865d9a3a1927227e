import { NativeSelect, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import type { ReactElement } from "react";
import { impose, type Sanction } from "../../nostr/commands";
import type { Person } from "../../state/people";
import { useSession } from "../../ui/hooks";
import { count } from "../../ui/words";
import { Ask } from "../Step";

const spans = [
  { label: "1 hour", value: "3600" },
  ...[1, 7, 30].map((days) => ({ label: count(days, "day"), value: `${days * 86_400}` })),
];

const sanctions = {
  timeout: {
    verb: "Time out",
    consequence: "They and their agents can still read, but can’t write.",
    lengths: spans,
  },
  ban: {
    verb: "Ban",
    consequence: "They and their agents are disconnected at once, and no invite lets them back in.",
    lengths: [{ label: "Until it is lifted", value: "0" }, ...spans],
  },
};

interface Props {
  sanction: Sanction;
  person: Person;
  /** What follows once the relay has imposed it. */
  onImposed(): Promise<unknown>;
  onClose(): void;
}

/** The step that asks for the length and the reason of a timeout or ban. */
export function Restrict({ sanction, person, onImposed, onClose }: Props): ReactElement {
  const { connection } = useSession();
  const { verb, consequence, lengths } = sanctions[sanction];
  const [seconds, setSeconds] = useInputState(lengths[0]?.value ?? "");
  const [reason, setReason] = useInputState("");
  const run = async (): Promise<void> => {
    await connection.publish(impose(sanction, person.pubkey, Number(seconds), reason.trim()));
    await onImposed();
  };

  return (
    <Ask question={{ title: `${verb} ${person.name}?`, consequence, verb, run }} onClose={onClose}>
      <NativeSelect label="Length" data={lengths} value={seconds} onChange={setSeconds} />
      <TextInput
        label="Reason"
        description="Optional. It goes to them in a direct message."
        maxLength={250}
        value={reason}
        onChange={setReason}
      />
    </Ask>
  );
}
