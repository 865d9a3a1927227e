import { fill, unlimited } from "./fill";
import { expect, message, test, useTool } from "./guest";

const size = 260;

test.use({ flags: unlimited });

test("a long channel opens at its end, and pages back in order without a gap", async ({
  skep,
  guest,
  scout,
}) => {
  await fill(skep, scout, size, 5);
  const page = await guest("Reader");
  await expect(page.getByText("Reader joined")).toBeInViewport();

  const { seen, inOrder, mostRows } = await page.getByRole("log").evaluate(scrollBack, size);
  expect(seen).toBe(size);
  expect(inOrder).toBe(true);
  expect(mostRows).toBeLessThan(80);

  // What arrives while one reads further up does not move the page.
  const reading = page.getByRole("article").nth(10);
  const [text, place] = [await reading.locator(".prose").innerText(), await reading.boundingBox()];
  await scout.send(9, "the very latest");
  await expect(page.getByRole("button", { name: "New messages" })).toBeVisible();
  expect(await message(page, text).boundingBox()).toEqual(place);
  await page.getByRole("button", { name: "New messages" }).click();
  await expect(message(page, "the very latest")).toBeInViewport();
});

test("a second keeps its order in a thread and among edits, live and after a reload", async ({
  guest,
  scout,
}) => {
  const page = await guest("Reader");
  const root = await scout.send(9, "the root");
  await useTool(message(page, "the root"), "Reply in thread");

  const texts = [..."12345678"];
  const sameSecond = { created_at: root.created_at };
  for (const text of texts) {
    await scout.send(9, text, [["e", root.id, "", "reply"]], sameSecond);
    await scout.send(40003, `edit ${text}`, [["e", root.id]], sameSecond);
  }

  const expectOrder = async () => {
    const thread = page.getByRole("complementary").locator("article .prose");
    await expect(thread).toContainText(["edit 8", ...texts]);
    await expect(message(page.getByRole("main"), "edit 8")).toBeVisible();
  };
  await expectOrder();
  await page.reload();
  await expectOrder();
});

// Runs in the page: scrolls up, frame by frame, until that many different messages have passed.
async function scrollBack(list: HTMLElement, wanted: number) {
  const seen = new Set();
  let mostRows = 0;
  let inOrder = true;
  while (seen.size < wanted) {
    const rows = [...list.querySelectorAll("article .prose")];
    for (const row of rows) seen.add(row.textContent);
    const numbers = rows.map((row) => Number(row.textContent.match(/\d+/)));
    inOrder &&= numbers.every((number, at) => number === numbers[0] + at);
    mostRows = Math.max(mostRows, rows.length);
    list.scrollTop -= 400;
    await new Promise(requestAnimationFrame);
  }
  await new Promise((done) => setTimeout(done, 300)); // The list measures its last rows.
  return { seen: seen.size, inOrder, mostRows };
}
