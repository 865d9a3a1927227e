import { hexToBytes } from "@noble/hashes/utils.js";
import type { Identity } from "./identity";

/** NIP-44 between a key and itself, under which Buzz's apps keep a person's choices on the relay. */
export interface SelfCipher {
  encrypt(text: string): Promise<string>;
  decrypt(content: string): Promise<string>;
}

/** The cipher of an identity. Throws if its extension has none. */
export async function selfCipher(me: Identity): Promise<SelfCipher> {
  if (me.secret) {
    const nip44 = await import("nostr-tools/nip44");
    const key = nip44.getConversationKey(hexToBytes(me.secret), me.pubkey);
    return {
      encrypt: async (text) => nip44.encrypt(text, key),
      decrypt: async (content) => nip44.decrypt(content, key),
    };
  }

  const nip44 = window.nostr?.nip44;
  if (!nip44) throw new Error("Your Nostr extension can’t encrypt.");
  return {
    encrypt: (text) => nip44.encrypt(me.pubkey, text),
    decrypt: (content) => nip44.decrypt(me.pubkey, content),
  };
}
