import { choose, row, submit } from "../console/steps";
import { checkLook } from "../look";
import { expect, field, message, phone, say, test } from "./guest";

test("a guest waits for approval, and one click admits or declines", async ({
  page,
  skep,
  lan,
  device,
}) => {
  await skep.openConsole(page, "invites");
  await page.getByRole("button", { name: "New invite" }).click();
  await page.getByLabel("Admits").selectOption("Any number");
  await page.getByLabel("Needs my approval").check();
  await checkLook(page, "invite-with-approval");
  const minted = page.waitForResponse((reply) => reply.request().method() === "POST");
  await page.getByRole("button", { name: "Create invite" }).click();
  const { url } = await (await minted).json();
  await skep.openConsole(page);

  const ask = async (name: string) => {
    const guest = await device(phone);
    await guest.goto(url);
    await expect(guest.getByText("This connection is not encrypted")).toBeVisible();
    await guest.getByLabel("Your name").fill(name);
    await guest.getByRole("button", { name: "Chat in this browser" }).click();
    await guest.getByRole("button", { name: "Ask to join" }).click();
    await expect(guest.getByRole("heading", { name: "Waiting for approval" })).toBeVisible();
    return guest;
  };
  // No npub has an i or an o, so neither name can be found in the other's row.
  const [ida, zoe] = [await ask("Ida"), await ask("Zoe")];

  await ida.goto(lan.origin);
  await expect(ida.getByRole("heading", { name: "Waiting for approval" })).toBeVisible();
  await expect(row(page, "Zoe")).toBeVisible();
  await checkLook(page, "waiting-guests");

  await row(page, "Zoe").getByRole("button", { name: "Decline" }).click();
  await row(page, "Ida").getByRole("button", { name: "Admit" }).click();
  await say(ida, "Thank you");
  await expect(message(ida, "Thank you")).toContainText("Ida");
  await expect(zoe.getByText("Your request to join was declined.")).toBeVisible();
});

test("a guest moves to the new address with key, draft and read marks", async ({
  page,
  skep,
  lan,
  guest,
  scout,
}) => {
  const ada = await guest("Ada");
  const file = { name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("kept") };
  await ada.locator("input[type=file]").setInputFiles(file);
  await expect(ada.getByRole("button", { name: /Remove.*notes/ })).toBeVisible();
  await say(ada, "my notes");
  await scout.send(9, "read before the move");
  await expect(message(ada, "read before the move")).toBeVisible();
  await field(ada).fill("half a thought");

  const next = lan.origin.replace("apiary.test", "apiary.localhost");
  await skep.control("POST", "/hosts", { url: next, preferred: true });
  await ada.reload();
  await expect(ada.getByRole("button", { name: "Move there" })).toBeVisible();
  await checkLook(ada, "new-address");

  await skep.openConsole(page, "communities");
  await choose(page, lan.origin, "Remove");
  await expect(page.getByRole("dialog")).toContainText(/now: Ada.*1 open invite.*1 message/s);
  await checkLook(page, "remove-address");

  const kept = () =>
    ada.evaluate(() => Object.entries(localStorage).filter(([name]) => /account|read/.test(name)));
  const before = Object.fromEntries(await kept());
  const sent = [];
  ada.context().on("request", (request) => sent.push(request.url(), request.postData()));
  await ada.getByRole("button", { name: "Move there" }).click();
  await ada.waitForURL((url) => url.origin === next);
  await expect(field(ada)).toHaveValue("half a thought");
  expect(Object.fromEntries(await kept())).toEqual(before);
  expect(sent.join()).not.toContain(JSON.parse(before["skep/account/current"]).secret);

  await submit(page, "Remove address");
  const download = ada.waitForEvent("download");
  await message(ada, "my notes").getByRole("button", { name: /notes/ }).click();
  expect((await download).suggestedFilename()).toBe("notes.txt");
});

test("another site cannot move its own key in", async ({ lan, device, guest }) => {
  const mallory = await guest("Mallory");
  const account = await mallory.evaluate(() => JSON.parse(localStorage["skep/account/current"]));

  const visitor = await device();
  await visitor.route("http://elsewhere.test/", (route) => route.fulfill({ body: "<p>Hello" }));
  await visitor.goto("http://elsewhere.test/");
  const opened = visitor.waitForEvent("popup");
  await visitor.evaluate(
    ([origin, account]) => {
      const chat = open(`${origin}/chat/#move`);
      addEventListener("message", () => chat.postMessage({ account, entries: [] }, origin));
    },
    [lan.origin, account],
  );

  const chat = await opened;
  await expect(chat.getByText("is not this community’s address")).toBeVisible();
  expect(await chat.evaluate(() => localStorage.length)).toBe(0);
});

test("a page that starts without the relay says so, and recovers alone", async ({
  lan,
  device,
}) => {
  const page = await device();
  await page.route("**/info", (route) => route.abort());
  await page.goto(`${lan.origin}/chat/#invite=${lan.code}`);
  await expect(page.getByText("The host’s computer is asleep or away")).toBeVisible();

  await page.unroute("**/info");
  await expect(page.getByLabel("Your name")).toBeVisible();
});
