import type { UseQueryResult } from "@tanstack/react-query";
import { api, type Git, type Repository } from "../api/generated";
import { useGet } from "../api/hooks";

/** The community's repositories, by name. */
export function useRepositories(): UseQueryResult<Repository[]> {
  return useGet(api.listRepositories);
}

/** The state of git on this computer. */
export function useGit(): UseQueryResult<Git> {
  return useGet(api.getGit);
}
