import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { promisify } from "node:util";
import { checkLook } from "../look";
import { Key, watch } from "../nostr";
import { expect, test } from "../skep";
import { admit, choose, row, submit } from "./steps";

const shell = (line: string) => promisify(execFile)("sh", ["-c", line]);
const shown = (page, label: string) => page.getByLabel(label, { exact: true }).textContent();

test("a webhook's curl line posts, until its secret is rotated", async ({ page, skep }) => {
  const reader = new Key();
  await admit(skep, reader, "reader");
  const [general] = await skep.control("GET", "/channels");
  const seen = await watch(await reader.connect(skep.url), { kinds: [9], "#h": [general.id] });

  await page.setViewportSize({ width: 800, height: 600 });
  await skep.openConsole(page, "webhooks");
  await page.getByRole("button", { name: "New webhook" }).click();
  await page.getByLabel("Name").fill("Deploys");
  await page.getByRole("dialog").getByLabel("Channel").selectOption({ label: "#general" });
  await page.getByRole("button", { name: "Create webhook" }).click();
  await expect(page.getByText("It will not be shown again")).toBeVisible();
  const [curl, url, secret] = await Promise.all(
    ["Command", "URL", "Secret"].map((label) => shown(page, label)),
  );
  await page.getByRole("tab", { name: "GitHub Actions" }).click();
  await expect(page.getByText("This relay has no public URL")).toBeVisible();
  await checkLook(page, "webhook-secret");
  await submit(page, "Done"); // below the fold: a tall dialog must scroll
  await expect(page.getByText(secret)).toHaveCount(0);

  await shell(curl);
  await fetch(`${url}?secret=${secret}`, { method: "POST", body: '{"text":"by URL"}' });
  await choose(page, "Deploys", "Send a test");
  await expect
    .poll(() => seen.map((event) => event.content))
    .toEqual(["Hello from curl", "by URL", "This is a test of the webhook “Deploys”."]);
  await expect(page.getByText("with the secret in its URL")).toBeVisible();
  await checkLook(page, "webhooks");

  await page.getByRole("link", { name: "Deploys" }).click();
  await page.getByRole("tab", { name: "Last calls" }).click();
  await page.getByLabel("Message").fill("Heard: {{trigger.text}}");
  await expect(page.getByRole("article")).toHaveText([/Heard: by URL/, /Heard: Hello from curl/]);
  await page.getByText("Body, 17 bytes").click();
  await checkLook(page, "webhook-calls");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("button", { name: "Save" })).toHaveCount(0);
  await shell(curl);
  await expect.poll(() => seen.at(-1).content).toBe("Heard: Hello from curl");
  await page.getByRole("link", { name: "All webhooks" }).click();

  await page.getByRole("button", { name: "Rotate", exact: true }).click();
  await page.getByRole("button", { name: "Rotate secret" }).click();
  const rotated = await shown(page, "Command");
  await submit(page, "Done");
  await expect(page.getByText("with the secret in its URL")).toHaveCount(0);
  expect((await shell(curl)).stdout).toContain("authentication failed");

  await choose(page, "Deploys", "Disable");
  await expect(row(page, "Deploys")).toContainText("Disabled");
  expect((await shell(rotated)).stdout).toContain("workflow not found");
  await choose(page, "Deploys", "Delete");
  await submit(page, "Delete");
  await expect(page.getByText("No webhooks yet")).toBeVisible();
});

test("a member's workflow is approved, edited and taken over", async ({ page, skep }) => {
  const member = new Key();
  await admit(skep, member, "author");
  const [general] = await skep.control("GET", "/channels");
  const h = ["h", general.id];
  const yaml = `name: Release
trigger: {on: message_posted}
steps:
  - {id: ask, action: request_approval, from: any, message: "Ship {{trigger.text}}?"}
  - {id: say, action: send_message, text: "{{trigger.emoji}}"}
`;
  const publish = (event) => member.publish(skep.httpUrl, { content: "", tags: [h], ...event });
  await publish({ kind: 9021 });
  await publish({ kind: 30620, content: yaml, tags: [h, ["d", randomUUID()]] });
  await publish({ kind: 9, content: "2.0" });

  await skep.openConsole(page, "webhooks");
  await page.getByRole("link", { name: "Review" }).click();
  await expect(page.getByText("Ship 2.0?")).toBeVisible();
  await checkLook(page, "workflow-runs");
  await page.getByRole("button", { name: "Approve" }).click();
  await expect(page.getByText("Step say: the message is empty")).toBeVisible();

  await publish({ kind: 9022 });
  await expect(page.getByText("its owner is no longer in the channel")).toBeVisible();
  await page.getByRole("button", { name: "Take over" }).click();
  await submit(page, "Take over");
  await expect(page.getByText("has stopped")).toHaveCount(0);

  await page.getByRole("tab", { name: "Definition" }).click();
  const editor = page.getByLabel("Definition in YAML");
  await editor.fill(yaml.replace("send_message", "shout"));
  await page.getByRole("button", { name: "Line 5" }).click();
  const selected = await editor.evaluate((f) => f.value.slice(f.selectionStart, f.selectionEnd));
  expect(selected).toMatch(/^shout/);
  await checkLook(page, "workflow-editor");

  await editor.fill(
    yaml.replace("message_posted", "schedule, cron: 0 9 * * 1, timezone: Asia/Tokyo"),
  );
  await expect(page.getByText(/^Monday.*09:00 Asia\/Tokyo/)).toHaveCount(3);
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("On a schedule in #general")).toBeVisible();
});

test("a workflow is written from the example", async ({ page, skep }) => {
  await skep.openConsole(page, "webhooks/new");
  await page.getByLabel("Channel").selectOption({ label: "#general" });
  await expect(page.getByText("Next runs")).toBeVisible();
  await checkLook(page, "workflow-new");
  await page.getByRole("button", { name: "Create workflow" }).click();
  await expect(page.getByRole("heading", { name: "Stand-up reminder" })).toBeVisible();
});
