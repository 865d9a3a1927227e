/** Keeps the lists on screen current: the relay says when something in them has changed. */
import type { Query } from "@tanstack/react-query";
import { exchange, signedIn } from "./client";
import type { ChangeVersion } from "./generated";
import { queryClient } from "./hooks";

/** A rush of changes refreshes the lists this often at most, in milliseconds. */
const refreshEvery = 1000;
const retryAfter = 3000;

const lists = { predicate: (query: Query) => query.meta?.pushed === true };

let version = "";

async function refreshOnChange(signal: AbortSignal): Promise<void> {
  const reply = await exchange("GET", `/changes?since=${version}`, undefined, {}, signal);
  const latest: ChangeVersion = await reply.json();
  if (latest.version === version) return;

  version = latest.version;
  await queryClient.cancelQueries(lists); // What is on its way may be from before the change.
  await queryClient.invalidateQueries(lists);
}

async function follow(signal: AbortSignal): Promise<void> {
  await signedIn;
  while (!signal.aborted) {
    // The status tells the operator of a relay that does not answer.
    const pause = await refreshOnChange(signal).then(
      () => refreshEvery,
      () => retryAfter,
    );
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

/** Follows changes while the page can be seen. A hidden one asks for nothing, and catches up when shown. */
export function followChanges(): void {
  let following = new AbortController();
  const restart = (): void => {
    following.abort();
    following = new AbortController();
    if (document.visibilityState === "visible") void follow(following.signal);
  };

  document.addEventListener("visibilitychange", restart);
  restart();
}
