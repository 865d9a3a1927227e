import type { UseQueryResult } from "@tanstack/react-query";
import { api, type Refusals } from "../api/generated";
import { useGet } from "../api/hooks";

/** The door log by cause, the latest first. */
export function useDoorLog(): UseQueryResult<Refusals[]> {
  return useGet(api.getDoorLog, 5);
}
