import { expect, test } from "@playwright/test";
import { generateSecretKey } from "nostr-tools/pure";
import { openStream } from "../../src/chat/media/download";
import { identityOf } from "../../src/chat/nostr/identity";

test("a player's token is for one path, stays on https, and ends with the player", async () => {
  const me = identityOf(generateSecretKey());
  const path = `/media/${"a".repeat(64)}.mp4`;
  const page = { cookie: "" };

  for (const [protocol, secure] of [
    ["https:", ["Secure"]],
    ["http:", []],
  ]) {
    Object.assign(globalThis, { document: page, location: { protocol } });
    const close = await new Promise<() => void>((resolve) => {
      const end = openStream(me, path, () => resolve(end));
    });
    const [token, ...attributes] = page.cookie.split("; ");
    close();
    Object.assign(globalThis, { document: undefined, location: undefined });

    expect(token).toMatch(/^blossom=eyJ/);
    expect(attributes).toEqual([`Path=${path}`, "Max-Age=3600", "SameSite=Strict", ...secure]);
    expect(page.cookie).toContain(`blossom=; Path=${path}; Max-Age=0`);
  }
});
