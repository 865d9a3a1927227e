import type { Filter, NostrEvent } from "./events";
import { relayUrl } from "./http";
import { type Identity, sign } from "./identity";
import { Kind } from "./kinds";
import { nonce } from "./random";
import { Refusal, Unreachable } from "./refusal";

/** What a socket tells its owner. */
export interface Listener {
  /** An event of any subscription. Its signature is not checked: the relay serves this code. */
  onEvent(event: NostrEvent): void;
  /** The relay ended a live subscription, as it does when access to a channel is lost. */
  onChannelsChanged(): void;
}

interface Waiter {
  resolve(text: string): void;
  reject(error: Error): void;
}

// A browser shows no pings, so a link that died in sleep is only found by its silence.
const patience = 15_000;

/** One WebSocket to the relay, from its NIP-42 handshake to its close. It never reconnects. */
export class Socket {
  /** Resolves once the relay has accepted the key; rejects with its Refusal or Unreachable. */
  readonly ready: Promise<unknown>;
  /** Resolves when the socket has closed, for whatever reason. */
  readonly closed: Promise<void>;

  readonly #ws: WebSocket;
  readonly #listener: Listener;
  readonly #waiters = new Map<string, Waiter>();
  readonly #live = new Set<string>();
  #markClosed = (): void => {};

  constructor(me: Identity, listener: Listener) {
    const url = relayUrl();
    this.#listener = listener;
    this.#ws = new WebSocket(url);
    this.#ws.onmessage = (message) => this.#receive(JSON.parse(message.data));
    this.#ws.onclose = () => this.close();
    this.closed = new Promise((resolve) => {
      this.#markClosed = resolve;
    });
    this.ready = this.#await("challenge").then(async (challenge) => {
      const tags = [
        ["relay", url],
        ["challenge", challenge],
      ];
      const event = await sign(me, { kind: Kind.socketAuth, content: "", tags });
      return this.#ask(event.id, ["AUTH", event]);
    });
  }

  /** Sends an event, and resolves with the text of its OK. */
  publish(event: NostrEvent): Promise<string> {
    return this.#ask(event.id, ["EVENT", event]);
  }

  /** Subscribes. Resolves after the stored events, with the function that ends it. */
  async subscribe(...filters: Filter[]): Promise<() => void> {
    const id = nonce();
    this.#live.add(id);
    await this.#ask(id, ["REQ", id, ...filters]);
    return () => {
      if (this.#live.delete(id)) this.#ws.send(JSON.stringify(["CLOSE", id]));
    };
  }

  /** Closes at once, without waiting for a peer that may be gone, and fails all that waits. */
  close(): void {
    this.#ws.onmessage = null;
    this.#ws.close();
    this.#live.clear();
    for (const waiter of this.#waiters.values()) waiter.reject(new Unreachable());
    this.#markClosed();
  }

  async #ask(id: string, frame: unknown[]): Promise<string> {
    if (this.#ws.readyState !== WebSocket.OPEN) throw new Unreachable();
    this.#ws.send(JSON.stringify(frame));
    return this.#await(id);
  }

  #await(id: string): Promise<string> {
    const timer = setTimeout(() => this.close(), patience);
    return new Promise<string>((resolve, reject) => {
      this.#waiters.set(id, { resolve, reject });
    }).finally(() => {
      clearTimeout(timer);
      this.#waiters.delete(id);
    });
  }

  #receive([type, id, ...rest]: [string, string, ...unknown[]]): void {
    const waiter = this.#waiters.get(id);
    switch (type) {
      case "AUTH":
        this.#waiters.get("challenge")?.resolve(id);
        break;
      case "EVENT":
        this.#listener.onEvent(rest[0] as NostrEvent);
        break;
      case "EOSE":
        waiter?.resolve("");
        break;
      case "OK":
        // Another tab may have joined the channel first.
        if (rest[0] || rest[1] === "duplicate: already a member") waiter?.resolve(String(rest[1]));
        else waiter?.reject(new Refusal(String(rest[1])));
        break;
      case "CLOSED":
        waiter?.reject(new Refusal(String(rest[0])));
        if (this.#live.delete(id) && !waiter) this.#listener.onChannelsChanged();
        break;
    }
  }
}
