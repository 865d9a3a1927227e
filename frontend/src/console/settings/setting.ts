import type { UseQueryResult } from "@tanstack/react-query";
import { api } from "../api/client";
import { useGet } from "../api/hooks";
import type { Status } from "../api/status";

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
  label: string;
  /** The section of the Settings screen, and the place among all settings. */
  group: string;
  position: number;
  /** What to say before a switch goes on, or "". */
  warning: string;
  /** The only words that it takes, if there are any. */
  choices: string[];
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
