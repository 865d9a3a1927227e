import type { UseQueryResult } from "@tanstack/react-query";
import { api, type Setting } from "../api/generated";
import { useGet } from "../api/hooks";

/** What a setting can hold. */
export type Value = Setting["value"];

/** All settings. */
export function useSettings(): UseQueryResult<Setting[]> {
  return useGet(api.listSettings);
}

/** One setting, once it is known. */
export function useSetting(name: string): Setting | undefined {
  return useSettings().data?.find((setting) => setting.name === name);
}

/** Changes one setting at once. Null puts its default back. */
export function saveSetting(name: string, value: Value): Promise<void> {
  return saveSettings({ [name]: value });
}

/** Changes several settings together, or none of them. */
export async function saveSettings(changes: Record<string, Value>): Promise<void> {
  await api.changeSettings(changes);
  // The old value may be what kept the relay from starting.
  if ((await api.getStatus()).state === "stopped") await api.retry();
}
