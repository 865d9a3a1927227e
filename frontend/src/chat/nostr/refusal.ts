/** The relay's "no", as opposed to a failure to reach it. The message is the wire text. */
export class Refusal extends Error {
  /** How many milliseconds to wait, if the same request may succeed later. */
  get retryAfter(): number | undefined {
    if (!this.message.startsWith("rate-limited:")) return undefined;
    return 1000 * Number(/retry in (\d+)s/.exec(this.message)?.[1] ?? 2);
  }
}

/** The relay gave no answer, so a write may or may not have been stored. */
export class Unreachable extends Error {
  constructor() {
    super(
      navigator.onLine
        ? "The host’s computer is asleep or away, or can’t be reached from here."
        : "This device is offline.",
    );
  }
}

const sentences: Record<string, string> = {
  invite_invalid: "This invite no longer works. Ask whoever sent it for a new one.",
  invite_expired: "This invite has expired. Ask whoever sent it for a new one.",
  invite_exhausted: "This invite has been used up. Ask whoever sent it for a new one.",
  approval_declined: "Your request to join was declined.",
  approval_queue_full: "Too many people are waiting to join. Try again later.",
  ticket_invalid: "This link works once, for 15 minutes. Ask for a new one.",
  join_policy_required: "Please accept this community’s terms first.",
};

/** An error as a sentence for a person. */
export function explain(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  if (!(error instanceof Refusal)) return message;
  const reason = message
    .replace(/^[a-z-]+: /, "")
    .replace(/until (\d+)$/, (_, unix) => `until ${new Date(unix * 1000).toLocaleString()}`);
  const [code = ""] = message.split(" (");
  return sentences[code] ?? `${reason.charAt(0).toUpperCase()}${reason.slice(1)}.`;
}
