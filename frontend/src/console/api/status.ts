import type { UseQueryResult } from "@tanstack/react-query";
import { api, type Status } from "./generated";
import { useGet } from "./hooks";

/** The status with its loading and error states. */
export function useStatusQuery(): UseQueryResult<Status> {
  return useGet(api.getStatus, 3);
}

/** The latest status. App shows no screen before there is one. */
export function useStatus(): Status {
  return useStatusQuery().data as Status;
}
