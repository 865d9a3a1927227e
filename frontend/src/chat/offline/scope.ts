// What the service worker uses of its globals. TypeScript's own types for workers cannot share a
// program with those of the page.

interface Lasting {
  waitUntil(work: Promise<unknown>): void;
}

interface Events {
  install: Lasting;
  activate: Lasting;
  fetch: { request: Request; respondWith(response: Promise<Response>): void };
  push: Lasting & { data: { json<Value>(): Value } | null };
  notificationclick: Lasting & { notification: Notification };
}

interface Tab {
  url: string;
  focused: boolean;
  focus(): Promise<unknown>;
  postMessage(message: string): void;
}

/** The global scope of a service worker. */
export interface WorkerScope {
  registration: ServiceWorkerRegistration;
  clients: {
    claim(): Promise<void>;
    matchAll(options: { type: "window" }): Promise<Tab[]>;
    openWindow(url: string): Promise<unknown>;
  };
  skipWaiting(): Promise<void>;
  addEventListener<Type extends keyof Events>(
    type: Type,
    listener: (event: Events[Type]) => void,
  ): void;
}
