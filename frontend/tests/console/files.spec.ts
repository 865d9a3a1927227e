import { checkLook } from "../look";
import { Key } from "../nostr";
import { expect, test } from "../skep";
import { admit, row, submit, upload } from "./steps";

test("the operator sees disk use, sets the rules and deletes a file", async ({ page, skep }) => {
  const member = new Key();
  await admit(skep, member, "Uploader");
  await upload(skep, member, "a few bytes");
  const { url, type, sha256, size } = await upload(skep, member, "a".repeat(1_500_000));
  const name = "<b>budget & notes.txt";
  const imeta = [`url ${url}`, `m ${type}`, `x ${sha256}`, `size ${size}`, `filename ${name}`];
  await member.publish(skep.httpUrl, { kind: 1, tags: [["imeta", ...imeta]] });

  await skep.openConsole(page, "files");
  await page.getByLabel("Quota in megabytes").fill("2");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("1.5 MB of 2.0 MB in 2 files")).toBeVisible();
  await page.getByText("Largest").click();
  await expect(page.getByRole("row").nth(1)).toContainText(name);
  await expect(row(page, name)).toContainText("Uploader");
  await checkLook(page, "files");

  await expect(page.getByText("Only members can now.")).toBeVisible();
  expect((await fetch(url)).status).toBe(401);
  await page.getByLabel("Who may read files").selectOption("link");
  await expect(page.getByText("Anyone with a file's link can now.")).toBeVisible();
  expect((await fetch(url, { method: "HEAD" })).status).toBe(200);

  await row(page, name).getByRole("button", { name: "Delete" }).click();
  await submit(page, "Delete file");
  await expect(page.getByText("11 B of 2.0 MB in 1 file")).toBeVisible();
  await expect(row(page, name)).toHaveCount(0);
});
