import { post } from "../nostr/http";
import type { Account, Arrival } from "../state/account";

/** What a link to the chat brings in its fragment, which no server or log ever sees. */
export interface Ticket {
  /** An invite, a rejoin link, the operator's own link, or a key locked by a password. */
  type: "invite" | "rejoin" | "admin" | "key";
  code: string;
  /** Proof that the join policy was accepted. */
  receipt?: string;
}

/** The ticket in the page's address, if it has one. */
export function readTicket(): Ticket | undefined {
  const fields = new URLSearchParams(location.hash.slice(1));
  const type = (["invite", "rejoin", "admin", "key"] as const).find((name) => fields.has(name));
  return (
    type && { type, code: fields.get(type) ?? "", receipt: fields.get("receipt") ?? undefined }
  );
}

/** Has the relay let a key in on a ticket. */
export async function present(me: Account, ticket?: Ticket): Promise<Arrival> {
  if (!ticket || ticket.type === "key") return {};
  const { type, code, receipt } = ticket;
  if (type === "invite") {
    await post(me, "/api/invites/claim", { code, policy_receipt: receipt });
    return {};
  }
  const reply = await post<{ former_pubkey: string | null }>(me, "/api/tickets/claim", { code });
  return { formerKey: reply.former_pubkey ?? undefined };
}
