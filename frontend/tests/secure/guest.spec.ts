/** The tests of app/reach run this, inside their network namespace, with a link through Funnel. */
import { expect, test } from "@playwright/test";
import { giveName, message, say } from "../chat/guest";

// Their own client checks the certificate.
test.use({ ignoreHTTPSErrors: true });

test("a guest joins and chats over TLS", async ({ page }) => {
  await page.goto(process.env.SKEP_INVITE ?? "");
  await page.getByRole("button", { name: "Chat in this browser" }).click();
  await giveName(page, "Faraway");
  await say(page, "Hello over TLS");

  await expect(message(page, "Hello over TLS")).not.toHaveAttribute("data-unsent");
  expect(await page.evaluate(() => [isSecureContext, location.protocol])).toEqual([true, "https:"]);
});
