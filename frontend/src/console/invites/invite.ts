import type { UseQueryResult } from "@tanstack/react-query";
import { api, type Invite } from "../api/generated";
import { useGet } from "../api/hooks";

/** The community's invites, newest first. Read often, as the operator may be waiting for a guest. */
export function useInvites(): UseQueryResult<Invite[]> {
  return useGet(api.listInvites, 3);
}
