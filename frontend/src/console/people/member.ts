import type { UseQueryResult } from "@tanstack/react-query";
import { api, type Member } from "../api/generated";
import { useList } from "../api/hooks";

/** All the community's members, oldest first, to pick from. */
export function useMembers(): UseQueryResult<Member[]> {
  return useList(api.listMembers, undefined);
}

/** Whether a key's state may end by itself. */
export function isRestricted({ state }: Pick<Member, "state">): boolean {
  return state === "timed_out" || state === "banned";
}
