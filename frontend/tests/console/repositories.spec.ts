import { checkLook } from "../look";
import { Key } from "../nostr";
import { expect, test } from "../skep";
import { admit, choose, row, submit } from "./steps";

test("repositories are made, listed with the lines to clone them, and deleted", async ({
  page,
  skep,
}) => {
  await skep.control("POST", "/channels", { name: "code", private: true });
  await skep.openConsole(page, "repositories");
  await expect(page.getByText("No repositories yet")).toBeVisible();

  await page.getByRole("button", { name: "New repository" }).click();
  await page.getByLabel("Name").fill("my site");
  await page.getByLabel("Channel").selectOption({ label: "#code" });
  await page.getByRole("button", { name: "Create repository" }).click();
  await expect(page.getByRole("alert")).toContainText("1 to 64");
  await page.getByLabel("Name").fill("website");
  await page.getByRole("button", { name: "Create repository" }).click();
  const command = page.getByRole("status", { name: "Clone command" });
  await expect(command).toContainText(`${skep.httpUrl}/git/`);
  await expect(page.getByRole("dialog")).toContainText("git 2.46 or newer");
  await checkLook(page, "repositories-clone");
  await page.keyboard.press("Escape");

  const developer = new Key();
  await admit(skep, developer, "Developer");
  await developer.publish(skep.httpUrl, { kind: 30617, tags: [["d", "notes"]] });
  await expect(row(page, "notes")).toContainText("No channel");
  await expect(row(page, "website")).toContainText("#code");
  await checkLook(page, "repositories");

  await choose(page, "notes", "Delete");
  await submit(page, "Delete repository");
  await expect(row(page, "notes")).toHaveCount(0);
});
