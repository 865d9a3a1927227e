import { post } from "../nostr/http";
import { Refusal } from "../nostr/refusal";
import type { Account, Arrival } from "../state/account";

/** What a link to the chat brings in its fragment, which no server or log ever sees. */
export interface Ticket {
  /** An invite, a rejoin link, the operator's own link, or a key locked by a password. */
  type: "invite" | "rejoin" | "admin" | "key";
  code: string;
  /** Proof that the join policy was accepted. */
  receipt?: string;
  /** The name left on the page of an invite that needs approval. */
  name?: string;
}

/** The ticket in the page's address, if it has one. */
export function readTicket(): Ticket | undefined {
  const fields = new URLSearchParams(location.hash.slice(1));
  const type = (["invite", "rejoin", "admin", "key"] as const).find((name) => fields.has(name));
  const field = (name: string): string | undefined => fields.get(name) ?? undefined;
  return type && { type, code: field(type) ?? "", receipt: field("receipt"), name: field("name") };
}

/**
 * Has the relay let a key in on a ticket, or take its request to be. Returns the account with what
 * came of that.
 */
export async function claim(account: Account, ticket?: Ticket): Promise<Account> {
  const arrival = await arrivalBy(account, ticket);
  return { ...account, arriving: { ...account.arriving, ...arrival } };
}

/** The page of an invite, which shows the join policy. */
export function invitePage(ticket?: Ticket): string {
  return `/invite/${encodeURIComponent(ticket?.code ?? "")}`;
}

async function arrivalBy(me: Account, ticket?: Ticket): Promise<Arrival> {
  if (!ticket || ticket.type === "key") return {};
  const { type, code, receipt } = ticket;
  if (type === "invite") {
    const name = me.arriving?.name || ticket.name;
    try {
      await post(me, "/api/invites/claim", { code, policy_receipt: receipt, name });
    } catch (error) {
      if (error instanceof Refusal && error.message.startsWith("approval_pending")) {
        return { asked: ticket };
      }
      throw error;
    }
    return { asked: undefined };
  }
  const reply = await post<{ former_pubkey: string | null }>(me, "/api/tickets/claim", { code });
  return { asked: undefined, formerKey: reply.former_pubkey ?? undefined };
}
