/** Backups and snapshots, and how an archive gets to and from the operator's disk. */
import type { UseQueryResult } from "@tanstack/react-query";
import { api, exchange, forgetCommunity } from "../api/client";
import { useGet } from "../api/hooks";
import type { Problem } from "../api/status";

/** A backup that was written to its end. One that a browser downloaded has no path. */
export interface Made {
  made_at: number;
  path: string;
  size: number;
}

/** A copy of the database, in the data folder. */
export interface Snapshot {
  name: string;
  reason: string;
  taken_at: number;
  size: number;
}

interface Backups {
  last: Made | null;
  unavailable: Problem | null;
  snapshots: Snapshot[];
}

/** What a restore brought back. */
export interface Restored {
  made_at: number;
  set_aside: string;
  /** No record of the bans and removals since could be read, so they are undone. */
  access_lost: boolean;
}

/** An archive to restore: a path in the window, and a file in a browser. */
export type Archive = string | File;

/** The last backup and the snapshots. */
export function useBackups(): UseQueryResult<Backups> {
  return useGet<Backups>("/backups");
}

/** Writes a backup where the operator says in the window, and downloads one in a browser. */
export async function backUp(passphrase: string): Promise<Made> {
  const name = `skep-backup-${new Date().toLocaleDateString("sv")}.age`;
  if (window.runtime) return api.post<Made>("/desktop/backup", { name, passphrase });

  const response = await exchange("POST", "/backups", JSON.stringify({ passphrase }));
  const archive = await response.blob().catch(() => {
    throw new Error('The backup broke off, so nothing was saved. "skep backup" can say why.');
  });
  const href = URL.createObjectURL(archive);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return api.put<Made>("/backups/last", { size: archive.size });
}

/** Has the window ask for an archive. The path is empty if none was chosen. */
export async function chooseArchive(): Promise<string> {
  return (await api.post<{ path: string }>("/desktop/choose-backup", {})).path;
}

/** Puts the relay in an archive in the place of this one, which is set aside. */
export async function restore(archive: Archive | null, passphrase: string): Promise<Restored> {
  if (!archive) throw new Error("Choose the backup's file.");
  const route = "/restore?replace=true&size=";
  const restored: Restored =
    typeof archive === "string"
      ? await api.post("/desktop/restore", { path: archive, passphrase })
      : await exchange("POST", route + archive.size, archive, {
          "Content-Type": "application/octet-stream",
          "Skep-Passphrase": encodeURIComponent(passphrase),
        }).then((response) => response.json());
  forgetCommunity();
  return restored;
}

/** Puts a snapshot in the place of the database, which is set aside. */
export async function goBack({ name }: Snapshot): Promise<Restored> {
  const restored = await api.post<Restored>(`/snapshots/${name}/restore`, {});
  forgetCommunity();
  return restored;
}
