import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { crc32 } from "node:zlib";
import { expect, giveName, message, test, useTool } from "../chat/guest";
import { checkLook } from "../look";
import { row, submit } from "./steps";

const fixture = resolve(import.meta.dirname, "../../../app/data/slack/testdata/export");

/** A zip of a folder's JSON files, uncompressed. */
function zip(folder: string) {
  const words = (...values: number[]) => Buffer.from(new Uint32Array(values).buffer);
  const halves = (...values: number[]) => Buffer.from(new Uint16Array(values).buffer);
  const paths = readdirSync(folder, { recursive: true }).filter((path) => path.endsWith(".json"));

  let [files, index] = [Buffer.of(), Buffer.of()];
  for (const path of paths) {
    const [name, data] = [Buffer.from(path), readFileSync(join(folder, path))];
    const sizes = words(crc32(data), data.length, data.length);
    const head = [halves(20, 0, 0, 0, 0), sizes, halves(name.length, 0)];
    const place = [halves(0, 0, 0), words(0, files.length), name];
    index = Buffer.concat([index, words(0x02014b50), halves(20), ...head, ...place]);
    files = Buffer.concat([files, words(0x04034b50), ...head, name, data]);
  }

  const end = [halves(0, 0, paths.length, paths.length), words(index.length, files.length)];
  return Buffer.concat([files, index, words(0x06054b50), ...end, halves(0)]);
}

test.use({ setup: null });

test("a team moves in from Slack at first run, and a link makes history hers", async ({
  page,
  skep,
  device,
}) => {
  await skep.openConsole(page);
  await page.getByLabel("Community name").fill("Apiary");
  await page.getByRole("switch", { name: "Bring our history from Slack" }).click();
  await page.getByRole("button", { name: "Create community" }).click();
  await page.getByRole("button", { name: "Not now" }).click();

  const dialog = page.getByRole("dialog");
  const choose = (buffer: Buffer) =>
    dialog.locator("input[type=file]").setInputFiles({ name: "export.zip", mimeType: "", buffer });
  await choose(Buffer.from("half a download"));
  await expect(dialog).toContainText("not a zip");
  await skep.cli("retention", "set", "30", "--yes");
  await choose(zip(fixture));
  await expect(dialog).toContainText("Older than the retention");
  await expect(dialog).toContainText(
    "2 public channels, 1 private channel, 2 DMs, and 12 messages",
  );
  await checkLook(page, "slack-preview");

  await skep.cli("retention", "set", "off");
  await dialog.getByRole("button", { name: "Import", exact: true }).click();
  await expect(dialog).toContainText("3 reactions, and 1 pin");
  await dialog.getByRole("button", { name: "Make links" }).click();
  await expect(dialog).toContainText("works once");
  await dialog.getByRole("button", { name: "Make links" }).click();
  const link = await dialog.getByLabel("Ada", { exact: true }).textContent();
  await checkLook(page, "slack-links");
  await submit(page, "Done");

  const ada = await device();
  await ada.goto(link);
  await expect(ada.getByText("This link is only for Ada")).toBeVisible();
  await ada.getByRole("button", { name: "Chat in this browser" }).click();
  await giveName(ada, "Ada L");
  await ada.getByRole("link", { name: "general" }).click();
  await expect(message(ada, "Swarm on Friday")).toContainText(/Ada L.*2 replies/);
  await expect(message(ada, "Build passed")).toContainText("Builds");
  await checkLook(ada, "slack-history");

  await ada.getByRole("link", { name: "Bob", exact: true }).click();
  await useTool(message(ada, "Between us"), "Delete");
  await ada.getByRole("button", { name: "Delete", exact: true }).last().click();
  await expect(message(ada, "Between us")).toHaveCount(0);

  await page.reload();
  await expect(row(page, "UADA")).toContainText("Claimed by Ada L");
  await checkLook(page, "slack-people");
});
