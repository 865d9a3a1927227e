import type { Person } from "../ui/keys";

/** A key that an owner vouches for. */
export interface Agent extends Person {
  owner: Person;
  /** Whether it is on the roster itself. If not, it gets in only through its owner. */
  member: boolean;
  /** Whether it is paused, by itself or with all agents. */
  paused: boolean;
}

/** Where a new agent starts and what it may do. Null leaves either to the relay's default. */
export interface AgentTerms {
  channels: string[] | null;
  scopes: string[] | null;
}

/** In `general`, with every scope but the admin ones. */
export const defaultTerms: AgentTerms = { channels: null, scopes: null };
