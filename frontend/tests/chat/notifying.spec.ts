import { EventEmitter, once } from "node:events";
import { nip44 } from "nostr-tools";
import { hexToBytes } from "nostr-tools/utils";
import { checkLook } from "../look";
import { expect, field, giveName, message, phone, say, test, useTool, wake } from "./guest";

const account = (page) =>
  page.evaluate(() => JSON.parse(localStorage.getItem("skep/account/current")));

const kept = (page) =>
  page.evaluate(async () => (await caches.match("recent", { cacheName: "history" }))?.text() ?? "");

/** Joins at localhost, which browsers hold to be secure, and waits for the service worker. */
async function joinSecurely(page, skep) {
  const { code } = await skep.control("POST", "/invites", {});
  await page.goto(`${skep.httpUrl}/chat/#invite=${code}`);
  await giveName(page, "Ada");
  await expect.poll(() => page.evaluate(async () => !!(await caches.match("/chat/")))).toBe(true);
  return account(page);
}

test("on a plain address the title, the icon and a sound follow each channel's level", async ({
  scout,
  guest,
  device,
  lan,
}) => {
  const page = await device(phone);
  await page.addInitScript(() => {
    window.chimes = 0;
    OscillatorNode.prototype.start = () => window.chimes++;
    OscillatorNode.prototype.stop = () => {};
  });
  await guest("Ada", page);
  const { pubkey, secret } = await account(page);
  await say(page, "who has the smoker?");
  await expect.poll(() => scout.read({ kinds: [9] })).toHaveLength(1);
  const [question] = await scout.read({ kinds: [9] });

  await page.getByRole("link", { name: "All channels" }).click();
  const icon = page.locator("link[rel=icon]");
  await expect(icon).toHaveAttribute("href", /^data:image\/png/);
  const calm = await icon.getAttribute("href");
  const chimes = () => page.evaluate(() => window.chimes);

  await scout.send(9, "chatter");
  await expect(page).toHaveTitle("(1) Apiary");
  await expect(icon).toHaveAttribute("href", calm);
  await scout.send(9, "I do", [["e", question.id, "", "reply"]]);
  await expect(page).toHaveTitle("(2) Apiary");
  await expect(icon).not.toHaveAttribute("href", calm);
  await expect.poll(chimes).toBe(1);

  await page.getByRole("button", { name: "Notifications" }).click();
  await expect(
    page.getByText("Notifications need an address that starts with https"),
  ).toBeVisible();
  await checkLook(page, "notifications-plain");
  await page.getByLabel("#general").selectOption("All messages");
  await scout.send(9, "more chatter");
  await expect.poll(chimes).toBe(2);

  const lists = [];
  page.on("request", (request) => request.url().endsWith("/levels") && lists.push(request));
  await page.getByLabel("#general").selectOption("Muted");
  await expect(page).toHaveTitle("Apiary");
  await scout.send(9, "even a mention", [["p", pubkey]]);
  await expect
    .poll(() => lists.at(-1)?.postDataJSON())
    .toEqual({ all: [], muted: [scout.channel] });
  expect(await chimes()).toBe(2);
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Inbox", exact: true }).click();
  await expect(page.getByRole("region", { name: "Earlier" })).toContainText("even a mention");

  // It is stored as Buzz's apps store it, and so another device learns of it.
  const stored = () => scout.read({ kinds: [30078], "#d": ["channel-mutes"], "#h": undefined });
  await expect.poll(stored).toHaveLength(1);
  const [mutes] = await stored();
  const key = nip44.getConversationKey(hexToBytes(secret), pubkey);
  expect(JSON.parse(nip44.decrypt(mutes.content, key))).toEqual({
    version: 1,
    channels: { [scout.channel]: { muted: true, updatedAt: expect.any(Number) } },
  });
  const other = await device();
  await other.goto(`${lan.origin}/chat/`);
  await other.getByRole("button", { name: "I already have a key" }).click();
  await other.getByLabel("Secret key").fill(secret);
  await other.keyboard.press("Enter");
  await expect(other.getByRole("img", { name: "Muted" })).toBeVisible();
});

