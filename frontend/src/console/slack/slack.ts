/** How the export of a Slack workspace gets from the operator's disk to the relay. */
import { exchange } from "../api/client";
import { api, type SlackReport } from "../api/generated";
import type { Chosen } from "../ui/FileField";
import { count } from "../ui/format";

/** Imports an export, or with preview only counts what that would add. */
export async function importSlack(file: Chosen, preview: boolean): Promise<SlackReport> {
  if (typeof file === "string") return api.importSlackFile({ path: file, preview });

  const route = `/import/slack?preview=${preview}&size=${file.size}`;
  const response = await exchange("POST", route, file, { "Content-Type": "application/zip" });
  return response.json();
}

/** What an import adds, as in a sentence. */
export function additions(report: SlackReport): string {
  const counts: [number, string][] = [
    [report.public_channels, "public channel"],
    [report.private_channels, "private channel"],
    [report.dms, "DM"],
    [report.messages, "message"],
    [report.reactions, "reaction"],
    [report.pins, "pin"],
    [report.edits, "edit"],
  ];
  const parts = counts.filter(([n]) => n > 0).map(([n, noun]) => count(n, noun));
  return new Intl.ListFormat("en").format(parts) || "no channel or message";
}
