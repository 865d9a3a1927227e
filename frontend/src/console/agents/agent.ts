import type { AgentTerms } from "../api/generated";

/** In `general`, with every scope but the admin ones. */
export const defaultTerms: AgentTerms = { channels: null, scopes: null };
