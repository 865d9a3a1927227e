import { defineConfig } from "@playwright/test";
import tests from "../playwright.config";

export default defineConfig(tests, {
  testDir: ".",
  timeout: 0,
  use: { viewport: { width: 960, height: 944 }, locale: "en-US" },
});
