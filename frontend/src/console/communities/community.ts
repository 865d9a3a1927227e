import type { UseQueryResult } from "@tanstack/react-query";
import { chosenCommunity } from "../api/client";
import { useGet } from "../api/hooks";

/** One of the isolated communities in this Skep. */
export interface Community {
  id: string;
  name: string;
  /** Its preferred address. */
  host: string;
  url: string;
  /** The first one, which answers to this computer's own addresses. */
  default: boolean;
  members: number;
}

/** All communities. */
export function useCommunities(): UseQueryResult<Community[]> {
  return useGet<Community[]>("/communities");
}

/** Whether the console is showing this community. */
export function isChosen(community: Community): boolean {
  const id = chosenCommunity();
  return id ? community.id === id : community.default;
}
