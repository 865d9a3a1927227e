import type { UseQueryResult } from "@tanstack/react-query";
import { useGet } from "../api/hooks";
import type { Person } from "../ui/keys";

/** A hosted git repository. */
export interface Repository {
  name: string;
  owner: Person;
  /** The channel whose members may use it, or "" if nobody may. */
  channel_id: string;
  channel_name: string;
  size: number;
  /** 0 for never. */
  pushed_at: number;
  clone_url: string;
  clone_command: string;
}

/** Whether this computer can host repositories, and what their users need. */
export interface Git {
  /** Why it cannot, or "". */
  problem: string;
  client_version: string;
  key_command: string;
}

/** The community's repositories, by name. */
export function useRepositories(): UseQueryResult<Repository[]> {
  return useGet<Repository[]>("/repositories");
}

/** The state of git on this computer. */
export function useGit(): UseQueryResult<Git> {
  return useGet<Git>("/git");
}
