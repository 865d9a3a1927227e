// The service worker. It opens the chat while the relay is out of reach, and shows pushes.
import { type Note, show } from "../notify/note";
import { linkTo } from "../ui/route";
import { pageCache, pagePath } from "./caches";
import type { WorkerScope } from "./scope";

declare const self: WorkerScope;

// A laptop that sleeps does not refuse a connection: it says nothing.
const patience = 2500;

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("fetch", (event) => {
  const { pathname } = new URL(event.request.url);
  if (pathname === pagePath) event.respondWith(page(event.request));
  if (pathname.startsWith(`${pagePath}assets/`)) event.respondWith(asset(event.request));
});

self.addEventListener("push", (event) => {
  if (event.data) event.waitUntil(announce(event.data.json()));
});

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(open(event.notification.data));
});

async function page(request: Request): Promise<Response> {
  const kept = await caches.match(pagePath, { cacheName: pageCache });
  if (!kept || request.mode !== "navigate") return fetch(request);

  const silence = new Promise<undefined>((resolve) => setTimeout(resolve, patience));
  const fresh = await Promise.race([fetch(request).catch(() => undefined), silence]);
  return fresh && fresh.status < 500 ? fresh : kept;
}

// An asset's name holds its hash, so a kept one is never stale.
async function asset(request: Request): Promise<Response> {
  const cache = await caches.open(pageCache);
  const kept = await cache.match(request, { ignoreVary: true });
  if (kept) return kept;

  const response = await fetch(request);
  if (response.ok) cache.put(request, response.clone()).catch(() => {}); // A full disk stops nothing.
  return response;
}

// Safari ends a subscription whose pushes show nothing, so even one that is not needed is shown.
async function announce(note: Note): Promise<void> {
  const windows = await self.clients.matchAll({ type: "window" });
  const reading = windows.some(({ focused, url }) => focused && url.endsWith(placeOf(note)));
  await show(self.registration, note, reading);
  if (!reading) return;
  for (const shown of await self.registration.getNotifications({ tag: note.message }))
    shown.close();
}

function placeOf({ channel, thread }: Note): string {
  return linkTo({ channel, thread });
}

async function open(note: Note): Promise<void> {
  const [tab] = await self.clients.matchAll({ type: "window" });
  if (tab) {
    tab.postMessage(linkTo(note));
    await tab.focus();
  } else {
    await self.clients.openWindow(pagePath + linkTo(note));
  }
}
