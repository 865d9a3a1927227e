import type { UseQueryResult } from "@tanstack/react-query";
import { api, type Member } from "../api/generated";
import { useGet } from "../api/hooks";

/** The community's members, oldest first. */
export function useMembers(): UseQueryResult<Member[]> {
  return useGet(api.listMembers);
}
