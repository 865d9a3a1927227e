import { bytesToHex } from "@noble/hashes/utils.js";
import { generateSecretKey, getPublicKey } from "nostr-tools/pure";
import { expect, test } from "./guest";

test("the key that a released chat stored still gets in", async ({ skep, lan, device }) => {
  const secret = generateSecretKey();
  const account = { pubkey: getPublicKey(secret), secret: bytesToHex(secret), saved: true };
  await skep.control("POST", "/members", { key: account.pubkey });

  const page = await device();
  await page.addInitScript(
    (stored) => localStorage.setItem("skep/account/current", stored),
    JSON.stringify(account),
  );
  await page.goto(`${lan.origin}/chat/`);

  await expect
    .poll(async () => (await skep.control("GET", "/activity")).online.map((one) => one.pubkey))
    .toContain(account.pubkey);
});
