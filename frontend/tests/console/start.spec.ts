import { checkLook } from "../look";
import { expect, test } from "../skep";

test("a console link works once, and a fresh one lets the same tab in", async ({ page, skep }) => {
  const { url } = await skep.cli("console");
  await page.goto(url);
  await expect(page.getByRole("heading", { name: "Overview" })).toBeVisible();
  expect(page.url()).not.toContain("token");

  await page.evaluate(() => sessionStorage.clear());
  await page.goto(url);
  await expect(page.getByRole("heading", { name: "Get a fresh link" })).toBeVisible();
  await checkLook(page, "signed-out");
  await page.goto((await skep.cli("console")).url);
  await expect(page.getByRole("heading", { name: "Overview" })).toBeVisible();
});

// Only the window outlives a failed start, so the browser is shown the window's status.
test("a failed start shows its way out, and is tried again", async ({ page, skep }) => {
  const problem = { kind: "port_taken", message: "port 3000 is taken", fix: "Choose another." };
  const stopped = { ...(await skep.control("GET", "/status")), state: "stopped", problem };
  let retried = false;
  page.on("request", (request) => {
    retried ||= request.url().endsWith("/retry");
  });
  await page.route("**/control/v1/status", (route) =>
    retried ? route.continue() : route.fulfill({ json: stopped }),
  );
  await skep.openConsole(page);
  await expect(page.getByRole("main")).toContainText(
    /Port 3000 is taken.*Choose another.*Listen on/,
  );
  await checkLook(page, "stopped");
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.getByRole("heading", { name: "Apiary is running" })).toBeVisible();

  // Changing a setting tries again too.
  retried = false;
  await expect(page.getByRole("heading", { name: "not running" })).toBeVisible();
  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByRole("tab", { name: "For servers" }).click();
  await page.getByLabel("Log level").selectOption("warn");
  await expect(page.getByRole("navigation")).toContainText("Running");
});
