/** Steps that several of the console's tests take. */
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { expect } from "../skep";

/** The row of the page's tables that holds the text. */
export const row = (page, text: string) => page.getByRole("row").filter({ hasText: text });

/** Chooses an item of a row's menu. */
export async function choose(page, rowText: string, item: string) {
  await row(page, rowText).getByRole("button", { name: "Actions for" }).click();
  await page.getByRole("menuitem", { name: item }).click();
}

/** Presses a button of the dialog, and waits for the dialog to close. */
export async function submit(page, button: string) {
  await page.getByRole("dialog").getByRole("button", { name: button }).click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
}

/** Submits the export's dialog, and returns the text of what is downloaded. */
export async function exported(page): Promise<string> {
  const download = page.waitForEvent("download");
  await page.getByRole("dialog").getByRole("button", { name: "Export" }).click();
  await submit(page, "Done");
  return readFile(await (await download).path(), "utf8");
}

/** Admits a key and gives it a profile name. */
export async function admit(skep, key, name: string) {
  await skep.control("POST", "/members", { key: key.pubkey, role: "member" });
  await key.publish(skep.httpUrl, { kind: 0, content: JSON.stringify({ name }) });
}

/** Uploads a text as a key, and returns the reply. */
export async function upload(skep, key, body: string) {
  const hash = createHash("sha256").update(body).digest("hex");
  const expiration = String(Math.floor(Date.now() / 1000) + 300);
  const tags = [
    ["t", "upload"],
    ["x", hash],
    ["expiration", expiration],
  ];
  const token = btoa(JSON.stringify(key.sign({ kind: 24242, content: "Upload", tags })));
  const headers = { Authorization: `Nostr ${token}`, "X-SHA-256": hash };
  return (await fetch(`${skep.httpUrl}/upload`, { method: "PUT", headers, body })).json();
}

/** Has the page believe that its tab is "hidden", so that it asks for nothing, or "visible". */
export const setVisibility = (page, value: string) =>
  page.evaluate((value) => {
    Object.defineProperty(document, "visibilityState", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  }, value);
