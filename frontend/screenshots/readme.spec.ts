/**
 * Makes the README's pictures from bin/skep: `npm run screenshots`. The traffic in the chart is
 * really sent, so it takes MINUTES minutes. ImageMagick makes the files small.
 */
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, say, test } from "../tests/chat/guest";
import { admit } from "../tests/console/steps";
import { Key } from "../tests/nostr";

const minutes = Number(process.env.MINUTES ?? 20);

async function save(page, name: string) {
  const file = resolve(import.meta.dirname, `../../docs/images/${name}.png`);
  const input = await page.screenshot({ animations: "disabled" });
  execFileSync("convert", ["-", "-strip", "+dither", "-colors", "255", `PNG8:${file}`], { input });
}

test("pictures for the README", async ({ page, skep, guest, device }) => {
  const [{ id: general }] = await skep.control("GET", "/channels");
  const post = (socket, key, content) =>
    socket.publish(key.sign({ kind: 9, content, tags: [["h", general]] }));
  const [owner, builder, reviewer] = [new Key(), new Key(), new Key()];
  await admit(skep, owner, "Maintainer");
  await skep.control("PATCH", "/settings", { "agents-via-owner": true });
  const person = await owner.connect(skep.url);
  const agents = [];
  for (const [name, key] of Object.entries({ "Build agent": builder, "Review agent": reviewer })) {
    agents.push(await key.connect(skep.url, owner.vouchFor(key)));
    await agents.at(-1).publish(key.sign({ kind: 0, content: JSON.stringify({ name }) }));
  }

  for (let step = 0; step < minutes * 12; step++) {
    const busy = Math.sin(step / 14) ** 2;
    if (Math.random() < 0.3) await post(person, owner, `Looks good: change ${step}.`);
    if (Math.random() < busy) await post(agents[0], builder, `Build ${step} passed.`);
    if (Math.random() < busy / 2) await post(agents[1], reviewer, `Reviewed change ${step}.`);
    await sleep(5000);
  }
  const visitor = await guest("Guest", await device({ viewport: { width: 960, height: 600 } }));
  await say(visitor, "Hello from a browser.");
  await visitor.locator("[data-unsent]").waitFor({ state: "detached" });
  await save(visitor, "chat");
  await skep.openConsole(page);
  await expect(page.getByRole("row").filter({ hasText: "Guest" })).toBeVisible();
  await expect(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
  await save(page, "overview");

  const late = new Key();
  const sign = late.sign;
  late.sign = (event) => sign({ ...event, created_at: event.created_at - 240 });
  await skep.control("POST", "/members", { key: late.pubkey });
  await skep.control("PUT", `/members/${reviewer.pubkey}/scopes`, { scopes: ["messages:read"] });
  await expect(post(agents[1], reviewer, "Reviewed.")).rejects.toThrow();
  await expect(late.connect(skep.url)).rejects.toThrow();
  await expect(new Key().connect(skep.url)).rejects.toThrow();
  await page.setViewportSize({ width: 960, height: 600 });
  await page.getByRole("link", { name: "Door log", exact: true }).click();
  await expect(page.getByText("Not a member", { exact: true })).toBeVisible();
  await save(page, "door-log");
  for (const socket of [person, ...agents]) socket.close();
});
