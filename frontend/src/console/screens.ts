import {
  IconArchive,
  IconDoor,
  IconFiles,
  IconGitBranch,
  IconHash,
  IconHexagons,
  IconHistory,
  IconHome,
  IconLicense,
  IconSettings,
  IconStethoscope,
  IconTicket,
  IconUsers,
  IconWebhook,
} from "@tabler/icons-react";
import { Audit } from "./audit/Audit";
import { Backup } from "./backup/Backup";
import { Channels } from "./channels/Channels";
import { Communities } from "./communities/Communities";
import { Doctor } from "./doctor/Findings";
import { DoorLog } from "./door/DoorLog";
import { Files } from "./files/Files";
import type { Screen } from "./frame/Frame";
import { Invites } from "./invites/Invites";
import { Overview } from "./overview/Overview";
import { People } from "./people/People";
import { Policy } from "./policy/Policy";
import { Repositories } from "./repositories/Repositories";
import { Settings } from "./settings/Settings";
import { Stopped } from "./start/Stopped";
import { Webhooks } from "./webhooks/Webhooks";

const overview: Screen = { path: "overview", title: "Overview", icon: IconHome, page: Overview };
const backup: Screen = { path: "backup", title: "Backup", icon: IconArchive, page: Backup };
const settings: Screen = {
  path: "settings",
  title: "Settings",
  icon: IconSettings,
  page: Settings,
};

function under(group: string, members: Screen[]): Screen[] {
  return members.map((screen) => ({ ...screen, group }));
}

/** The console's screens, in the order of the sidebar. */
export const screens: Screen[] = [
  overview,
  { path: "invites", title: "Invites", icon: IconTicket, page: Invites },
  { path: "people", title: "People", icon: IconUsers, page: People },
  { path: "channels", title: "Channels", icon: IconHash, page: Channels },
  ...under("Tools", [
    { path: "webhooks", title: "Webhooks", icon: IconWebhook, page: Webhooks },
    { path: "files", title: "Files", icon: IconFiles, page: Files },
    { path: "repositories", title: "Repositories", icon: IconGitBranch, page: Repositories },
  ]),
  ...under("Checks", [
    { path: "door", title: "Door log", icon: IconDoor, page: DoorLog },
    { path: "doctor", title: "Doctor", icon: IconStethoscope, page: Doctor },
    { path: "audit", title: "Audit log", icon: IconHistory, page: Audit },
  ]),
  ...under("Setup", [
    { path: "policy", title: "Join policy", icon: IconLicense, page: Policy },
    { path: "communities", title: "Communities", icon: IconHexagons, page: Communities },
    backup,
    settings,
  ]),
];

/** What works without a running relay. A wrong setting or lost data may be what stopped it. */
export const screensWhileStopped: Screen[] = [{ ...overview, page: Stopped }, backup, settings];
