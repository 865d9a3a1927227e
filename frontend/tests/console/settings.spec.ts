import { checkLook } from "../look";
import { Key } from "../nostr";
import { expect, test } from "../skep";
import { choose, row, submit } from "./steps";

test("settings apply at once, and a pinned one says what pins it", async ({ page, skep }) => {
  await skep.openConsole(page, "settings/servers");
  await expect(page.getByLabel("Listen on")).not.toBeEditable();
  await expect(page.getByText("Pinned by --listen")).toBeVisible();

  // The relay gets both, and so goes on to look for the files.
  await page.getByLabel("TLS certificate").fill("missing.pem");
  await page.getByLabel("TLS key").fill("missing.key");
  await page.getByRole("button", { name: "Save 2 changes" }).click();
  await expect(page.getByRole("alert")).toContainText("missing.pem");
  await page.getByRole("tab", { name: "Everyday" }).click();

  await page.getByLabel("Name", { exact: true }).fill("Orchard");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("navigation")).toContainText("Orchard");

  const limit = page.getByLabel("Messages a minute, per person");
  await limit.fill("lots");
  await page.keyboard.press("Enter");
  await expect(limit).toHaveAttribute("aria-invalid", "true");
  await expect(limit).toHaveValue("lots");

  await page.locator("input[type=file]").setInputFiles("../build/appicon.png");
  await expect(page.getByRole("img", { name: "icon" })).toBeVisible();
  await expect(page.locator("input[type=file]")).toHaveValue("");
  await page.getByRole("switch", { name: "Open to everyone" }).press("Space");
  await submit(page, "Turn on");
  await checkLook(page, "settings");

  const { url, http_url } = await skep.control("GET", "/status");
  (await new Key().connect(url)).close();
  const info = await fetch(http_url, { headers: { Accept: "application/nostr+json" } });
  expect(await info.json()).toMatchObject({
    icon: expect.stringMatching(/^data:image\/png/),
  });
});

test("each community has its own addresses and members", async ({ page, skep }) => {
  await skep.control("POST", "/members", { key: new Key().npub, role: "admin" });
  await skep.openConsole(page, "communities");
  await page.getByRole("button", { name: "New community" }).click();
  await page.getByRole("textbox", { name: "Name" }).fill("Second");
  await page.getByRole("dialog").getByLabel("Address").fill("https://second.example");
  await submit(page, "Create community");
  await row(page, "second.example").getByRole("button", { name: "Switch" }).click();
  await expect(row(page, "Showing")).toContainText("second.example");

  await page.getByRole("button", { name: "Add address" }).click();
  await page.getByRole("dialog").getByRole("textbox").fill("https://alias.example");
  await submit(page, "Add address");
  await expect(row(page, "Preferred")).toContainText("alias.example");
  await checkLook(page, "communities");
  await choose(page, "https://second.example", "Remove");
  await expect(page.getByRole("dialog")).toContainText("needs a rejoin link");
  await submit(page, "Remove address");
  await expect(row(page, "https://second.example")).toHaveCount(0);

  await page.getByRole("link", { name: "People" }).click();
  await expect(page.getByRole("row")).toHaveCount(2);
  await page.getByRole("combobox", { name: "Community" }).selectOption({ index: 0 });
  await expect(page.getByRole("row")).toHaveCount(3);

  await page.getByRole("link", { name: "Communities" }).click();
  await choose(page, "Second", "Delete");
  await page.getByLabel("Type its name").fill("second");
  await submit(page, "Delete community");
  await expect(row(page, "Second")).toHaveCount(0);
});
