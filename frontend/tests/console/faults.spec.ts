import { expect, test } from "../skep";

test("a screen that throws leaves the others working", async ({ page, skep }) => {
  await page.route("**/control/v1/invites/page?*", (route) =>
    route.fulfill({ json: { total: 1, found: 1, rows: [null] } }),
  );
  await skep.openConsole(page, "invites");
  await expect(page.getByRole("alert")).toContainText("This screen could not be shown");

  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByRole("tab", { name: "For servers" }).click();
  await page.getByLabel("Redis URL").fill("localhost");
  await page.getByRole("button", { name: "Test connection" }).click();
  await expect(page.getByText("It must be a URL like")).toBeVisible();
});
