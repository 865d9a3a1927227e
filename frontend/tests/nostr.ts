/** A person or agent with an ordinary Nostr library, and no knowledge of Skep's insides. */
import { createHash } from "node:crypto";
import { schnorr } from "@noble/curves/secp256k1.js";
import { expect } from "@playwright/test";
import { npubEncode } from "nostr-tools/nip19";
import { getToken } from "nostr-tools/nip98";
import { finalizeEvent, generateSecretKey, getPublicKey } from "nostr-tools/pure";
import { Relay } from "nostr-tools/relay";
import WebSocket from "ws";

/** In milliseconds. The library gives up too soon for a busy machine. */
const patience = 20_000;

/** A fresh key pair and what it can do to a relay. */
export class Key {
  secret = generateSecretKey();
  pubkey = getPublicKey(this.secret);
  npub = npubEncode(this.pubkey);

  /** Signs an event. All but the kind are optional. */
  sign = (event) =>
    finalizeEvent(
      { content: "", tags: [], created_at: Math.floor(Date.now() / 1000), ...event },
      this.secret,
    );

  /** The NIP-OA tag by which this key says that another is its agent. */
  vouchFor(agent: Key) {
    const hash = createHash("sha256").update(`nostr:agent-auth:${agent.pubkey}:`).digest();
    return ["auth", this.pubkey, "", Buffer.from(schnorr.sign(hash, this.secret)).toString("hex")];
  }

  /** Posts JSON with a NIP-98 token, and returns the status and the reply. */
  async post(url: string, body: object, headers = {}) {
    // The nonce keeps two like calls within a second from looking like a replay.
    const sign = (event) =>
      this.sign({ ...event, tags: [...event.tags, ["nonce", crypto.randomUUID()]] });
    const response = await fetch(url, {
      method: "POST",
      headers: { Authorization: await getToken(url, "POST", sign, true, body), ...headers },
      body: JSON.stringify(body),
    });
    return { status: response.status, reply: await response.json() };
  }

  /** Claims the invite that a link names. */
  claim(link: string, more = {}) {
    const { origin, pathname } = new URL(link);
    return this.post(`${origin}/api/invites/claim`, { code: pathname.split("/").pop(), ...more });
  }

  /** Publishes an event over HTTP. A refusal throws. */
  async publish(httpUrl: string, event) {
    const { status, reply } = await this.post(`${httpUrl}/events`, this.sign(event));
    if (status !== 200) throw new Error(`${status} ${JSON.stringify(reply)}`);
  }

  /** Opens a socket and answers its NIP-42 challenge, with any further tags. A refusal throws. */
  async connect(url: string, ...tags: string[][]) {
    const relay = new Relay(url, { websocketImplementation: WebSocket });
    const sign = async (event) => this.sign({ ...event, tags: [...event.tags, ...tags] });
    relay.onnotice = () => {};
    relay.publishTimeout = patience;
    await relay.connect({ timeout: patience });
    await expect.poll(() => relay.challenge).toBeTruthy();
    await relay.auth(sign).catch((error) => {
      relay.close();
      throw error;
    });
    return relay;
  }
}

/** Subscribes, and resolves at the end of history with a list that goes on filling live. */
export function watch(relay, filter) {
  const events = [];
  return new Promise((done, fail) =>
    relay.subscribe([filter], {
      eoseTimeout: patience,
      onevent: (event) => events.push(event),
      oneose: () => done(events),
      onclose: fail,
    }),
  );
}
