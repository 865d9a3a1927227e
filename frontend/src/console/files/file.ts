import type { UseQueryResult } from "@tanstack/react-query";
import { api, type FileQuery, type FileUsage, type StoredFile } from "../api/generated";
import { useGet, useGetWith } from "../api/hooks";

/** Which files a list puts first. */
export type Order = FileQuery["sort"];

/** The first thousand files in an order. */
export function useFiles(order: Order): UseQueryResult<StoredFile[]> {
  return useGetWith(api.listFiles, { sort: order });
}

/** The community's disk use. */
export function useUsage(): UseQueryResult<FileUsage> {
  return useGet(api.getFileUsage);
}
