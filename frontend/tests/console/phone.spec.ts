import { checkLook } from "../look";
import { Key } from "../nostr";
import { expect, test } from "../skep";
import { admit } from "./steps";

test.use({ viewport: { width: 390, height: 800 } });

test("on a phone every list keeps its first column", async ({ page, skep }) => {
  await admit(skep, new Key(), "Ada");
  await skep.control("POST", "/invites", { label: "For the laptop" });
  await skep.control("POST", "/bans", { key: new Key().npub, reason: "Adverts" });
  await skep.control("POST", "/webhooks", { name: "Deploys", channel: "general" });
  await skep.control("POST", "/repositories", { name: "site", channel: "general" });
  await skep.openConsole(page);

  const lists = {
    invites: "For the laptop",
    "people/bans": "No name yet",
    audit: "Invite",
    repositories: "site",
    webhooks: "Deploys",
    people: "Ada",
  };
  for (const [route, text] of Object.entries(lists)) {
    await page.evaluate((hash) => location.assign(hash), `#/${route}`);
    const first = page.locator("td:first-child").filter({ hasText: text }).first();
    await expect.poll(async () => (await first.boundingBox())?.width, route).toBeGreaterThan(180);
  }
  await checkLook(page, "phone");
});
