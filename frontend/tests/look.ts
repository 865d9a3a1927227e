import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

const axeSource = readFileSync(
  createRequire(import.meta.url).resolve("axe-core/axe.min.js"),
  "utf8",
);

/**
 * Checks what the page shows now, in the light theme and the dark: axe finds
 * nothing, and nothing scrolls sideways or is cut off. With SKEP_SCREENSHOTS
 * set to a folder, it also saves NAME-light.png and NAME-dark.png there.
 */
export async function checkLook(page: Page, name: string) {
  await expect(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toHaveAttribute("data-mantine-color-scheme", colorScheme);
    await page.waitForFunction(() => document.getAnimations().length === 0);
    const folder = process.env.SKEP_SCREENSHOTS;
    if (folder) await page.screenshot({ path: `${folder}/${name}-${colorScheme}.png` });

    // Axe's source is large, and the builder would send it twice for each run.
    if (await page.evaluate(() => !("axe" in window))) await page.evaluate(axeSource);
    // Legacy mode spares a second page, which only frames from other origins need.
    const axe = new AxeBuilder({ page, axeSource: ";" })
      .setLegacyMode()
      .options({ resultTypes: ["violations"], preload: { assets: ["media"] } });
    // The themes differ in colour alone, so the other rules need run only once.
    if (colorScheme === "dark") axe.withRules("color-contrast");
    const { violations } = await axe.analyze();
    const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
    expect(found, `${name}, ${colorScheme}`).toEqual([]);
  }
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  expect(overflow, `${name} scrolls sideways`).toBeLessThanOrEqual(0);
  const cut = await page
    .locator("[role=note], [role=alert]")
    .evaluateAll((all) =>
      all.filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.textContent),
    );
  expect(cut, `${name} has notices that are cut off`).toEqual([]);
}
