import { checkLook } from "../look";
import { Key } from "../nostr";
import { expect, test } from "../skep";
import { admit, row, submit } from "./steps";

test("the door log says why, and its button lets the caller in", async ({ page, skep }) => {
  const stranger = new Key();
  const query = () =>
    stranger.post(`${skep.httpUrl}/query`, [{ kinds: [1] }], { Origin: "https://page.example" });
  await skep.openConsole(page, "door");
  await expect(page.getByText("Nobody was turned away")).toBeVisible();
  expect((await query()).status).toBe(403);

  await page.reload();
  await expect(page.getByRole("region", { name: "Not a member" })).toContainText("Once, just now");
  await checkLook(page, "door");
  await page.getByRole("button", { name: "Add as a member" }).click();
  for (const fact of [stranger.npub, "127.0.0.1", "https://page.example"])
    await expect(page.getByRole("dialog")).toContainText(fact);
  await checkLook(page, "door-confirm");
  await submit(page, "Add as a member");
  await expect(page.getByText("Fixed")).toBeVisible();
  expect((await query()).status).toBe(200);
});

test("the overview shows risks and traffic, and pauses agents", async ({ page, skep }) => {
  const [owner, agent] = [new Key(), new Key()];
  await admit(skep, owner, "Owner");
  await skep.control("PATCH", "/settings", { "agents-via-owner": true });
  await skep.control("POST", "/invites", { max_uses: null, ttl_secs: 30 * 86400, label: "fair" });
  const [{ id }] = await skep.control("GET", "/channels");
  const socket = await agent.connect(skep.url, owner.vouchFor(agent));
  const say = (content) => socket.publish(agent.sign({ kind: 9, content, tags: [["h", id]] }));
  await say("one");

  await skep.openConsole(page);
  await expect(page.getByRole("img", { name: "1 message in the last hour" })).toBeVisible();
  await expect(page.getByRole("link", { name: "Open in Buzz" })).toHaveAttribute(
    "href",
    `buzz://connect?relay=${encodeURIComponent(skep.url)}`,
  );
  await expect(page.getByText("Only this computer can reach it.")).toBeVisible();
  await expect(page.getByText("2 members")).toBeVisible();
  await page.getByRole("button", { name: "Pause all agents" }).click();
  await expect(row(page, "Agent")).toContainText("Paused");
  await expect(row(page, "Agent").getByRole("button")).toHaveCount(0);
  await expect(say("two")).rejects.toThrow("paused");
  await checkLook(page, "overview-online");
  await page.getByRole("button", { name: "Resume all agents" }).click();
  await expect(row(page, "Agent")).not.toContainText("Paused");
  await say("three");
  await row(page, "Agent").getByRole("button", { name: "Pause" }).click();
  await expect(row(page, "Agent")).toContainText("Paused");
  await expect(say("four")).rejects.toThrow("paused");
  socket.close();

  await page.getByRole("link", { name: "Doctor" }).click();
  await expect(page.getByText("The relay is private")).toBeVisible();
  await checkLook(page, "doctor");
  await page.getByRole("link", { name: "Overview" }).click();
  await page.getByRole("note").filter({ hasText: "fair" }).getByRole("button").click();
  await submit(page, "Revoke");
  await expect(page.getByText("fair")).toHaveCount(0);
});
