/** Backups and snapshots, and how an archive gets to and from the operator's disk. */
import type { UseQueryResult } from "@tanstack/react-query";
import { exchange, forgetCommunity } from "../api/client";
import { api, type Backups, type Made, type Restored, type Snapshot } from "../api/generated";
import { useGet } from "../api/hooks";

/** An archive to restore: a path in the window, and a file in a browser. */
export type Archive = string | File;

/** The last backup and the snapshots. */
export function useBackups(): UseQueryResult<Backups> {
  return useGet(api.listBackups);
}

/** Writes a backup where the operator says in the window, and downloads one in a browser. */
export async function backUp(passphrase: string): Promise<Made> {
  const name = `skep-backup-${new Date().toLocaleDateString("sv")}.age`;
  if (window.runtime) return api.saveBackup({ name, passphrase });

  const response = await exchange("POST", "/backups", JSON.stringify({ passphrase }));
  const archive = await response.blob().catch(() => {
    throw new Error('The backup broke off, so nothing was saved. "skep backup" can say why.');
  });
  const href = URL.createObjectURL(archive);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return api.noteBackup({ size: archive.size });
}

/** Has the window ask for an archive. The path is empty if none was chosen. */
export async function chooseArchive(): Promise<string> {
  return (await api.chooseBackup()).path;
}

/** Puts the relay in an archive in the place of this one, which is set aside. */
export async function restore(archive: Archive | null, passphrase: string): Promise<Restored> {
  if (!archive) throw new Error("Choose the backup's file.");
  const route = "/restore?replace=true&size=";
  const restored: Restored =
    typeof archive === "string"
      ? await api.restoreFile({ path: archive, passphrase })
      : await exchange("POST", route + archive.size, archive, {
          "Content-Type": "application/octet-stream",
          "Skep-Passphrase": encodeURIComponent(passphrase),
        }).then((response) => response.json());
  forgetCommunity();
  return restored;
}

/** Puts a snapshot in the place of the database, which is set aside. */
export async function goBack({ name }: Snapshot): Promise<Restored> {
  const restored = await api.restoreSnapshot({ name });
  forgetCommunity();
  return restored;
}
