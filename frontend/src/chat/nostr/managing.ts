/** The relay's HTTP routes for the community's owner and admins. */
import { get, post } from "./http";
import type { Identity } from "./identity";

/** An invite that was made earlier. The relay does not keep its code. */
export interface Invite {
  id: string;
  label: string;
  guest: boolean;
  state: string;
  expires_at: number;
  max_uses: number | null;
  uses: number;
}

/** A member's complaint. */
export interface Report {
  report_event_id: string;
  reporter_pubkey: string;
  target_kind: "event" | "pubkey" | "blob";
  target: string;
  report_type: string;
  note: string | null;
}

/** A key that is banned or timed out. */
export interface Restriction {
  pubkey: string;
  banned: boolean;
  muted_until: string | null;
}

type Terms = Pick<Invite, "label" | "guest" | "max_uses"> & {
  ttl_secs: number;
  channels: string[];
};

/** Makes an invite, and returns its link. */
export async function createInvite(me: Identity, terms: Terms): Promise<string> {
  const { url } = await post<{ url: string }>(me, "/api/invites", terms);
  return url;
}

/** The invites that can still be used. */
export async function activeInvites(me: Identity): Promise<Invite[]> {
  const { invites } = await get<{ invites: Invite[] }>(me, "/api/invites");
  return invites.filter(({ state }) => state === "open");
}

/** Ends an invite. */
export async function revokeInvite(me: Identity, id: string): Promise<void> {
  await post(me, "/api/invites/revoke", { id });
}

/** The reports that wait for a decision. */
export function openReports(me: Identity): Promise<Report[]> {
  return get(me, "/moderation/reports?status=open");
}

/** The sanctions in force. */
export function restrictions(me: Identity): Promise<Restriction[]> {
  return get(me, "/moderation/restricted");
}
