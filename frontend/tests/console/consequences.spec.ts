import { checkLook } from "../look";
import { expect, test } from "../skep";
import { submit } from "./steps";

test("what would harm a webhook is said first", async ({ page, skep }) => {
  const { id } = await skep.control("POST", "/webhooks", { name: "Deploys", channel: "general" });
  const { yaml } = await skep.control("GET", `/workflows/${id}`);
  const dialog = page.getByRole("dialog");

  await skep.openConsole(page, `webhooks/${id}`);
  await page.getByRole("tab", { name: "Definition" }).click();
  await page.getByLabel("Definition in YAML").fill(yaml.replace("webhook", "message_posted"));
  await skep.control("PUT", `/workflows/${id}`, { yaml: `${yaml}# newer\n` });
  await expect(page.getByText("has changed since you began this draft")).toBeVisible();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(dialog).toContainText("will lose its secret");
  await checkLook(page, "consequences");
  await submit(page, "Overwrite");
  await expect(page.getByText("On a message in #general")).toBeVisible();

  await page.getByRole("button", { name: "Actions for" }).click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await submit(page, "Delete");
  await page.goBack();
  await expect(page.getByText("No webhook or workflow has")).toBeVisible();
});

test("a double click approves one run", async ({ page, skep }) => {
  const yaml = `name: Release
trigger: {on: webhook}
steps: [{id: ask, action: request_approval, from: any, message: "Ship it?"}]
`;
  const { id } = await skep.control("POST", "/workflows", { channel: "general", yaml });
  await skep.control("POST", `/workflows/${id}/test`);
  await skep.control("POST", `/workflows/${id}/test`);

  await skep.openConsole(page, `webhooks/${id}`);
  const approve = page.getByRole("button", { name: "Approve" });
  await expect(approve).toHaveCount(2);
  await approve.first().click();
  await expect(approve).toHaveCount(1);

  const decisions: string[] = [];
  page.on(
    "request",
    (request) => request.url().includes("/decision") && decisions.push(request.url()),
  );
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.waitForResponse(/\/runs\?/);
  expect(decisions).toEqual([]);
});
