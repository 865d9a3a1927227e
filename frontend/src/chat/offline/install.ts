import { request } from "../nostr/http";
import { pageCache, pagePath } from "./caches";
import workerUrl from "./worker?worker&url";

/** Whether the address is secure enough for a service worker, and so for push and for caches. */
export const hasWorker = "serviceWorker" in navigator;

/** The service worker, if there is one. */
export async function worker(): Promise<ServiceWorkerRegistration | undefined> {
  const registration = hasWorker ? await navigator.serviceWorker.getRegistration() : undefined;
  return registration?.active ? registration : undefined;
}

/** Goes to the address of a notification that was clicked, which the worker sends. */
export function followClicks(): void {
  if (!hasWorker) return;
  navigator.serviceWorker.onmessage = ({ data }: MessageEvent<string>) => location.assign(data);
}

/** Starts the service worker, and keeps the relay's build of the page for it. */
export async function install(): Promise<void> {
  if (!hasWorker) return;

  // A page that started offline may be of an earlier build, whose worker the relay no longer has.
  const page = await request(pagePath, { cache: "no-store" });
  const needed = await assetsOf(page);
  const loaded = performance
    .getEntriesByType("resource")
    .map(({ name }) => name)
    .filter(isAsset);
  const running = assetsIn(document);
  const isRunning = needed.every((url) => running.includes(url));
  if (isRunning) await navigator.serviceWorker.register(workerUrl, { scope: pagePath });
  await navigator.serviceWorker.ready;

  // The page goes in last, so that the one that is kept always has its assets.
  const cache = await caches.open(pageCache);
  const kept = await cache.match(pagePath);
  const sameBuild = kept && String(await assetsOf(kept)) === String(needed);
  const wanted = new Set([...needed, ...loaded]);
  await cache.addAll(isRunning ? [...wanted] : needed);
  await cache.put(pagePath, page);
  if (sameBuild) return;

  for (const { url } of await cache.keys()) {
    if (isAsset(url) && !wanted.has(url)) await cache.delete(url, { ignoreVary: true });
  }
}

async function assetsOf(page: Response): Promise<string[]> {
  return assetsIn(new DOMParser().parseFromString(await page.clone().text(), "text/html"));
}

// The scripts and styles without which a page cannot start.
function assetsIn(page: Document): string[] {
  return [...page.querySelectorAll("script[src], link[rel=stylesheet], link[rel=modulepreload]")]
    .map((element) => element.getAttribute("src") ?? element.getAttribute("href") ?? "")
    .map((path) => new URL(path, location.href).href);
}

function isAsset(url: string): boolean {
  return url.startsWith(`${location.origin}${pagePath}assets/`);
}
