/** Backups and snapshots, and how an archive gets to and from the operator's disk. */

import type { UseQueryResult } from "@tanstack/react-query";
import { saveAs } from "../../shared/browser";
import { exchange, forgetCommunity } from "../api/client";
import {
  api,
  type Backups,
  type FolderToRestore,
  type Made,
  type Restored,
} from "../api/generated";
import { useGet } from "../api/hooks";
import type { Chosen } from "../ui/FileField";

/** The last backup and the snapshots. */
export function useBackups(): UseQueryResult<Backups> {
  return useGet(api.listBackups, 3);
}

/** Writes a backup where the operator says in the window, and downloads one in a browser. */
export async function backUp(passphrase: string): Promise<Made> {
  const name = `skep-backup-${today()}.age`;
  if (window.runtime) return api.saveBackup({ name, passphrase });

  const size = await download("backup", "/backups", { passphrase }, name);
  return api.noteBackup({ size });
}

/** The date, for a file's name. */
export function today(): string {
  return new Date().toLocaleDateString("sv");
}

/** Has the browser save all of a call's reply under a name, and returns its size. */
export async function download(
  what: "backup" | "export",
  route: string,
  input: object,
  name: string,
): Promise<number> {
  const response = await exchange("POST", route, JSON.stringify(input));
  const file = await response.blob().catch(() => {
    throw new Error(`The ${what} broke off, so nothing was saved. "skep ${what}" can say why.`);
  });
  saveAs(URL.createObjectURL(file), name);
  return file.size;
}

/** Puts the relay in an archive in the place of this one, which is set aside. */
export async function restore(archive: Chosen | null, passphrase: string): Promise<Restored> {
  if (!archive) throw new Error("Choose the backup's file.");
  if (typeof archive === "string") {
    return api.restoreFile({ path: archive, passphrase }).then(afterRestore);
  }

  const response = await exchange("POST", `/restore?replace=true&size=${archive.size}`, archive, {
    "Content-Type": "application/octet-stream",
    "Skep-Passphrase": encodeURIComponent(passphrase),
  });
  return afterRestore(await response.json());
}

/** restore for a folder of automatic backups. */
export function restoreFolder(from: Omit<FolderToRestore, "replace">): Promise<Restored> {
  return api.restoreFolder({ ...from, replace: true }).then(afterRestore);
}

/** Goes back to a snapshot, by its name or the path of a saved copy. */
export function goBack(name: string): Promise<Restored> {
  return api.restoreSnapshot({ name }).then(afterRestore);
}

function afterRestore(restored: Restored): Restored {
  forgetCommunity();
  return restored;
}