test("the worker shows a push, and a click on it opens the message", async ({
  page,
  context,
  skep,
  scout,
}) => {
  const root = await scout.send(9, "a thread");
  const reply = await scout.send(9, "the answer is ||42||", [["e", root.id, "", "reply"]]);
  await joinSecurely(page, skep);

  // The click comes to a tab that has never been online.
  await expect.poll(() => kept(page)).toContain("the answer is");
  const listen = ["--listen", `127.0.0.1:${new URL(skep.httpUrl).port}`];
  await skep.stop();
  await page.reload();
  await expect(field(page)).toBeVisible();

  // A headless browser has no notification centre, so the test plays its part.
  const [worker] = context.serviceWorkers();
  const note = { message: reply.id, channel: scout.channel, thread: root.id };
  const shown = await worker.evaluate(
    (pushed) =>
      new Promise((resolve) => {
        self.registration.showNotification = async (title, options) => {
          const notification = { ...options, close() {} };
          const click = Object.assign(new Event("notificationclick"), { notification });
          self.dispatchEvent(Object.assign(click, { waitUntil: (work) => work.catch(() => {}) }));
          resolve([title, options.body]);
        };
        self.dispatchEvent(new PushEvent("push", { data: JSON.stringify(pushed) }));
      }),
    { ...note, title: "Scout in #general", text: reply.content },
  );
  expect(shown).toEqual(["Scout in #general", "the answer is (spoiler)"]);
  await expect(page).toHaveURL(new RegExp(reply.id));
  await skep.start(...listen);
  await wake(page);
  await expect(page.locator("[data-linked]")).toContainText("the answer is");
});

test("turning notifications on subscribes, and signing out ends that and the history", async ({
  page,
  skep,
  scout,
}) => {
  // The browser's own push service is on the internet. Nothing is sent to this one.
  await page.addInitScript(() => {
    const subscription = {
      toJSON: () => JSON.parse(sessionStorage.subscription),
      unsubscribe: async () => sessionStorage.removeItem("subscription"),
    };
    Object.defineProperty(Notification, "permission", { value: "granted" });
    navigator.setAppBadge = async (count) => sessionStorage.setItem("badge", count);
    navigator.clearAppBadge = async () => sessionStorage.removeItem("badge");
    Notification.requestPermission = async () => "granted";
    PushManager.prototype.getSubscription = async () => sessionStorage.subscription && subscription;
    PushManager.prototype.subscribe = async () => {
      const pair = await crypto.subtle.generateKey({ name: "ECDH", namedCurve: "P-256" }, true, [
        "deriveBits",
      ]);
      const point = new Uint8Array(await crypto.subtle.exportKey("raw", pair.publicKey));
      const keys = { p256dh: point.toBase64({ alphabet: "base64url" }), auth: "A".repeat(22) };
      sessionStorage.subscription = JSON.stringify({ endpoint: "https://localhost/unused", keys });
      return subscription;
    };
  });
  await scout.send(9, "said earlier");
  await joinSecurely(page, skep);

  await page.getByRole("button", { name: "Notifications" }).click();
  const subscribed = page.waitForResponse("**/api/push/subscribe");
  await page.getByRole("button", { name: "Turn on notifications" }).click();
  expect((await subscribed).status()).toBe(200);
  await expect(page.getByText("On in this browser")).toBeVisible();
  await checkLook(page, "notifications-on");
  await page.keyboard.press("Escape");

  await expect.poll(() => kept(page)).toContain("said earlier");
  page.on("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Your name and key" }).click();
  await page.getByRole("button", { name: "Sign out of this browser" }).click();
  await expect(page.getByText("Apiary is private")).toBeVisible();
  await expect.poll(() => kept(page)).toBe("");
  await expect.poll(() => page.evaluate(() => sessionStorage.subscription)).toBeUndefined();
  await expect.poll(() => page.evaluate(() => sessionStorage.badge)).toBeUndefined();
});

test("what is said or deleted while the page reads its copy afresh is so in that copy", async ({
  page,
  skep,
  scout,
}) => {
  const mistake = await scout.send(9, "a mistake");
  await scout.send(9, "said before");

  const steps = new EventEmitter();
  const [answered, overtaken] = [once(steps, "answered"), once(steps, "overtaken")];
  await page.context().route("**/query", async (route) => {
    const [{ kinds }] = route.request().postDataJSON();
    const forTheCopy = kinds.includes(9) && kinds.includes(7); // messages and reactions alike
    if (!forTheCopy) return route.continue();

    const response = await route.fetch();
    steps.emit("answered");
    await overtaken;
    await route.fulfill({ response });
  });
  await joinSecurely(page, skep);
  await answered;

  await scout.send(5, "", [["e", mistake.id]]);
  await scout.send(9, "said meanwhile");
  await expect(message(page, "said meanwhile")).toBeVisible();
  steps.emit("overtaken");

  await expect.poll(() => kept(page)).toMatch(/said before.*said meanwhile/);
  expect(await kept(page)).not.toContain("a mistake");
});

