import type { UseQueryResult } from "@tanstack/react-query";
import { useGet } from "../api/hooks";
import type { Person } from "../ui/keys";

/** A key on the community's roster. */
export interface Member extends Person {
  role: "owner" | "admin" | "member";
  created_at: number;
  /** This computer's own key, which cannot be changed or removed. */
  host: boolean;
  paused: boolean;
  /** Null unless the key is narrowed. */
  scopes: string[] | null;
}

/** The community's members, oldest first. */
export function useMembers(): UseQueryResult<Member[]> {
  return useGet<Member[]>("/members");
}
