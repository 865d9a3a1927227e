import { checkLook } from "../look";
import { expect, test } from "../skep";

test("every screen says that it loads, that it failed, and recovers", async ({ page, skep }) => {
  await skep.openConsole(page, "audit");
  const links = page.getByRole("navigation").getByRole("link");
  const screens = await links.evaluateAll((all) => all.map((a) => a.getAttribute("href")));
  expect(screens).toContain("#/settings");
  const main = page.getByRole("main");
  const reads = /\/control\/v1\/(?!status)/;

  for (const screen of screens) {
    let fail = () => {};
    const failing = new Promise<void>((resolve) => {
      fail = resolve;
    });
    await page.route(reads, async (route) => {
      await failing;
      await route.fulfill({ status: 500, json: { error: "the disk is gone" } });
    });
    await page.evaluate((hash) => location.assign(hash), screen);
    await page.reload(); // or the last screen's answers would show
    await expect(main.getByRole("status", { name: "Loading" }).first(), screen).toBeVisible();
    fail();
    await expect(main.getByRole("alert").first(), screen).toContainText("The disk is gone.");
    await expect(main.getByRole("status", { name: "Loading" })).toHaveCount(0);
    if (screen === "#/overview") await checkLook(page, "failed");

    await page.unrouteAll({ behavior: "wait" });
    const again = main.getByRole("button", { name: "Try again" });
    await again.first().click();
    await expect(main.getByRole("alert"), screen).toHaveCount(0);
    // Other tests check each screen with its content. This doubles their time, so it is by request.
    if (process.env.SKEP_SCREENSHOTS) await checkLook(page, `new-${screen.slice(2)}`);
  }
});
