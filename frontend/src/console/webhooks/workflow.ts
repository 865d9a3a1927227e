import type { Person } from "../ui/keys";

/** A workflow. A webhook is one whose trigger is "webhook". */
export interface Workflow {
  id: string;
  name: string;
  trigger: keyof typeof triggerWords;
  channel_id: string;
  channel_name: string;
  owner: Person;
  state: "active" | "disabled" | "no_authority" | "archived";
  /** Why it is not active, in a sentence. */
  reason: string;
  /** The operator's switch; the YAML has one of its own. */
  enabled: boolean;
  /** Empty unless it is a webhook. */
  url: string;
  yaml: string;
  last_run_at: number | null;
  last_run_status: Run["status"] | "";
  /** When a caller last sent the secret as ?secret=. */
  secret_in_url_at: number | null;
  next_times: number[];
  /** Its schedule's; empty if it has none. */
  timezone: string;
  /** Where it does not do what its YAML says, as clauses. */
  warnings: string[];
  /** How many runs wait for an approval. */
  waiting: number;
}

/** One run of a workflow. */
export interface Run {
  id: string;
  status: "pending" | "running" | "waiting_approval" | "completed" | "failed" | "cancelled";
  /** What started it: a trigger's name, or "manual". */
  origin: string;
  created_at: number;
  error: string;
  steps: { id: string; action: string; status: string; detail: string }[];
  approval: { message: string; approver: Person | null; expires_at: number } | null;
}

/** The reply to a call that may have made a secret. Without one, only the id is set. */
export interface Saved {
  id: string;
  url: string;
  secret: string;
  curl: string;
  github_step: string;
  /** Whether the URL can be reached from the internet. */
  public: boolean;
}

/** What starts a workflow, for people. */
export const triggerWords = {
  webhook: "Webhook",
  message_posted: "On a message",
  reaction_added: "On a reaction",
  diff_posted: "On a diff",
  schedule: "On a schedule",
};
