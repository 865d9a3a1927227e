import { pageCache, pagePath } from "./caches";
import workerUrl from "./worker?worker&url";

/** Whether the address is secure enough for a service worker, and so for push and for caches. */
export const hasWorker = "serviceWorker" in navigator;

/** The service worker, if there is one. */
export async function worker(): Promise<ServiceWorkerRegistration | undefined> {
  const registration = hasWorker ? await navigator.serviceWorker.getRegistration() : undefined;
  return registration?.active ? registration : undefined;
}

/** Starts the service worker, and keeps this build of the page for it. */
export async function install(): Promise<void> {
  if (!hasWorker) return;

  // The worker sends the address of a notification that was clicked.
  navigator.serviceWorker.onmessage = ({ data }: MessageEvent<string>) => location.assign(data);
  await navigator.serviceWorker.register(workerUrl, { scope: pagePath });
  await navigator.serviceWorker.ready;

  const cache = await caches.open(pageCache);
  const kept = await cache.match(pagePath);
  const script = document.querySelector("script[src]")?.getAttribute("src") ?? "";
  const sameBuild = (await kept?.text())?.includes(script);
  const loaded = performance
    .getEntriesByType("resource")
    .map(({ name }) => name)
    .filter((url) => url.startsWith(`${location.origin}${pagePath}assets/`));
  const wanted = new Set([location.origin + pagePath, ...loaded]);
  await cache.addAll([...wanted]);
  if (sameBuild) return;

  for (const request of await cache.keys()) {
    if (!wanted.has(request.url)) await cache.delete(request);
  }
}
