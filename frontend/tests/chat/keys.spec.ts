import { nsecEncode } from "nostr-tools/nip19";
import { checkLook } from "../look";
import { Key } from "../nostr";
import { expect, field, giveName, message, phone, say, test, useTool } from "./guest";

const memberNamed = async (skep, name) =>
  (await skep.control("GET", "/members")).find((member) => member.name === name);

test("a key is saved under a password, and taken to a second device", async ({
  guest,
  device,
  lan,
}) => {
  const page = await guest("Keeper");
  await page.getByRole("button", { name: "Save it" }).click();
  await page.getByLabel("Choose a password").fill("smoke and veil");
  await page.keyboard.press("Enter");
  const link = await page.getByRole("textbox", { name: "Link for another device" }).inputValue();
  await checkLook(page, "chat-key");
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download key file" }).click();

  const second = await device(phone);
  await second.goto(link);
  const unlock = async (password) => {
    await second.getByLabel("Password", { exact: true }).fill(password);
    await second.keyboard.press("Enter");
  };
  await unlock("veil and smoke");
  await expect(second.getByRole("alert")).toContainText("The password is wrong");

  await second.goto(`${lan.origin}/`);
  await second.getByRole("button", { name: "I already have a key" }).click();
  await second.locator("input[type=file]").setInputFiles(await (await download).path());
  await unlock("smoke and veil");
  await say(second, "from my other device");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("article", { name: "Keeper" })).toContainText("from my other device");
  await expect(page.getByRole("button", { name: "Save it" })).toBeHidden();
});

test("a pasted key is read in any case and spacing, and a public one is refused", async ({
  page,
  lan,
  scout,
}) => {
  await page.goto(lan.origin);
  await page.getByRole("button", { name: "I already have a key" }).click();
  const paste = async (text) => {
    await page.getByLabel("Secret key").fill(text);
    await page.keyboard.press("Enter");
  };
  await paste(scout.key.npub);
  await expect(page.getByRole("alert")).toContainText("That is a public key");
  await paste(`\ufeff ${nsecEncode(scout.key.secret).toUpperCase()} `);
  await expect(page.getByRole("button", { name: /Scout Agent Your name and key/ })).toBeVisible();
});

test("a NIP-07 extension signs, and the page never holds the secret", async ({
  skep,
  page,
  lan,
}) => {
  const key = new Key();
  await page.exposeFunction("signEvent", key.sign);
  await page.addInitScript((pubkey) => {
    window.nostr = { getPublicKey: async () => pubkey, signEvent: (event) => signEvent(event) };
  }, key.pubkey);
  await page.goto(`${lan.origin}/chat/#invite=${lan.code}`);
  await page.getByLabel("Your name").fill("Extended");
  await page.getByRole("button", { name: "Use my Nostr extension" }).click();
  await expect(page.getByText("Extended joined")).toBeVisible();
  expect(await memberNamed(skep, "Extended")).toMatchObject({ pubkey: key.pubkey });
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("secret");
});

test("the console opens the chat as an admin, and gives a guest a way back", async ({
  skep,
  page,
  guest,
  device,
}) => {
  const lost = await guest("Forgetful");
  const before = await memberNamed(skep, "Forgetful");

  await skep.openConsole(page);
  const opened = page.context().waitForEvent("page");
  await page.getByRole("button", { name: "Open chat" }).click();
  const chat = await opened;
  await giveName(chat, "Operator");
  expect(await memberNamed(skep, "Operator")).toMatchObject({ role: "admin" });

  await skep.openConsole(page, "people");
  await page
    .getByRole("row", { name: /Forgetful/ })
    .getByRole("button", { name: /Actions/ })
    .click();
  await page.getByRole("menuitem", { name: "Rejoin link…" }).click();
  await page.getByRole("button", { name: "Make link" }).click();
  const link = await page.getByLabel("Rejoin link", { exact: true }).textContent();
  await checkLook(page, "rejoin-link");

  const found = await device(phone);
  await found.goto(link);
  await found.getByRole("button", { name: "Continue" }).click();
  await expect(field(found)).toBeVisible();
  await say(found, "I am back");
  await expect(message(chat, "I am back")).toContainText("Forgetful");
  expect((await memberNamed(skep, "Forgetful")).pubkey).not.toBe(before.pubkey);
  await expect(lost.getByRole("heading", { name: "You aren’t in Apiary" })).toBeVisible();

  await useTool(message(chat, "I am back"), "Reply in thread");
  await chat.getByRole("textbox", { name: /^Reply/ }).fill("Welcome back");
  await chat.keyboard.press("Enter");
  await expect(message(found, "I am back")).toContainText("1 reply");

  await found.setViewportSize({ width: 1200, height: 760 });
  await found.getByRole("button", { name: "Your name and key" }).click();
  await found.getByRole("button", { name: "Erase my data" }).click();
  await found.getByLabel("I understand").check();
  await checkLook(found, "chat-erase");
  await found.getByRole("button", { name: "Erase for good" }).click();
  await expect(found.getByRole("button", { name: "I already have a key" })).toBeVisible();
  await expect(message(chat, "I am back")).toHaveCount(0, { timeout: 15_000 });

  await chat.keyboard.press("Escape");
  await chat.reload();
  await chat.getByRole("link", { name: "1 reply" }).click();
  await expect(message(chat, "Welcome back")).toBeVisible();
  await checkLook(chat, "chat-erased");
});
