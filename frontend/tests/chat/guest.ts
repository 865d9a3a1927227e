/** Guests who reach the relay as on a LAN: over plain HTTP, at a name that is not localhost. */
import type { Page } from "@playwright/test";
import { Key } from "../nostr";
import { test as base, expect } from "../skep";

export { expect };

export const phone = { viewport: { width: 360, height: 720 }, hasTouch: true, isMobile: true };
export const laptop = { viewport: { width: 1200, height: 760 } };

export const test = base.extend({
  launchOptions: [
    ({ launchOptions }, use) =>
      use({
        ...launchOptions,
        args: [...launchOptions.args, "--host-resolver-rules=MAP apiary.test 127.0.0.1"],
      }),
    { scope: "worker" },
  ],

  /** The community's address on the pretended LAN, and an invite that names it. */
  lan: async ({ skep }, use) => {
    const origin = `http://apiary.test:${new URL(skep.httpUrl).port}`;
    await skep.control("POST", "/hosts", { url: origin, preferred: true });
    const { url, code } = await skep.control("POST", "/invites", { max_uses: null });
    await use({ origin, invite: url, code });
  },

  /** Opens another browser, which fails its test on an uncaught error or anything its CSP blocks. */
  device: async ({ browser }, use) => {
    const [contexts, faults] = [[], []];
    await use(async (options = laptop) => {
      contexts.push(await browser.newContext(options));
      const page = await contexts.at(-1).newPage();
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (line) => {
        if (line.text().includes("Content Security Policy")) faults.push(line.text());
      });
      return page;
    });
    await Promise.all(contexts.map((context) => context.close()));
    expect(faults).toEqual([]);
  },

  /** Brings a guest of that name into #general, on a laptop of their own unless given a page. */
  guest: async ({ lan, device }, use) =>
    use(async (name: string, given?: Page) => {
      const page = given ?? (await device());
      await page.goto(`${lan.origin}/chat/#invite=${lan.code}`);
      await giveName(page, name);
      return page;
    }),

  /** An agent in #general that speaks the wire, as Buzz's own programs do. */
  scout: async ({ skep }, use) => {
    const key = new Key();
    const { httpUrl } = skep; // After a restart that is the pretended address.
    await skep.control("POST", "/members", { key: key.pubkey });
    const [{ id: channel }] = await skep.control("GET", "/channels");
    const send = async (kind: number, content: string, tags = [], more = {}) => {
      const event = key.sign({ kind, content, tags: [["h", channel], ...tags], ...more });
      const { reply } = await key.post(`${httpUrl}/events`, event);
      expect(reply).toMatchObject({ accepted: true });
      return event;
    };
    const read = async (filter) =>
      (await key.post(`${httpUrl}/query`, [{ "#h": [channel], accepted_order: true, ...filter }]))
        .reply;
    await key.publish(httpUrl, { kind: 0, content: '{"name":"Scout"}' });
    await skep.cli("channel", "add-member", channel, key.pubkey, "--role", "bot");
    await use({ key, channel, send, read });
  },
});

/** Answers the chat's one question, and waits for #general. */
export async function giveName(page: Page, name: string) {
  await page.getByLabel("Your name").fill(name);
  await page.getByRole("button", { name: "Start chatting" }).click();
  await expect(field(page)).toBeVisible();
}

/** Spares a page what is left of its wait before it connects again. */
export const wake = (page: Page) => page.evaluate(() => dispatchEvent(new Event("online")));

/** The field for a new message in the channel. */
export const field = (page: Page) => page.getByRole("textbox", { name: /^Message / });

/** The rows that hold a text. */
export const message = (within, text: string) =>
  within.getByRole("article").filter({ hasText: text });

/** Writes a message in the channel and sends it. */
export async function say(page: Page, text: string) {
  await field(page).fill(text);
  await page.getByRole("main").getByRole("button", { name: "Send" }).click();
}

/** Presses one of the tools of a message that has been sent. */
export async function useTool(row, name: string) {
  await expect(row).not.toHaveAttribute("data-unsent");
  await row.focus();
  await row.getByRole("button", { name, exact: true }).click();
}
