import type { UseQueryResult } from "@tanstack/react-query";
import { useGet } from "../api/hooks";
import type { Person } from "../ui/keys";

/** An invite as it is listed: without its code, which only its minting returns. */
export interface Invite {
  id: string;
  label: string;
  created_at: number;
  expires_at: number;
  /** Null for no limit. */
  max_uses: number | null;
  uses: number;
  state: "open" | "expired" | "exhausted" | "revoked";
  /** Where its link leads. */
  address: string;
  /** It is open, but that address is not the community's now. */
  dead_address: boolean;
  /** It admits agents, and not people. */
  agent: boolean;
  joined: Person[];
}

/** The community's invites, newest first. Read often, as the operator may be waiting for a guest. */
export function useInvites(): UseQueryResult<Invite[]> {
  return useGet<Invite[]>("/invites", 3);
}
