import AxeBuilder from "@axe-core/playwright";
import { checkLook } from "../look";
import { expect, giveName, message, phone, say, test } from "./guest";

test("a phone on plain HTTP goes from a link through the policy to a first message", async ({
  skep,
  lan,
  device,
  guest,
}) => {
  const watcher = await guest("Watcher");
  await skep.control("PUT", "/policy", {
    terms_markdown: "Be **kind**.",
    privacy_markdown: "Messages stay here.",
    age_attestation_required: true,
  });
  const page = await device(phone);
  const loads = [];
  page.on("requestfinished", (request) => {
    if (request.url().includes("/chat/")) loads.push(request.sizes());
  });

  await page.goto(lan.invite);
  await expect(page.getByRole("heading", { name: "Join Apiary" })).toBeVisible();
  expect((await new AxeBuilder({ page }).setLegacyMode().analyze()).violations).toEqual([]);
  await page.getByLabel("I accept the terms and the privacy policy").check();
  await page.getByLabel("I am 18 or older").check();
  await page.getByRole("button", { name: "Chat in this browser" }).click();
  await expect(page.getByLabel("Your name")).toBeVisible();
  await checkLook(page, "chat-welcome");
  await giveName(page, "Newcomer");
  await say(page, "Hello from my phone");

  await expect(message(watcher, "Hello from my phone")).toContainText("Newcomer");
  expect(await page.evaluate(() => [isSecureContext, "subtle" in crypto])).toEqual([false, false]);
  expect(page.url()).not.toContain(lan.code);
  expect(await skep.control("GET", "/policy/acceptances")).toMatchObject([{ name: "Newcomer" }]);
  const bytes = (await Promise.all(loads)).reduce((sum, size) => sum + size.responseBodySize, 0);
  expect(bytes, "the first load").toBeGreaterThan(50_000);
  expect(bytes, "the first load").toBeLessThan(300_000);
  await checkLook(page, "chat-phone");
});

test("the invite page asks for the policy without JavaScript", async ({ skep, lan, device }) => {
  await skep.control("PUT", "/policy", { terms_markdown: "Be kind." });
  const page = await device({ ...phone, javaScriptEnabled: false });
  await page.goto(lan.invite);
  await expect(page.getByText(`skep join ${lan.invite}`)).toBeVisible();

  const chat = page.getByRole("button", { name: "Chat in this browser" });
  await chat.click();
  await expect(page).toHaveURL(lan.invite);
  await page.getByLabel("I accept the terms").check();
  await chat.click();
  await expect(page).toHaveURL(/\/chat\/#invite=.+&receipt=.+/);
});

test("without an invite or its receipt the chat says what is missing", async ({
  skep,
  lan,
  page,
}) => {
  await page.goto(lan.origin);
  await expect(page.getByRole("heading", { name: "Apiary is private" })).toBeVisible();

  await skep.control("PUT", "/policy", { terms_markdown: "Be kind." });
  await page.goto(`${lan.origin}/chat/#invite=${lan.code}`);
  await page.getByLabel("Your name").fill("Hasty");
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: "Read the terms" }).click();

  // The key and the name were kept, so nothing is asked twice.
  await page.getByLabel("I accept the terms").check();
  await page.getByRole("button", { name: "Chat in this browser" }).click();
  await expect(page.getByText("Hasty joined")).toBeVisible();
});

test("a device whose clock is ten minutes slow gets in", async ({ page, guest }) => {
  await page.clock.setSystemTime(Date.now() - 600_000);
  await guest("Latecomer", page);
  await expect(page.getByText("Latecomer joined")).toBeVisible();
});
