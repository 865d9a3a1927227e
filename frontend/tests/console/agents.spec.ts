import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { checkLook } from "../look";
import { Key } from "../nostr";
import { binary, expect, test } from "../skep";
import { admit, choose, row, submit } from "./steps";

/** Runs lines in a shell that has nothing but the skep command, and returns what they print. */
async function shell(lines: string) {
  const script = `skep() { "$0" "$@"; }\n${lines}`;
  return (await promisify(execFile)("/bin/sh", ["-ec", script, binary], { env: {} })).stdout;
}

test("an agent is added, talks with the lines shown, and is limited, rekeyed and removed", async ({
  page,
  skep,
}) => {
  const keeper = new Key();
  await admit(skep, keeper, "Keeper");
  await skep.control("POST", "/channels", { name: "builds", private: true });
  await skep.openConsole(page, "people/agents");
  await page.getByRole("button", { name: "Add agent" }).click();
  await page.getByRole("textbox", { name: "Name" }).fill("keeper");
  for (const [field, option] of Object.entries({ Channels: "#builds", Answers: "Keeper" })) {
    await page.getByRole("combobox", { name: field }).focus();
    await page.keyboard.type(option);
    await page.getByRole("option", { name: option }).click();
  }
  await page.getByRole("textbox", { name: "Name" }).press("Enter");
  await expect(page.getByRole("alert")).toContainText("already a member named");
  await page.getByRole("textbox", { name: "Name" }).fill("scout");
  await checkLook(page, "add-agent");
  await page.keyboard.press("Enter");

  const lines = await page.getByLabel("Variables", { exact: true }).textContent();
  expect(lines).toContain(`BUZZ_ACP_RESPOND_TO_ALLOWLIST='${keeper.pubkey}'`);
  await page.getByRole("tab", { name: "MCP client" }).click();
  const mcp = await page.getByLabel("Configuration", { exact: true }).textContent();
  const secret = JSON.parse(mcp).mcpServers.skep.env.BUZZ_PRIVATE_KEY;
  expect(lines).toContain(`BUZZ_PRIVATE_KEY='${secret}'`);
  await checkLook(page, "agent-credentials");
  await submit(page, "Done");
  expect(await page.content()).not.toContain(secret);

  let variables = lines;
  const send = () => shell(`${variables}\nskep send --channel builds hello`);
  await send();

  await choose(page, "scout", "Set budget");
  await page.getByLabel("Messages from now on").fill("1");
  await checkLook(page, "agent-budget");
  await submit(page, "Save budget");
  await expect(row(page, "scout")).toContainText("1 left");

  await choose(page, "scout", "New key");
  await checkLook(page, "agent-rekey");
  await page.getByRole("button", { name: "Replace key" }).click();
  const renewed = await page.getByLabel("Variables", { exact: true }).textContent();
  await submit(page, "Done");
  await expect(send()).rejects.toThrow(/was removed/);
  variables = renewed;
  await send();
  await expect(row(page, "scout")).toContainText("None left");
  await checkLook(page, "agent-out-of-budget");

  await choose(page, "scout", "Pause");
  await expect(row(page, "scout")).toContainText("Paused");
  await expect(send()).rejects.toThrow(/paused/);
  await checkLook(page, "agents");
  await choose(page, "scout", "Remove");
  await submit(page, "Remove agent");
  await expect(page.getByText("No agents yet")).toBeVisible();
  await expect(send()).rejects.toThrow(/was removed/);
});

test("an invite for an agent shows its command, and keeps its terms", async ({ page, skep }) => {
  await skep.openConsole(page, "invites");
  await page.getByRole("button", { name: "New invite" }).click();
  await page.getByRole("dialog").getByText("Agents", { exact: true }).click();
  await page.getByText("Read only").click();
  await checkLook(page, "agent-invite");
  await expect(page.getByRole("button", { name: "Create invite" })).toBeInViewport({ ratio: 1 });
  await page.getByRole("button", { name: "Create invite" }).click();
  const command = await page.getByLabel("Command", { exact: true }).textContent();
  await submit(page, "Done");

  const lines = await shell(`${command} --name reader`);
  await expect(shell(`${lines}\nskep send hello`)).rejects.toThrow(/insufficient scope/);
  await expect(row(page, "For agents")).toContainText("reader");
  const seats = await skep.cli("channel", "members", "general");
  expect(seats).toContainEqual(expect.objectContaining({ name: "reader", role: "bot" }));
});
