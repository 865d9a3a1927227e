import type { NostrEvent, Template } from "../nostr/events";
import { relayInfo } from "../nostr/http";
import { type Identity, sign } from "../nostr/identity";
import { explain, Refusal, Unreachable } from "../nostr/refusal";
import { type Listener, Socket } from "../nostr/socket";
import { Observable } from "./observable";

/** The owner of a connection. */
export interface Client extends Listener {
  /** Subscribes and catches up on a new socket. If it fails, the connection starts over. */
  onSocket(socket: Socket): Promise<void>;
}

const longestWait = 10_000;

/** A socket that comes back: after sleep, a change of network or a restart of the relay. */
export class Connection extends Observable {
  /** `shut out` means that the relay does not admit the key, which lasts until it does. */
  status: "connecting" | "online" | "offline" | "shut out" = "connecting";
  /** What ended the last attempt, unless it was the network. */
  problem = "";
  /** Counts the times that it came online. What was read in an earlier epoch may have gaps. */
  epoch = 0;

  readonly #me: Identity;
  readonly #client: Client;
  #socket?: Socket;
  #wake = (): void => {};

  constructor(me: Identity, client: Client) {
    super();
    this.#me = me;
    this.#client = client;
  }

  /** The authenticated socket. Throws Unreachable while there is none. */
  get socket(): Socket {
    if (!this.#socket) throw new Unreachable();
    return this.#socket;
  }

  /** Keeps the connection up. A key that is shut out goes on asking, since it may be let in. */
  async run(): Promise<void> {
    for (let wait = 250; ; wait = Math.min(2 * wait, longestWait)) {
      if (await this.#attempt()) wait = 250;
      if (this.status === "shut out") wait = longestWait;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        setTimeout(resolve, wait * (1 + Math.random()));
      });
    }
  }

  /** Skips the wait before the next attempt. */
  retry(): void {
    this.#wake();
  }

  /** Gives up the socket for a new one, which catches up on everything. */
  restart(): void {
    this.#socket?.close();
  }

  /** Signs and sends an event. Resolves with it and the text of its OK. */
  async publish(template: Template, at?: number): Promise<[NostrEvent, string]> {
    const event = await sign(this.#me, template, at);
    return [event, await this.socket.publish(event)];
  }

  // Lasts as long as one socket, and tells whether that came online.
  async #attempt(): Promise<boolean> {
    let socket: Socket | undefined;
    try {
      await relayInfo(); // Sets the clock, which may have drifted in sleep.
      socket = new Socket(this.#me, this.#client);
      await socket.ready;
      this.#socket = socket;
      await this.#client.onSocket(socket);
      this.epoch++;
      this.#become("online");
      await socket.closed;
      this.#become("offline");
      return true;
    } catch (error) {
      const final = error instanceof Refusal && /^(restricted|blocked):/.test(error.message);
      const problem = error instanceof Unreachable ? "" : explain(error);
      if (final && !this.#socket) this.#become("shut out", problem);
      else if (this.status !== "shut out") this.#become("offline", problem);
      return false;
    } finally {
      this.#socket = undefined;
      socket?.close();
    }
  }

  #become(status: Connection["status"], problem = ""): void {
    this.status = status;
    this.problem = problem;
    this.changed();
  }
}
