import { checkLook } from "../look";
import { Key, watch } from "../nostr";
import { expect, test } from "../skep";
import { row, submit } from "./steps";

test.describe("from a fresh folder", () => {
  test.use({ setup: null, permissions: ["clipboard-read", "clipboard-write"] });

  test("an invite admits its guest and nobody else, and a restart loses nothing", async ({
    page,
    skep,
  }) => {
    const [owner, guest, stranger] = [new Key(), new Key(), new Key()];

    await skep.openConsole(page);
    await checkLook(page, "first-run");
    await page.getByLabel("Community name").fill("Apiary");
    await page.getByLabel("Your public key").fill(` ${owner.npub} `);
    await page.keyboard.press("Enter");
    await expect(page.getByRole("dialog")).toContainText("Back up automatically");
    await checkLook(page, "first-run-backup");
    await page.getByRole("button", { name: "Not now" }).click();
    await expect(page.getByRole("heading", { name: "Apiary is running" })).toBeVisible();
    await expect(page.getByText("Private", { exact: true })).toBeVisible();
    await expect(page.getByLabel("Relay address", { exact: true })).toHaveText(skep.url);
    await checkLook(page, "overview");

    await page.getByRole("link", { name: "Invites" }).click();
    await page.getByRole("button", { name: "New invite" }).click();
    await page.getByLabel("Label").fill("For the guest");
    await page.getByRole("button", { name: "Create invite" }).click();
    await expect(page.getByRole("img", { name: "QR code" })).toBeVisible();
    await checkLook(page, "invite-link");
    await expect(async () => {
      await page.getByRole("button", { name: "Copy invite link" }).click();
      await expect(page.getByRole("tooltip")).toHaveText("Copied", { timeout: 2000 }); // It soon goes.
    }).toPass();
    const link = await page.evaluate(() => navigator.clipboard.readText());
    await submit(page, "Done");
    expect(await page.content()).not.toContain(link.split("/").pop());

    expect((await guest.claim(link)).reply.status).toBe("joined");
    const ownerSocket = await owner.connect(skep.url);
    const heard = await watch(ownerSocket, { kinds: [1] });
    const guestSocket = await guest.connect(skep.url);
    await guestSocket.publish(guest.sign({ kind: 0, content: '{"name":"Guest"}' }));
    const note = guest.sign({ kind: 1, content: "hello" });
    await guestSocket.publish(note);
    await expect.poll(() => heard.map((event) => event.id)).toEqual([note.id]);

    expect((await stranger.claim(link)).reply.error).toBe("invite_exhausted");
    await expect(stranger.connect(skep.url)).rejects.toThrow(/not a relay member/);
    await expect(row(page, "For the guest")).toContainText(/Guest.*1 of 1 used.*Used up/);
    await checkLook(page, "invites");

    const stored = async () => {
      const { relay_pubkey, host_pubkey } = await skep.control("GET", "/status");
      const socket = await guest.connect(skep.url);
      const events = await watch(socket, { kinds: [0, 1] });
      socket.close();
      return { relay_pubkey, host_pubkey, events, members: await skep.control("GET", "/members") };
    };
    const before = await stored();
    expect([before.events.length, before.members.length]).toEqual([2, 3]);
    await skep.stop();
    await expect(page.getByRole("alert")).toContainText("For a fresh link, run: skep console");
    await skep.start();
    expect(await stored()).toEqual(before);
    await expect(stranger.connect(skep.url)).rejects.toThrow(/not a relay member/);
  });
});

test("an invite for several keeps its terms, and admits nobody once revoked", async ({
  page,
  skep,
}) => {
  await skep.openConsole(page, "invites");
  await expect(page.getByText("No invites yet")).toBeVisible();
  await page.getByRole("button", { name: "New invite" }).click();
  await page.getByLabel("Expires after").selectOption("1 hour");
  await page.getByLabel("Admits").selectOption("Several people");
  await page.getByLabel("How many").fill("3");
  await page.getByRole("dialog").getByText("Guests", { exact: true }).click();
  await page.getByRole("dialog").getByLabel("Channels").click();
  await page.getByRole("option", { name: "#general" }).click();
  await page.getByLabel("How many").click();
  await checkLook(page, "invite-form");
  await page.getByRole("button", { name: "Create invite" }).click();
  const link = await page.getByLabel("Invite link", { exact: true }).textContent();
  await submit(page, "Done");
  const [invite] = await skep.control("GET", "/invites");
  expect([invite.max_uses, invite.expires_at - invite.created_at]).toEqual([3, 3600]);
  await expect(row(page, "No label")).toContainText("For guests · #general");

  await page.getByRole("button", { name: "Revoke" }).click();
  await submit(page, "Revoke invite");
  await expect(row(page, "No label")).toContainText("Revoked");
  expect((await new Key().claim(link)).status).toBe(403);
});
