import type { UseQueryResult } from "@tanstack/react-query";
import { api } from "../api/client";
import { useGet } from "../api/hooks";
import type { Status } from "../api/status";
import { capital } from "../ui/format";

/** What a setting can hold. */
export type Value = boolean | number | string | string[];

/** A setting, as the control API describes it. */
export interface Setting {
  name: string;
  type: "bool" | "int" | "string" | "list";
  value: Value | null;
  default: Value | null;
  help: string;
  /** The flag or variable that outranks the console, if any. */
  pinned_by: string;
  /** Its value comes with the password masked. */
  secret: boolean;
  /** A change makes every client reconnect. */
  reopens: boolean;
}

/** The sections of the Settings screen, with each setting's label. The rest go under Advanced. */
export const sections: Record<string, Record<string, string>> = {
  Access: {
    open: "Open to everyone",
    "agents-via-owner": "Let members bring their agents",
    "agents-paused": "Pause all agents",
    allowlist: "Enforce the allowlist",
  },
  Sharing: {
    lan: "Share on every network",
    "lan-name": "Name on the network",
    "keep-awake": "Keep this computer awake",
  },
  Limits: {
    "messages-per-min": "Messages a minute, per person",
    "agent-messages-per-min": "Messages a minute, per agent",
    "api-calls-per-min": "HTTP calls a minute",
    "ws-events-per-sec": "Requests a second",
    "connections-per-min": "New connections a minute",
    "webhook-calls-per-min": "Calls a minute, per webhook",
    "max-connections": "Connections at once",
    redis: "Redis URL",
  },
  Files: {
    "file-reads": "Who may read files",
    "file-quota-mb": "Quota in megabytes",
    "uploads-per-min": "Uploads a minute",
  },
  Git: {
    "git-max-push-bytes": "Largest push, in bytes",
    "git-max-repo-bytes": "Largest repository, in bytes",
    "git-dir": "Folder for repositories",
  },
  "Uploads in S3": {
    s3: "Bucket URL",
    "s3-region": "Region",
    "s3-access-key": "Access key",
    "s3-secret-key": "Secret key",
    "s3-virtual-host": "Bucket in the host name",
  },
  Connections: {
    listen: "Listen on",
    "public-url": "Public URL",
    "trusted-proxies": "Trusted proxies",
    "cors-origins": "Allowed web origins",
    "workflow-hosts": "Local hosts that workflows may call",
    "pairing-url": "Pairing URL",
    "tls-cert": "TLS certificate",
    "tls-key": "TLS key",
  },
};

/** Switches that change who gets in ask before they go on, with these words. */
export const warnings: Record<string, string> = {
  open: "Anyone who can reach the relay will be able to read open channels and write, with no invite.",
  lan: "Skep will be reachable on every network that this computer joins, a café’s too, with no question asked.",
  allowlist: "Only keys on the allowlist will get in, whether or not they are members.",
};

/** A setting's name for people. */
export function labelOf(name: string): string {
  const label = Object.values(sections).find((labels) => name in labels)?.[name];
  return label ?? capital(name.replaceAll("-", " "));
}

/** All settings. */
export function useSettings(): UseQueryResult<Setting[]> {
  return useGet<Setting[]>("/settings");
}

/** Changes one setting at once. Null puts its default back. */
export async function saveSetting(name: string, value: Value | null): Promise<void> {
  await api.patch("/settings", { [name]: value });
  // The old value may be what kept the relay from starting.
  if ((await api.get<Status>("/status")).state === "stopped") await api.post("/retry", {});
}
