import type { UseQueryResult } from "@tanstack/react-query";
import { useGet } from "../api/hooks";
import type { Person } from "../ui/keys";

/** An uploaded file, as the control API lists it. */
export interface StoredFile {
  sha256: string;
  url: string;
  size: number;
  type: string;
  uploaded: number;
  /** From the first message that named it. May be empty. */
  filename: string;
  uploader: Person;
}

/** What the community's files take, and the rules that they are under. */
export interface Usage {
  files: number;
  bytes: number;
  quota_bytes: number | null;
  reads_need_membership: boolean;
}

/** Which files a list puts first. */
export type Order = "newest" | "largest";

/** The first thousand files in an order. */
export function useFiles(order: Order): UseQueryResult<StoredFile[]> {
  return useGet<StoredFile[]>(`/files?sort=${order}`);
}

/** The community's disk use. */
export function useUsage(): UseQueryResult<Usage> {
  return useGet<Usage>("/files/usage");
}
