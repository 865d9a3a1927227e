import type { UseQueryResult } from "@tanstack/react-query";
import { api, type Channel } from "../api/generated";
import { useList } from "../api/hooks";

/** The community's channels, by name, with the archived ones last. */
export function useChannels(): UseQueryResult<Channel[]> {
  return useList(api.listChannels, undefined);
}
