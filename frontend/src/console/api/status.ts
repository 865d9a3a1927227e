import type { UseQueryResult } from "@tanstack/react-query";
import { useGet } from "./hooks";

/** Why the relay did not start, and the way out. */
export interface Problem {
  kind:
    | "port_taken"
    | "folder_in_use"
    | "folder_unwritable"
    | "keychain"
    | "database_damaged"
    | "other";
  message: string;
  fix: string;
}

/** The state of the relay and of the chosen community. */
export interface Status {
  state: "starting" | "running" | "stopped";
  problem: Problem | null;
  setup_done: boolean;
  version: string;
  data_dir: string;
  key_store: string;
  key_location: string;
  name: string;
  open: boolean;
  agents_via_owner: boolean;
  url: string;
  http_url: string;
  listen: string[];
  started_at: number;
  /** Other computers can connect, without a tunnel or proxy. */
  shared: boolean;
  relay_pubkey: string;
  host_pubkey: string;
  owner_pubkey: string;
  members: number;
  connections: number;
  notices: string[];
}

/** The status with its loading and error states. */
export function useStatusQuery(): UseQueryResult<Status> {
  return useGet<Status>("/status", 3);
}

/** The latest status. App shows no screen before there is one. */
export function useStatus(): Status {
  return useStatusQuery().data as Status;
}
