import { checkLook } from "../look";
import { expect, test } from "../skep";
import { setVisibility } from "./steps";

test("every screen says that it loads, and why it could not", async ({ page, skep }) => {
  let fail = () => {};
  const failing = new Promise<void>((resolve) => {
    fail = resolve;
  });
  await page.route(/\/control\/v1\/(?!status|session)/, async (route) => {
    await failing;
    await route.fulfill({ status: 500, json: { error: "the disk is gone" } });
  });
  await skep.openConsole(page);
  const main = page.getByRole("main");
  const links = page.getByRole("navigation").getByRole("link");
  const screens = await links.evaluateAll((all) => all.map((a) => a.getAttribute("href")));
  expect(screens).toContain("#/settings");
  const onEach = async (check: (screen: string) => Promise<void>) => {
    for (const screen of screens.toReversed()) {
      await page.evaluate((hash) => location.assign(hash), screen);
      await page.locator(`[aria-current=page][href="${screen}"]`).waitFor();
      await check(screen);
    }
  };

  await onEach((screen) => expect(main.getByLabel("Loading").first(), screen).toBeVisible());
  fail();
  await onEach((screen) => expect(main, screen).toContainText("The disk is gone."));
  await checkLook(page, "failed");

  await setVisibility(page, "hidden"); // or it would try again by itself
  await page.unrouteAll({ behavior: "wait" });
  await main.getByRole("button", { name: "Try again" }).first().click();
  await expect(main.getByRole("alert")).toHaveCount(0);
  await setVisibility(page, "visible");
  // Other tests check each screen with its content. The empty ones are checked by request.
  if (process.env.SKEP_SCREENSHOTS)
    await onEach((screen) => checkLook(page, `empty-${screen.slice(2)}`));
});
