import { post, request } from "../nostr/http";
import { hasWorker, worker } from "../offline/install";
import { Observable } from "../state/observable";
import type { Session } from "../state/session";
import { LocalStore } from "../state/storage";

/** Whether this browser can show notifications at this address. */
export const canNotify = hasWorker && "Notification" in window;

/** Ends this browser's subscription and closes what it showed. The relay learns at its next push. */
export async function unsubscribe(): Promise<PushSubscription | null | undefined> {
  if (!canNotify) return undefined;
  const registration = await worker();
  for (const shown of (await registration?.getNotifications()) ?? []) shown.close();
  const subscription = await registration?.pushManager?.getSubscription();
  await subscription?.unsubscribe();
  return subscription;
}

/** This browser's notifications: whether its user wants them, and its Web Push subscription. */
export class Push extends Observable {
  /** Whether the browser has failed to subscribe, so that only an open page notifies. */
  pageOnly = false;

  readonly #session: Session;
  readonly #store: LocalStore<boolean>;

  constructor(session: Session) {
    super();
    this.#session = session;
    this.#store = new LocalStore(session.me.pubkey, "notify");
    this.#store.onChange(() => this.changed());
  }

  /** Whether notifications are on. */
  get on(): boolean {
    return canNotify && Notification.permission === "granted" && !!this.#store.get("on");
  }

  /** Whether an open page makes a sound where it shows no notification. */
  get sound(): boolean {
    return this.#store.get("sound") ?? true;
  }

  set sound(on: boolean) {
    this.#store.put("sound", on);
    this.changed();
  }

  /** Asks for the browser's permission, which needs a click, and subscribes. */
  async turnOn(): Promise<void> {
    if ((await Notification.requestPermission()) !== "granted") {
      throw new Error("Your browser blocks notifications here. Allow them in its site settings.");
    }
    this.#store.put("on", true);
    this.changed();
    await this.renew();
  }

  /** Unsubscribes. */
  async turnOff(): Promise<void> {
    this.#store.remove("on");
    this.changed();
    const ended = await unsubscribe();
    if (ended) await post(this.#session.me, "/api/push/unsubscribe", ended).catch(() => {});
  }

  /** Brings the relay up to date: a browser may replace its subscription at any time. */
  async renew(): Promise<void> {
    const { me, levels } = this.#session;
    if (!this.on) {
      await unsubscribe(); // It may be that of an earlier key.
      return;
    }

    const { key } = await (await request("/api/push/key", {})).json();
    const subscription = await this.#subscribe(key).catch(() => undefined);
    this.pageOnly = !subscription;
    this.changed();
    if (!subscription) return;
    await post(me, "/api/push/subscribe", { ...subscription.toJSON(), ...levels.lists() });
  }

  async #subscribe(applicationServerKey: string): Promise<PushSubscription> {
    const { pushManager } = await navigator.serviceWorker.ready;
    const options = { userVisibleOnly: true, applicationServerKey };
    try {
      return await pushManager.subscribe(options);
    } catch (error) {
      // That is how a browser says that the relay has a new key.
      if (!(error instanceof DOMException) || error.name !== "InvalidStateError") throw error;
      await unsubscribe();
      return pushManager.subscribe(options);
    }
  }
}
