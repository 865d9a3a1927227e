import { useSyncExternalStore } from "react";
import type { Place } from "../nostr/templates";

/** The address of the list of channels, which is a page of its own on a narrow screen. */
export const home = "#/";

/** The address of a channel or thread. */
export function linkTo({ channel, thread }: Place): string {
  return home + [channel, thread].filter(Boolean).join("/");
}

/** Shows a channel or thread. */
export function go(place: Place): void {
  location.hash = linkTo(place);
}

/** The place that the address names. */
export function useRoute(): Partial<Place> {
  const [, channel, thread] = useSyncExternalStore(watchHash, () => location.hash).split("/");
  return { channel, thread };
}

function watchHash(watcher: () => void): () => void {
  addEventListener("hashchange", watcher);
  return () => removeEventListener("hashchange", watcher);
}
