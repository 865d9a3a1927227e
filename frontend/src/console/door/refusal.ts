import type { UseQueryResult } from "@tanstack/react-query";
import { useGet } from "../api/hooks";
import type { Person } from "../ui/keys";
import type { Fix } from "./FixButton";

/** A run of like refusals. Anyone can cause one, and choose much of what it says. */
export interface Refusal {
  who: Person | null;
  address: string;
  origin: string;
  detail: string;
  count: number;
  first_at: number;
  last_at: number;
  /** What stood in its way is gone. */
  cured: boolean;
  fix: Fix | null;
}

/** The part of the door log that has one cause. */
export interface Refusals {
  cause: string;
  title: string;
  advice: string;
  entries: Refusal[];
}

/** The door log by cause, the latest first. */
export function useDoorLog(): UseQueryResult<Refusals[]> {
  return useGet<Refusals[]>("/door", 5);
}
