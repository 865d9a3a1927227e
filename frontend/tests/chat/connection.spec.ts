import { watch } from "../nostr";
import { expect, field, message, say, test } from "./guest";

/** Puts a line between page and relay that can go deaf, as a socket does when its device sleeps. */
async function tapLine(page) {
  const line = { deaf: false, signs: 0 };
  await page.routeWebSocket(/./, (socket) => {
    const relay = socket.connectToServer();
    relay.onMessage((frame) => {
      if (frame.includes('"kind":20001')) line.signs++;
      if (!line.deaf) socket.send(frame);
    });
  });
  return line;
}

test("after sleep it catches up with no gap and no duplicate", async ({ page, guest, scout }) => {
  await page.clock.install();
  const line = await tapLine(page);
  const [edited, deleted] = [await scout.send(9, "first draft"), await scout.send(9, "a mistake")];
  await guest("Sleeper", page);
  await expect(message(page, "a mistake")).toBeVisible();

  line.deaf = true;
  await say(page, "sent, but never acknowledged");
  await expect.poll(() => scout.read({ kinds: [9] })).toHaveLength(3);
  await scout.send(40003, "second draft", [["e", edited.id]]);
  await scout.send(5, "", [["e", deleted.id]]);
  await scout.send(9, "an answer", [["e", edited.id, "", "reply"]]);
  await scout.send(9, "dated in the past", [], { created_at: edited.created_at - 600 });
  line.deaf = false;
  await page.clock.fastForward(20_000);

  await expect(page.getByRole("article")).toHaveText([
    /dated in the past/,
    /second draft.*1 reply/s,
    /never acknowledged/,
  ]);
  await expect(page.locator("[data-unsent]")).toHaveCount(0);
  expect(await scout.read({ kinds: [9] })).toHaveLength(4);

  // An idle tab only says that it is there.
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await expect
    .poll(async () => {
      const [signs, asked] = [line.signs, requests.length];
      await page.clock.fastForward(45_000);
      await expect.poll(() => line.signs).toBeGreaterThan(signs);
      await scout.read({ kinds: [9] });
      return requests.slice(asked);
    })
    .toEqual([]);
});

test("typed and unsent text outlives the relay and the page", async ({
  skep,
  guest,
  scout,
  lan,
}) => {
  const page = await guest("Keeper");
  await skep.stop();
  await expect(page.getByText("Reconnecting…")).toBeVisible();
  const texts = Array.from({ length: 12 }, (_, n) => `queued ${n}`);
  for (const text of texts) await say(page, text);
  await expect(page.getByText("Will be sent when the connection is back")).toHaveCount(12);
  await field(page).fill("half a thought");
  await page.goto("about:blank");

  await skep.start("--listen", `127.0.0.1:${new URL(lan.origin).port}`);
  await page.goto(lan.origin);
  await expect(field(page)).toHaveValue("half a thought");
  await expect.poll(() => scout.read({ kinds: [9] })).toHaveLength(12);

  // None of them is dated ahead, so an answer comes after them all.
  await scout.send(9, "an answer");
  await expect(page.locator("article .prose")).toHaveText([...texts, "an answer"]);
  await page.reload();
  await expect(page.locator("article .prose")).toHaveText([...texts, "an answer"]);
});

test("a refused message waits with its reason, and a removed guest is told", async ({
  skep,
  guest,
  scout,
}) => {
  const page = await guest("Keeper");

  // A refused sign of typing would take the field away, so that must have gone through.
  const relay = await scout.key.connect(skep.url);
  const typing = await watch(relay, { kinds: [20002], "#h": [scout.channel] });
  await field(page).fill("let me speak");
  await expect.poll(() => typing).toHaveLength(1);
  relay.close();

  const { pubkey } = (await skep.control("GET", "/members")).find(({ name }) => name === "Keeper");
  await skep.control("PUT", `/members/${pubkey}/scopes`, {
    scopes: ["messages:read", "channels:read", "users:read"],
  });
  await page.getByRole("button", { name: "Send" }).click();
  await expect(message(page, "let me speak")).toContainText(
    "Not sent. You can read here, but not write.",
  );

  await skep.control("PUT", `/members/${pubkey}/scopes`, { scopes: null });
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(message(page, "let me speak")).not.toHaveAttribute("data-unsent");

  await skep.control("DELETE", `/members/${pubkey}`);
  await expect(page.getByRole("heading", { name: "You aren’t in Apiary" })).toBeVisible();
});