test("it installs, opens while the relay sleeps, and drops no text", async ({
  page,
  context,
  skep,
  scout,
}) => {
  const root = await scout.send(9, "before she came");
  const { pubkey } = await joinSecurely(page, skep);
  const { data } = await (await context.newCDPSession(page)).send("Page.getAppManifest");
  expect(JSON.parse(data)).toMatchObject({ name: "Apiary", display: "standalone" });

  const mistake = await scout.send(9, "a mistake");
  await expect.poll(() => kept(page)).toContain("a mistake");
  await scout.send(5, "", [["e", mistake.id]]);
  await scout.send(9, "a reply", [["e", root.id, "", "reply"]]);
  await expect.poll(() => kept(page)).toContain("a reply");
  expect(await kept(page)).not.toContain("a mistake");

  const listen = ["--listen", `127.0.0.1:${new URL(skep.httpUrl).port}`];
  await skep.stop();
  await page.reload();
  await expect(message(page, "before she came")).toContainText(/Scout.*1 reply/s);
  await say(page, "written while it slept");
  await checkLook(page, "asleep");

  // The relay wakes with another build, which is kept whole.
  const stylesheet = "/chat/assets/later.css";
  await context.route(`**${stylesheet}`, (route) => route.fulfill({ contentType: "text/css" }));
  await context.route("**/chat/", async (route) => {
    const response = await route.fetch();
    const body = `${await response.text()}<link rel="stylesheet" href="${stylesheet}">`;
    await route.fulfill({ response, body });
  });
  await skep.start(...listen);
  await wake(page);
  await expect.poll(() => scout.read({ kinds: [9], authors: [pubkey] })).toHaveLength(1);
  const cached = (path) => page.evaluate(async (it) => (await caches.match(it))?.text(), path);
  await expect.poll(() => cached("/chat/")).toContain(stylesheet);
  expect(await cached(stylesheet)).toBeDefined();
  await context.unrouteAll({ behavior: "wait" });

  await skep.stop();
  await say(page, "too late");
  await field(page).fill("a draft");
  await skep.cli("channel", "archive", scout.channel);
  await skep.start(...listen);
  await wake(page);
  await page.getByRole("button", { name: "Not sent" }).click();
  await expect(page.getByRole("region", { name: "Not sent" })).toContainText(/too late.*a draft/s);

  await skep.cli("member", "remove", pubkey, "--yes");
  await expect(page.getByRole("heading", { name: "You aren’t in Apiary" })).toBeVisible();
  await expect(page.getByRole("region", { name: "Not sent" })).toContainText(/too late.*a draft/s);
  await expect.poll(() => kept(page)).toBe("");
  await page.setViewportSize(phone.viewport);
  await checkLook(page, "not-sent");
});

test("a refused reply, and drafts whose place is deleted or closed, are listed as not sent", async ({
  skep,
  scout,
  guest,
}) => {
  const page = await guest("Ada");
  const root = await scout.send(9, "a rash question");
  await useTool(message(page, "a rash question"), "Reply in thread");
  const thread = page.getByRole("complementary");
  await expect(message(thread, "a rash question")).toBeVisible();
  await scout.send(5, "", [["e", root.id]]);
  await expect(message(thread, "a rash question")).toBeHidden();
  await thread.getByRole("textbox", { name: "Reply" }).fill("a long answer");
  await thread.getByRole("button", { name: "Send" }).click();
  await page.getByRole("button", { name: "Close thread" }).click();
  const notSent = page.getByRole("button", { name: "Not sent" });
  await expect(notSent).toContainText("1");

  const doubt = await scout.send(9, "a doubt");
  await useTool(message(page, "a doubt"), "Reply in thread");
  await thread.getByRole("textbox", { name: "Reply" }).fill("half a reply");
  await page.getByRole("button", { name: "Close thread" }).click();
  await scout.send(5, "", [["e", doubt.id]]);
  await expect(notSent).toContainText("2");

  await say(page, "rude words");
  await useTool(message(page, "rude words"), "Edit");
  await page.getByRole("textbox", { name: "Edit message" }).fill("kind words");
  const [rude] = await scout.read({ kinds: [9], limit: 1 });
  await skep.cli("channel", "add-member", scout.channel, scout.key.pubkey, "--role", "admin");
  await scout.send(9005, "", [["e", rude.id]]);
  await expect(notSent).toContainText("3");
  await page.reload();
  await expect(notSent).toContainText("3");

  await say(page, "first words");
  await useTool(message(page, "first words"), "Edit");
  await page.getByRole("textbox", { name: "Edit message" }).fill("better words");
  await skep.cli("channel", "archive", scout.channel);
  await expect(notSent).toContainText("4");
  await notSent.click();
  const texts = page.getByRole("region", { name: "Not sent" });
  for (const text of ["a long answer", "half a reply", "kind words", "better words"]) {
    await expect(texts).toContainText(text);
  }
});
