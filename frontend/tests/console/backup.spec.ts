import { cp, readdir, readFile, rm } from "node:fs/promises";
import { checkLook } from "../look";
import { Key } from "../nostr";
import { expect, Skep, test } from "../skep";
import { admit, upload } from "./steps";

const passphrase = "crème brûlée 100%";

test("a download and a folder each come back elsewhere", async ({ page, skep }, info) => {
  const dialog = page.getByRole("dialog");
  const field = dialog.getByLabel(/^Passphrase/);
  const member = new Key();
  await admit(skep, member, "Uploader");
  await upload(skep, member, "minutes");
  await skep.openConsole(page);
  const last = page.getByRole("region", { name: "Last backup" });
  await expect(last).toContainText("No good backup yet");
  await last.getByRole("button", { name: "Back up now" }).click();
  await field.fill(passphrase);
  await dialog.getByLabel(/^Once more/).fill("creme");
  await page.keyboard.press("Enter");
  await expect(dialog).toContainText("The two passphrases differ.");
  await checkLook(page, "back-up");
  await dialog.getByLabel(/^Once more/).fill(passphrase);
  const download = page.waitForEvent("download");
  await page.keyboard.press("Enter");
  const archive = info.outputPath("backup.age");
  await (await download).saveAs(archive);
  await dialog.getByRole("button", { name: "Done" }).click();
  await expect(last).toContainText("Last good backup: just now");

  const folder = info.outputPath("drive");
  await last.getByRole("button", { name: "Back up automatically" }).click();
  await dialog.getByLabel(/^Backup folder/).fill(folder);
  await field.fill(passphrase);
  await dialog.getByLabel(/^Once more/).fill(passphrase);
  await page.keyboard.press("Enter");
  await expect(last).toContainText(`Automatic backups go to ${folder}`);
  await page.getByRole("link", { name: "Backup", exact: true }).click();
  await expect(page.getByText("1 kept")).toBeVisible();
  await checkLook(page, "auto-backups");

  const other = new Skep(`${skep.data}-other`);
  try {
    await other.start();
    await other.openConsole(page);
    await page.getByRole("button", { name: "Restore from a backup" }).click();
    await dialog.getByLabel(/^Backup folder/).fill(folder);
    await field.fill("creme");
    await page.keyboard.press("Enter");
    await expect(dialog).toContainText("The passphrase is wrong; nothing was changed.");
    const withoutFiles = dialog.getByLabel("Restore without the missing files");
    await expect(withoutFiles).toHaveCount(0);

    const [own] = await readdir(folder);
    await rm(`${folder}/${own}/files`, { recursive: true });
    await field.fill(passphrase);
    await page.keyboard.press("Enter");
    await withoutFiles.check();
    await checkLook(page, "restore");
    await field.press("Enter");
    await dialog.getByRole("button", { name: "Done" }).click();
    await expect(page.getByRole("heading", { name: "Apiary is running" })).toBeVisible();

    await page.getByRole("link", { name: "Backup", exact: true }).click();
    await page.getByRole("button", { name: "Restore from a backup" }).click();
    await dialog.getByText("One file").click();
    await dialog.locator("input[type=file]").setInputFiles(archive);
    await field.fill(passphrase);
    await page.keyboard.press("Enter");
    await expect(dialog).toContainText("What was here is in");
  } finally {
    await other.stop();
  }
});

test("a snapshot keeps a new owner, and both keys are rotated", async ({ page, skep }) => {
  const dialog = page.getByRole("dialog");
  const status = () => skep.control("GET", "/status");
  const before = await status();
  const heir = "3bf0c63fcb93463407af97a5e5ee64fa883d107ef9e558472c4eb9aaaefa459d";
  await skep.openConsole(page, "backup");
  await page.getByRole("button", { name: "Take one now" }).click();
  await dialog.getByRole("textbox").fill("baseline");
  await checkLook(page, "take-snapshot");
  await page.keyboard.press("Enter");
  const snapshots = page.getByRole("table", { name: "Snapshots" });
  await expect(snapshots).toContainText("baseline");

  await page.getByRole("button", { name: "Name a new owner" }).click();
  await dialog.getByRole("textbox").fill(heir);
  await dialog.getByRole("button", { name: "Make owner" }).click();
  await expect(dialog).toBeHidden();
  expect((await status()).owner_pubkey).toBe(heir);

  const saved = `${skep.data}-saved`;
  await cp(`${skep.data}/snapshots/baseline`, saved, { recursive: true });
  await page.getByRole("button", { name: "Use a saved copy" }).click();
  await dialog.getByLabel("Path").fill(`"${saved}" `);
  await checkLook(page, "saved-copy");
  await dialog.getByRole("button", { name: "Go back" }).click();
  await dialog.getByRole("button", { name: "Done" }).click();

  await snapshots.getByRole("button", { name: "Go back" }).first().click();
  await dialog.getByRole("button", { name: "Go back" }).click();
  await dialog.getByRole("button", { name: "Done" }).click();
  expect((await status()).owner_pubkey).toBe(heir);

  const run = snapshots
    .getByRole("row", { name: /Set aside/ })
    .last()
    .getByLabel(/^Actions for/);
  await run.click();
  await page.getByRole("menuitem", { name: "Export…" }).click();
  await checkLook(page, "export");
  const download = page.waitForEvent("download");
  await dialog.getByRole("button", { name: "Export" }).click();
  expect(await readFile(await (await download).path(), "utf8")).toContain("time,channel,author");
  await dialog.getByRole("button", { name: "Done" }).click();
  await checkLook(page, "backup");

  await run.click();
  await page.getByRole("menuitem", { name: "Delete…" }).click();
  await dialog.getByRole("button", { name: "Delete" }).click();
  await expect(snapshots.getByRole("row", { name: /Set aside/ })).toHaveCount(1);

  await page.getByRole("button", { name: "Rotate the key" }).click();
  await expect(dialog).toContainText("This voids");
  await dialog.getByRole("button", { name: "Rotate the key" }).click();
  await expect(dialog).toBeHidden();
  expect((await status()).relay_pubkey).not.toBe(before.relay_pubkey);

  await page.getByRole("button", { name: "Rotate the host key" }).click();
  await dialog.getByRole("button", { name: "Rotate the host key" }).click();
  await expect(dialog).toBeHidden();
  expect((await status()).host_pubkey).not.toBe(before.host_pubkey);
});
