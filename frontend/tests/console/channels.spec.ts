import { checkLook } from "../look";
import { Key } from "../nostr";
import { expect, test } from "../skep";
import { admit, choose, exported, row, submit } from "./steps";

test("a private channel is created, given a member and archived", async ({ page, skep }) => {
  const member = new Key();
  await admit(skep, member, "Designer");
  await skep.openConsole(page, "channels");
  await expect(row(page, "#general")).toContainText("Open");
  await page.getByRole("button", { name: "New channel" }).click();
  await page.getByRole("textbox", { name: "Name" }).fill("plans");
  await page.getByRole("switch", { name: "Private" }).check();
  await submit(page, "Create channel");
  await expect(page.getByRole("heading", { name: "#plans" })).toBeVisible();

  const tags = [["h", page.url().split("/").pop()]];
  const post = (content) => member.publish(skep.httpUrl, { kind: 9, content, tags });
  await expect(post("too soon")).rejects.toThrow(/not a channel member/);
  await page.getByRole("button", { name: "Add member" }).click();
  await page.getByPlaceholder("Name or npub").fill(member.npub);
  await page.getByRole("option", { name: "Designer" }).click();
  await page.getByLabel("Role").selectOption("Guest");
  await expect(page.getByRole("dialog")).toContainText("still read every open channel");
  await checkLook(page, "channel-guest");
  await submit(page, "Add to channel");
  const hello = member.sign({ kind: 9, content: "hello", tags });
  expect((await member.post(`${skep.httpUrl}/events`, hello)).status).toBe(200);
  await choose(page, "Designer", "Make admin");
  await expect(row(page, "Designer")).toContainText("Admin");
  await checkLook(page, "channel-members");

  await page.getByRole("link", { name: "Back", exact: true }).click();
  await choose(page, "#plans", "Export");
  expect(await exported(page)).toMatch(/Designer.*\n> hello/);
  await choose(page, "#plans", "Archive");
  await submit(page, "Archive channel");
  await expect(post("too late")).rejects.toThrow(/archived/);

  await choose(page, "#plans", "Retention");
  await page.getByRole("radio", { name: "For a number of days" }).check();
  await page.getByRole("textbox", { name: "Days" }).fill("30");
  await expect(page.getByRole("dialog")).toContainText(/30 days old.*0 messages will go now/);
  await checkLook(page, "retention");
  await submit(page, "Set retention");
  await expect(row(page, "#plans")).toContainText("30 days");
  await checkLook(page, "channels");

  await page.getByRole("button", { name: "Delete a message" }).click();
  await page.getByLabel("Link or id of the message").fill(hello.id);
  await expect(page.getByRole("dialog")).toContainText("What Designer wrote in #plans");
  await checkLook(page, "delete-message");
  await page.getByRole("button", { name: "Delete for good" }).click();
  await submit(page, "Done");
});

test.describe("with agents let in", () => {
  test.use({ flags: ["--agents-via-owner"] });

  test("a removal shows what depends on the member, and hands it over", async ({ page, skep }) => {
    const [leaver, heir, agent] = [new Key(), new Key(), new Key()];
    await admit(skep, leaver, "Leaver");
    await admit(skep, heir, "Heir");
    await leaver.publish(skep.httpUrl, { kind: 9007, tags: [["name", "design"]] });
    const socket = await agent.connect(skep.url, leaver.vouchFor(agent));
    await socket.publish(agent.sign({ kind: 0, content: '{"name":"Build bot"}' }));

    await skep.openConsole(page, "people/agents");
    await expect(row(page, "Build bot")).toContainText("Leaver");
    await checkLook(page, "agents");
    await page.getByRole("tab", { name: "Members" }).click();
    for (const name of ["Leaver", "Heir"]) {
      await row(page, name).getByRole("button", { name: "Actions for" }).click();
      await expect(page.getByRole("menu")).toBeInViewport({ ratio: 1 });
      await page.keyboard.press("Escape");
      await expect(page.getByRole("menu")).toBeHidden();
    }
    await choose(page, "Leaver", "Remove");
    await expect(page.getByRole("dialog")).toContainText(/Build bot.*#design/);
    await checkLook(page, "remove-member");
    await page.getByPlaceholder("Name or npub").fill("heir");
    await page.getByRole("option", { name: "Heir" }).click();
    await submit(page, "Remove member");

    const seats = await skep.cli("channel", "members", "design");
    expect(seats).toMatchObject([{ pubkey: heir.pubkey, role: "owner" }]);
    await expect.poll(() => socket.connected).toBe(false);
  });
});
