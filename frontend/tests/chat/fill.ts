import { createHash } from "node:crypto";
import { schnorr } from "@noble/curves/secp256k1.js";

/** Flags under which one key may fill a channel at once. */
export const unlimited = [
  "--messages-per-min=1000000",
  "--ws-events-per-sec=100000",
  "--api-calls-per-min=100000",
];

const sockets = 32;
const inFlight = 20;

/**
 * Has the scout write "note 0." and so on, many to a second, and returns their ids. Those of the past
 * are spread over up to ten minutes, since the relay takes none that is much older.
 */
export async function fill(skep, scout, size: number, secondsAgo = 0): Promise<string[]> {
  const sign = quickSigner(scout.key);
  const last = Math.floor(Date.now() / 1000) - secondsAgo;
  const perSecond = secondsAgo ? Math.max(100, Math.ceil(size / 600)) : size;
  const notes = Array.from({ length: size }, (_, n) =>
    sign({
      kind: 9,
      created_at: last - Math.floor((size - 1) / perSecond) + Math.floor(n / perSecond),
      tags: [["h", scout.channel]],
      content: `note ${n}. ${"Some **words**. ".repeat(n % 17)}`,
    }),
  );

  // Sockets share the relay's commits. The notes of one second keep their order by taking the same one.
  const seconds = pieces(notes, perSecond);
  const send = async () => {
    const relay = await scout.key.connect(skep.url);
    for (let second = seconds.shift(); second; second = seconds.shift()) {
      for (const some of pieces(second, inFlight)) {
        await Promise.all(some.map((note) => relay.publish(note)));
      }
    }
    relay.close();
  };
  await Promise.all(Array.from({ length: Math.min(sockets, seconds.length) }, send));
  return notes.map(({ id }) => id);
}

function pieces<Item>(items: Item[], size: number): Item[][] {
  const length = Math.ceil(items.length / size);
  return Array.from({ length }, (_, n) => items.slice(n * size, (n + 1) * size));
}

// Signs by BIP-340, but with the key itself as every nonce, which spares all work on the curve. That
// gives the key away, so it is only for one that a test throws away.
function quickSigner({ secret, pubkey }) {
  const { BASE, Fn } = schnorr.Point;
  const scalar = Fn.fromBytes(secret);
  const d = BASE.multiply(scalar).y % 2n === 0n ? scalar : Fn.neg(scalar);
  const sha256 = (data) => createHash("sha256").update(data).digest("hex");
  const challenge = sha256("BIP0340/challenge").repeat(2) + pubkey.repeat(2);

  return ({ kind, created_at, tags, content }) => {
    const id = sha256(JSON.stringify([0, pubkey, created_at, kind, tags, content]));
    const e = BigInt(`0x${sha256(Buffer.from(challenge + id, "hex"))}`);
    const s = Fn.create(d + e * d);
    const sig = pubkey + s.toString(16).padStart(64, "0");
    return { id, pubkey, created_at, kind, tags, content, sig };
  };
}
