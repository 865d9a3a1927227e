import { sentenceFor } from "./sentences";

/** The relay's "no", as opposed to a failure to reach it. The message is the wire text. */
export class Refusal extends Error {
  /** How many milliseconds to wait, if the same request may succeed later. */
  get retryAfter(): number | undefined {
    if (!this.message.startsWith("rate-limited:")) return undefined;
    return 1000 * Number(/retry in (\d+)s/.exec(this.message)?.[1] ?? 2);
  }

  /** Whether it says that the key may write nothing for now. */
  get barsWriting(): boolean {
    return /need messages:write|timed out until|paused this key/.test(this.message);
  }
}

/** Whether an error says that the join policy must be accepted first. */
export function needsPolicy(error: unknown): boolean {
  return error instanceof Refusal && error.message === "join_policy_required";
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

// The browser's own errors, whose messages are for programmers.
const faults = [TypeError, SyntaxError, RangeError, DOMException];

/** An error as a sentence for a person. */
export function explain(error: unknown): string {
  if (error instanceof Refusal) return sentenceFor(error.message);
  if (!(error instanceof Error)) return String(error);
  if (error.name === "QuotaExceededError") return "This browser’s storage is full.";
  if (!faults.some((fault) => error instanceof fault)) return error.message;

  console.error(error);
  return "That didn’t work. Check your connection, or reload the page.";
}
