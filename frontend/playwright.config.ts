import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

/** The system's Chromium, whose headless shell is the quickest. Without one, Playwright uses its own. */
const chromium =
  process.env.CHROMIUM ||
  ["chromium-headless-shell", "chromium"]
    .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((dir) => join(dir, name)))
    .find(existsSync);

export default defineConfig({
  testDir: "tests",
  // The tests of app/reach run these, with a link into their network namespace.
  testIgnore: process.env.SKEP_INVITE ? [] : "**/tests/secure/**",
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  timeout: 180_000,
  expect: { timeout: 40_000 },
  use: {
    actionTimeout: 40_000,
    viewport: { width: 800, height: 600 },
    reducedMotion: "reduce",
    screenshot: "only-on-failure",
    // Drawing plainly costs less than emulating a graphics card.
    launchOptions: { executablePath: chromium, args: ["--disable-gpu"] },
  },
});
