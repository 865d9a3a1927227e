/** Prints the chat's figures for a long channel. It fails on none of them: they depend on the machine. */
import { fill, unlimited } from "../tests/chat/fill";
import { expect, field, test } from "../tests/chat/guest";

const size = Number(process.env.MESSAGES ?? 50_000);
const rounds = 7;

test.use({ flags: unlimited });

test(`a channel of ${size} messages`, async ({ skep, lan, guest, device, scout }) => {
  const began = performance.now();
  const ids = await fill(skep, scout, size, 5);
  console.log(`filling, s: ${Math.round((performance.now() - began) / 1000)}`);

  const page = await guest("Reader", await device());
  await expect(field(page)).toBeVisible();
  const figures = { "first load, kB": await page.evaluate(loaded) };

  // Each round starts from a fresh page that has shown no channel.
  const median = async (hash: string, text: string) => {
    const times = [];
    for (let round = 0; round < rounds; round++) {
      await page.goto(`${lan.origin}/chat/#/`);
      await page.reload();
      await page.getByRole("heading", { name: "Pick a conversation" }).waitFor();
      await page.waitForLoadState("networkidle");
      times.push(await page.evaluate(timeToShow, { hash, text }));
    }
    return times.sort((a, b) => a - b)[Math.floor(rounds / 2)];
  };

  const middle = Math.floor(size / 2);
  const link = `#/${scout.channel}?message=${ids[middle]}`;
  figures["open at a link to the middle, ms"] = await median(link, `note ${middle}.`);
  figures["open at the end, ms"] = await median(`#/${scout.channel}`, `note ${size - 1}.`);

  const frames = await page.getByRole("log").evaluate(scrollBack);
  figures["frame while scrolling, median, ms"] = frames[Math.floor(frames.length / 2)];
  figures["frame while scrolling, 99th percentile, ms"] = frames[Math.floor(frames.length * 0.99)];

  for (const [name, value] of Object.entries(figures)) console.log(`${name}: ${Math.round(value)}`);
});

// The functions below run in the page.

function loaded() {
  const files = [
    ...performance.getEntriesByType("navigation"),
    ...performance.getEntriesByType("resource"),
  ];
  const own = files.filter(({ name }) => name.includes("/chat/"));
  return own.reduce((sum, file) => sum + file.encodedBodySize, 0) / 1000;
}

async function timeToShow({ hash, text }) {
  const isOnScreen = (row: Element) => {
    const { top, bottom } = row.getBoundingClientRect();
    return row.checkVisibility({ visibilityProperty: true }) && bottom > 0 && top < innerHeight;
  };
  const rows = () => [...document.querySelectorAll("article .prose")];

  const start = performance.now();
  location.assign(hash);
  while (!rows().some((row) => row.textContent.startsWith(text) && isOnScreen(row))) {
    await new Promise(requestAnimationFrame);
  }
  return performance.now() - start;
}

// A brisk 6,000 pixels a second, through some 2,000 messages.
async function scrollBack(list: HTMLElement) {
  const frames = [];
  let last = await new Promise<number>(requestAnimationFrame);
  while (frames.length < 1000) {
    list.scrollTop -= 100;
    const now = await new Promise<number>(requestAnimationFrame);
    frames.push(now - last);
    last = now;
  }
  return frames.sort((a, b) => a - b);
}
