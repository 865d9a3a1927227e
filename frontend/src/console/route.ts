import { useSyncExternalStore } from "react";
import { watchHash } from "../shared/browser";

// A new page starts at its top, as it would if it had been loaded.
window.addEventListener("hashchange", () => window.scrollTo(0, 0));

/**
 * The segments of the address: ["people", "agents"] at #/people/agents. Routes
 * live in the fragment because the window serves index.html at its root alone.
 */
export function useRoute(): string[] {
  return useSyncExternalStore(watchHash, () => location.hash)
    .split("/")
    .slice(1);
}

/** Goes to a route, such as "people/agents". */
export function navigate(route: string): void {
  location.hash = `/${route}`;
}
