import { spawnSync } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test as base, expect } from "../chat/guest";
import { firefox, webkit } from "./browsers";
import { startProxy } from "./proxy";

const samples = resolve(import.meta.dirname, "../../../relay/feature/media/inspect/testdata");

const test = base.extend({
  setting: async ({ lan }, use) => {
    const home = await mkdtemp(join(tmpdir(), "skep-browser-"));
    const end = new AbortController();
    const proxy = await startProxy(new URL(lan.origin).host, end.signal);
    await use({ home, proxy, signal: end.signal });

    end.abort();
    await rm(home, { recursive: true, maxRetries: 10 });
  },
});

for (const [name, program, start] of [
  ["Firefox", "firefox-esr", firefox],
  ["WebKit", "WebKitWebDriver", webkit],
] as const) {
  test(`a guest joins, chats and uploads in ${name}`, async ({ lan, scout, setting }) => {
    const isMissing = spawnSync("which", [program]).status !== 0;
    test.skip(isMissing && !process.env.CI, `${program} is not installed`);

    const browser = await start(setting);
    // A failure shows what the page says instead.
    const until = (condition: string) =>
      expect
        .poll(() => browser.evaluate(`!!(${condition}) || document.body.innerText`), condition)
        .toBe(true);
    const find = (selector: string) => `document.querySelector(${JSON.stringify(selector)})`;
    const use = async (selector: string, action: "focus" | "click") => {
      await until(find(selector));
      await browser.evaluate(`${find(selector)}.${action}()`);
    };

    await browser.open(`${lan.origin}/chat/#invite=${lan.code}`);
    await use("form input", "focus");
    await browser.type("keeper\n");
    await until(find("textarea"));

    await scout.send(9, "Welcome to the hives");
    await until(`${find("main")}.textContent.includes("Welcome to the hives")`);

    await browser.choose([join(samples, "still.webp"), join(samples, "located.webm")]);
    await use(".halted button", "click"); // Attach anyway
    await until(`${find("[aria-label=Send]")}.disabled === false`);
    await use("textarea", "focus");
    await browser.type("hive three\n");
    await expect
      .poll(async () => (await scout.read({ kinds: [9] }))[0].content)
      .toMatch(/^hive three\n!\[image\]\(\S+\.png\)\n\[located\.webm\]\(\S+\.webm\)$/);

    await until(`${find("article .frame img")}?.naturalWidth === 48`);
    await use("[aria-label='Play located.webm']", "click");
    await until(`${find("video")}?.videoWidth === 48`);
  });
}
