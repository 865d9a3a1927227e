import { NativeSelect, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import type { ReactNode } from "react";
import { count } from "../ui/format";

/** A way to restrict a key and its agents. */
export type Sanction = "ban" | "timeout";

/** What each sanction does to a person. */
export const effects: Record<Sanction, string> = {
  ban: "They and their agents are disconnected at once, and no invite lets them back in.",
  timeout: "They and their agents can still read, but cannot write.",
};

const hour = 3600;
const spans = [
  { label: "10 minutes", value: "600" },
  { label: "1 hour", value: `${hour}` },
  ...[1, 7, 30].map((days) => ({ label: count(days, "day"), value: `${days * 24 * hour}` })),
];
const lengths: Record<Sanction, typeof spans> = {
  ban: [{ label: "Until you lift it", value: "" }, ...spans],
  timeout: spans,
};

interface Penalty {
  /** The fields of the control API's request. */
  body: { seconds: number | null; reason: string };
  fields: ReactNode;
}

/** Asks for a reason and, if there is a sanction, for its length. `readers` says who is told. */
export function usePenalty(sanction: Sanction | undefined, readers: string): Penalty {
  const [chosen, choose] = useInputState("");
  const [reason, setReason] = useInputState("");
  const length = sanction === "timeout" ? chosen || `${hour}` : chosen;
  return {
    body: { seconds: length ? Number(length) : null, reason },
    fields: (
      <>
        {sanction && (
          <NativeSelect label="Length" data={lengths[sanction]} value={length} onChange={choose} />
        )}
        <TextInput
          label="Reason"
          description={`Optional. It goes to ${readers} in a direct message.`}
          value={reason}
          onChange={setReason}
        />
      </>
    ),
  };
}
