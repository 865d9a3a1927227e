import type { UseQueryResult } from "@tanstack/react-query";
import { chosenCommunity } from "../api/client";
import { api, type Community } from "../api/generated";
import { useGet } from "../api/hooks";

/** All communities. */
export function useCommunities(): UseQueryResult<Community[]> {
  return useGet(api.listCommunities);
}

/** Whether the console is showing this community. */
export function isChosen(community: Community): boolean {
  const id = chosenCommunity();
  return id ? community.id === id : community.default;
}
