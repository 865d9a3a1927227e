import type { WebSocketRoute } from "@playwright/test";
import { checkLook } from "../look";
import { fill, unlimited } from "./fill";
import { expect, message, say, test, wake } from "./guest";

test.use({ flags: unlimited });

const note = (page, n: number) => message(page, `note ${n}.`).first();

test("a link opens among its neighbours, reads little, and scrolls on without a gap", async ({
  skep,
  lan,
  guest,
  scout,
}) => {
  const ids = await fill(skep, scout, 560, 5);
  const page = await guest("Reader");
  const open = (id) => page.goto(`${lan.origin}/chat/#/${scout.channel}?message=${id}`);

  const read = new Set();
  page.on("response", async (response) => {
    if (!response.request().postData()?.includes("top_level")) return;
    for (const { id } of await response.json().catch(() => [])) read.add(id);
  });
  await open(ids[100]);
  await expect(page.locator("[data-linked]")).toContainText("note 100.");
  for (const n of [99, 100, 101]) await expect(note(page, n)).toBeInViewport();
  await expect(note(page, 100)).toBeFocused();
  expect(read.size).toBeLessThan(260);
  await checkLook(page, "chat-linked");

  // On a slow connection the reader gets to the end of each page before the next has come.
  const log = page.getByRole("log");
  const left = (list) => list.scrollHeight - list.scrollTop - list.clientHeight;
  await page.route("**/query", async (route) => {
    if (route.request().postData().includes("top_level")) {
      await expect.poll(() => log.evaluate(left)).toBeLessThan(1);
    }
    await route.continue();
  });
  expect(await log.evaluate(scrollTo, { from: 100, to: 530 })).toEqual([]);
  await page.unrouteAll({ behavior: "ignoreErrors" });

  // The run lets go of its start once the reader rests, and of its end on the way back.
  await expect.poll(() => log.evaluate((list) => list.scrollTop)).toBeLessThan(16_000);
  expect(await log.evaluate(scrollTo, { from: 530, to: 559 })).toEqual([]);
  expect(await log.evaluate(scrollTo, { from: 559, to: 0 })).toEqual([]);

  await say(page, "back to now");
  await expect(message(page, "back to now")).toBeInViewport();

  const reply = await scout.send(9, "a late reply", [["e", ids[3], "", "reply"]]);
  await open(reply.id);
  await expect(page.getByRole("complementary").locator("[data-linked]")).toContainText("late");

  await open("0".repeat(64));
  await expect(page.getByText("That message was deleted")).toBeVisible();
});

test("a channel opens at its first unread message, however many follow", async ({
  skep,
  guest,
  scout,
}) => {
  const page = await guest("Reader");
  await page.evaluate(() => location.assign("#/"));
  await fill(skep, scout, 320);
  await page.reload();

  await page.getByRole("link", { name: "general 99+ unread" }).click();
  await expect(page.getByText("New", { exact: true })).toBeInViewport();
  await expect(note(page, 0)).toBeInViewport();
  await expect(page.getByRole("link", { name: "general 99+ unread" })).toBeVisible();

  await page.getByRole("button", { name: "New messages" }).click();
  await expect(note(page, 319)).toBeInViewport();
  await expect(page.getByRole("link", { name: "general", exact: true })).toBeVisible();
});

test("a reader who rests far down keeps their place, and what lies below stays unread", async ({
  skep,
  guest,
  scout,
}) => {
  const page = await guest("Reader");
  await page.evaluate(() => location.assign("#/"));
  await fill(skep, scout, 520);
  await page.getByRole("link", { name: "general 99+ unread" }).click();
  await expect(note(page, 0)).toBeInViewport();

  const log = page.getByRole("log");
  expect(await log.evaluate(scrollTo, { from: 0, to: 450 })).toEqual([]);
  await note(page, 450).scrollIntoViewIfNeeded();
  await expect.poll(() => log.evaluate((list) => list.scrollTop)).toBeLessThan(16_000);
  await expect(note(page, 450)).toBeInViewport();

  await page.reload();
  await expect(page.getByRole("link", { name: /general \d+ unread/ })).toBeVisible();
});

test("a reader who comes back from sleep goes on from the first unread message", async ({
  skep,
  guest,
  device,
  scout,
}) => {
  const page = await device();
  let asleep = false;
  let socket: WebSocketRoute;
  await page.routeWebSocket(/./, (route) => {
    socket = route;
    if (asleep) route.close();
    else route.connectToServer();
  });
  await guest("Reader", page);

  asleep = true;
  await socket.close();
  await expect(page.getByText("Reconnecting")).toBeVisible();
  await fill(skep, scout, 80);
  asleep = false;
  await wake(page);

  await expect(page.getByText("New", { exact: true })).toBeInViewport();
  await expect(note(page, 0)).toBeInViewport();
  await expect(page.getByRole("button", { name: "New messages" })).toBeVisible();
});

test("search pages, and takes from: and in:", async ({ skep, guest, scout }) => {
  await fill(skep, scout, 90, 5);
  const page = await guest("Ann Lee");
  await say(page, "my own note");
  await expect(message(page, "my own note")).not.toHaveAttribute("data-unsent");

  await page.getByRole("button", { name: "Search" }).click();
  const search = (text) => page.getByRole("searchbox").fill(text);
  const hits = page.locator(".hit");

  for (const text of ["from:ann lee note", 'note From:@"Ann Lee" in:#General', "from:me"]) {
    await search("");
    await expect(hits).toHaveCount(0);
    await search(text);
    await expect(hits).toHaveText([/my own note/]);
  }

  await search("note in:nowhere");
  await expect(page.getByRole("alert")).toHaveText("No channel is called “nowhere”.");

  await search("note from:scout");
  for (const shown of [40, 80]) {
    await expect(hits).toHaveCount(shown);
    await page.getByRole("button", { name: "Show more" }).click();
  }
  await expect(hits).toHaveCount(90);

  await hits.filter({ hasText: "note 10." }).click();
  for (const n of [9, 10, 11]) await expect(note(page, n)).toBeInViewport();
});

// Runs in the page: scrolls from one note to another, and returns those between that never showed.
async function scrollTo(list: HTMLElement, { from, to }) {
  const seen = new Set();
  while (!seen.has(to)) {
    for (const row of list.querySelectorAll("article .prose")) {
      seen.add(Number(row.textContent.match(/\d+/)));
    }
    list.scrollTop += Math.sign(to - from) * 400;
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
  }

  const between = Array.from({ length: Math.abs(to - from) }, (_, n) => Math.min(from, to) + n);
  return between.filter((n) => !seen.has(n));
}
