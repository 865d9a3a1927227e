import type { UseQueryResult } from "@tanstack/react-query";
import { useGet } from "../api/hooks";

/** A channel. Direct messages are never listed. */
export interface Channel {
  id: string;
  name: string;
  about: string;
  type: string;
  private: boolean;
  archived: boolean;
  members: number;
}

/** The community's channels, by name, with the archived ones last. */
export function useChannels(): UseQueryResult<Channel[]> {
  return useGet<Channel[]>("/channels");
}
