import { checkLook } from "../look";
import { Key } from "../nostr";
import { expect, test } from "../skep";
import { submit } from "./steps";

test("a policy is previewed, saved as a version and accepted", async ({ page, skep }) => {
  await skep.openConsole(page, "policy");
  const terms = page.getByRole("region", { name: "Terms of service" });
  await terms.getByRole("textbox").fill("Be **kind**. <img src=x onerror=alert(1)>");
  await page.getByRole("link", { name: "People" }).click();
  await page.getByRole("link", { name: "Join policy" }).click();
  await terms.getByText("Preview").click();
  await expect(terms.locator("strong")).toHaveText("kind");
  await expect(terms.locator("img")).toHaveCount(0);
  await page.getByRole("button", { name: "Save" }).click();
  await submit(page, "Save new version");

  const guest = new Key();
  const { url, code } = await skep.control("POST", "/invites", {});
  const { version } = await skep.control("GET", "/policy");
  expect((await guest.claim(url)).reply.error).toBe("join_policy_required");
  const accept = `${skep.httpUrl}/api/invites/accept-policy`;
  const { reply } = await guest.post(accept, { code, policy_version: version });
  expect((await guest.claim(url, { policy_receipt: reply.receipt })).status).toBe(200);

  await expect(page.getByText(`Version ${version.slice(0, 8)} is in force`)).toBeVisible();
  await page.getByLabel("confirm their age").check();
  await page.getByRole("button", { name: "Save" }).click();
  await submit(page, "Save new version");
  await expect(page.getByRole("table")).toContainText(`${version.slice(0, 8)} · earlier`);
  await checkLook(page, "policy");
});
