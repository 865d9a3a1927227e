import { useSyncExternalStore } from "react";
import { watchHash } from "../../shared/browser";
import { channelOf, isTopLevel, type NostrEvent, threadOf } from "../nostr/events";
import type { Place } from "../nostr/templates";
import { pagePath } from "../offline/caches";
import { atDialogEntry } from "./useBackCloses";

/** A place, and perhaps the message to show there. A reply is found even without its thread. */
export interface Route extends Place {
  message?: string;
}

/** The address of the list of channels, which is a page of its own on a narrow screen. */
export const home = "#/";

/** The address of a channel, thread or message: `#/CHANNEL[/THREAD][?message=ID]`. */
export function linkTo({ channel, thread, message }: Route): string {
  const path = home + [channel, thread].filter(Boolean).join("/");
  return message ? `${path}?message=${message}` : path;
}

/** Where a message is shown. */
export function routeTo(message: NostrEvent): Route {
  return {
    channel: channelOf(message),
    thread: isTopLevel(message) ? undefined : threadOf(message),
    message: message.id,
  };
}

/** The whole link to a message, to pass on. */
export function addressOfMessage(message: NostrEvent): string {
  return location.origin + pagePath + linkTo(routeTo(message));
}

/** Shows a channel, thread or message. */
export function go(route: Route): void {
  // The reader may have scrolled away from a message that the address still names.
  if (location.hash === linkTo(route)) dispatchEvent(new HashChangeEvent("hashchange"));
  else if (atDialogEntry()) location.replace(linkTo(route));
  else location.hash = linkTo(route);
}

/** What the address names. */
export function useRoute(): Partial<Route> {
  const [path = "", query] = useSyncExternalStore(watchHash, () => location.hash).split("?");
  const [, channel, thread] = path.split("/");
  return { channel, thread, message: new URLSearchParams(query).get("message") ?? undefined };
}

/** Counts the times that an address was followed, even the same one again. */
export function useVisits(): number {
  return useSyncExternalStore(watchHash, () => visits);
}

let visits = 0;
addEventListener("hashchange", () => visits++);
