import type { Page } from "@playwright/test";
import { checkLook } from "../look";
import { expect, field, giveName, message, phone, say, test, useTool } from "./guest";

const dialog = (page: Page) => page.getByRole("dialog");

async function press(page: Page, ...names: (string | RegExp)[]) {
  for (const name of names) await dialog(page).getByRole("button", { name, exact: true }).click();
}

async function keyOf(skep, name: string): Promise<string> {
  const members = await skep.control("GET", "/members");
  return members.find((member) => member.name === name).pubkey;
}

/** Checks a dialog on a phone: how it looks, and that a finger can hit all of it. */
async function checkOnPhone(page: Page, name: string) {
  await checkLook(page, name);
  const small = await dialog(page)
    .locator("button:visible, select, input:visible")
    .evaluateAll((all) => all.filter((it) => it.offsetHeight < 44).map((it) => it.outerHTML));
  expect(small).toEqual([]);
}

test("a private channel is run from a phone", async ({ guest, device }) => {
  const keeper = await guest("Keeper", await device(phone));
  const helper = await guest("Helper");
  await keeper.getByLabel("All channels").click();
  await keeper.getByLabel("Browse or create channels").click();
  await press(keeper, "Create");
  await keeper.getByRole("textbox", { name: "Name" }).fill("queens");
  await keeper.getByRole("checkbox").check();
  await press(keeper, "Create channel");

  await keeper.getByRole("button", { name: "1 member" }).click();
  await press(keeper, "Add people", /Helper/, "Back", "Settings");
  await keeper.getByLabel("Name", { exact: true }).fill("drones");
  await keeper.getByLabel("Topic").fill("Marking on Friday");
  await checkOnPhone(keeper, "team-settings");
  await press(keeper, "Save");
  await checkOnPhone(keeper, "team-members");
  await helper.getByRole("link", { name: "drones" }).click();
  await expect(helper.getByText("Keeper set the topic: Marking on Friday")).toBeVisible();

  await helper.getByRole("button", { name: "2 members" }).click();
  await press(helper, /Keeper/);
  await expect(dialog(helper).getByRole("button", { name: /Remove|Hand/ })).toHaveCount(0);
  await helper.keyboard.press("Escape");

  await press(keeper, /Helper/);
  await checkOnPhone(keeper, "team-member");
  await press(keeper, "Remove from the channel", "Remove");
  await expect(helper.getByRole("link", { name: "drones" })).toBeHidden();

  await press(
    keeper,
    "Add people",
    /Helper/,
    "Back",
    /Helper/,
    "Hand the channel over",
    "Hand over",
  );
  await expect(dialog(keeper).getByText("Owner", { exact: true })).toBeVisible();
  await expect(dialog(keeper).getByRole("button", { name: /Remove|Hand/ })).toHaveCount(0);

  await helper.getByRole("button", { name: "2 members" }).click();
  await press(helper, "Settings", "Archive");
  await expect(keeper.getByText("This channel is archived.")).toBeAttached();
  await press(helper, "Reopen", "Delete channel", "Cancel", "Delete channel", "Delete");
  await expect(dialog(helper)).toBeHidden();
  await expect(helper.getByRole("link", { name: "drones" })).toBeHidden();
  await expect(dialog(keeper)).toBeHidden();
});

test("an admin invites, pins, moderates and removes", async ({ skep, guest, device, scout }) => {
  const admin = await guest("Keeper", await device(phone));
  await skep.cli("member", "role", await keyOf(skep, "Keeper"), "admin");
  const manage = async (page: string) => {
    await admin.getByLabel("All channels").click();
    await admin.getByRole("button", { name: "Invite and moderate" }).click();
    await press(admin, page);
  };
  const backToChannel = async () => {
    await admin.goBack();
    await admin.getByRole("link", { name: /general/ }).click();
  };

  await manage("Invites");
  await admin.getByLabel("Who is it for?").fill("Wasp");
  await press(admin, "Create invite");
  const link = await admin.getByRole("textbox", { name: "Invite link" }).inputValue();
  await press(admin, "Back");
  await expect(dialog(admin).getByRole("button", { name: "Revoke Wasp" })).toBeVisible();
  await checkOnPhone(admin, "team-invites");
  await backToChannel();

  const wasp = await device();
  await wasp.goto(`${new URL(link).origin}/chat/#invite=${link.split("/").at(-1)}`);
  await giveName(wasp, "Wasp");
  await expect(wasp.getByRole("button", { name: "Invite and moderate" })).toBeHidden();

  await say(wasp, "Cheap jam");
  await useTool(message(wasp, "Cheap jam"), "Pin");
  await expect(message(admin, "Cheap jam")).toContainText("Pinned by Wasp");
  expect(await scout.read({ kinds: [40004] })).toHaveLength(1);
  await admin.getByRole("button", { name: "1 pinned message" }).click();
  await checkOnPhone(admin, "team-pins");
  await press(admin, "Unpin", "Close");
  await expect(wasp.getByText("Keeper removed a pin")).toBeVisible();
  await expect(wasp.getByText("Pinned by Wasp")).toBeHidden();

  await useTool(message(admin, "Cheap jam"), "Report");
  await press(admin, "Send report", "Done");
  await manage("Reports");
  await expect(dialog(admin)).toContainText("Cheap jam");
  await checkOnPhone(admin, "team-reports");
  await press(admin, "Delete", "Delete");
  await expect(dialog(admin)).toContainText("No reports are waiting.");
  await expect(message(wasp, "Cheap jam")).toBeHidden();

  await press(admin, "Members", /Wasp/, "Time out", "Time out");
  await expect(dialog(admin)).toContainText("Timed out");
  await wasp.reload();
  await expect(wasp.getByRole("main")).toContainText("You are in a timeout until");
  await expect(field(wasp)).toBeHidden();

  await press(admin, "End the timeout", "Remove from the community", "Remove");
  await expect(wasp.getByRole("heading", { name: "You aren’t in Apiary" })).toBeVisible();
});

test("namesakes, pictures, a wider group, and somebody who may only read", async ({
  skep,
  guest,
  scout,
}) => {
  const first = await guest("Sam");
  const key = await keyOf(skep, "Sam");
  const second = await guest("sam");
  await say(first, "The first");
  const name = /^Sam \(…\w{6}\)$/;
  await expect(message(second, "The first")).toHaveAccessibleName(name);

  await first.getByLabel("Your name and key").click();
  await expect(first.getByRole("textbox", { name: "Your name" })).toHaveValue("Sam");
  const buffer = await first.screenshot();
  await dialog(first)
    .locator("[type=file]")
    .setInputFiles({ name: "me.png", mimeType: "image/png", buffer });
  await expect(message(second, "The first").locator(".avatar img")).toHaveJSProperty(
    "naturalWidth",
    384,
  );
  await checkLook(first, "team-picture");
  await press(first, "Close");

  await second.keyboard.press("Control+k");
  await second.getByRole("combobox").fill("scou");
  await second.keyboard.press("Enter");
  await second.getByRole("button", { name: "2 members" }).click();
  await press(second, "Add people", /Sam/);
  await expect(second.getByRole("button", { name: "3 members" })).toBeVisible();
  await expect(first.getByRole("link", { name: /Scout/ })).toBeVisible();

  await skep.cli("member", "scopes", key, "messages:read", "channels:read", "files:read");
  await field(first).fill("May I");
  await expect(first.getByRole("main")).toContainText("You can read here, but not write.");
  await expect(first.getByRole("main")).toContainText("kept as a draft: May I");
  await scout.send(9, "Still readable");
  await message(first, "Still readable").focus();
  await expect(first.getByRole("button", { name: "React" })).toBeHidden();
  await checkLook(first, "team-read-only");
});

test("a guest has only their channel and its people, until made a member", async ({
  skep,
  lan,
  guest,
  device,
}) => {
  const keeper = await guest("Keeper");
  await guest("Helper");
  await skep.cli("channel", "create", "client-work");
  await skep.cli("channel", "add-member", "client-work", "Keeper");
  const { code } = await skep.control("POST", "/invites", {
    guest: true,
    channels: ["client-work"],
  });
  const page = await device();
  await page.goto(`${lan.origin}/chat/#invite=${code}`);
  await giveName(page, "Freelancer");
  await say(page, "The draft is ready");
  await keeper.getByRole("link", { name: /client-work/ }).click();
  await expect(message(keeper, "The draft is ready")).toContainText("Guest");
  await checkLook(keeper, "guest-seen");

  await page.getByLabel("Browse your channels").click();
  await expect(dialog(page).getByRole("button", { name: /client-work/ })).toBeVisible();
  await expect(dialog(page).getByRole("button", { name: /general|Create/ })).toHaveCount(0);
  await checkLook(page, "guest-channels");
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: /^People/ }).click();
  await expect(dialog(page).getByRole("button", { name: /Keeper/ })).toBeVisible();
  await expect(dialog(page).getByRole("button", { name: /Helper/ })).toHaveCount(0);
  await skep.cli("channel", "add-member", "client-work", "Helper");
  await press(page, /Helper/);
  await expect(page.getByRole("heading", { name: "Helper" }).first()).toBeVisible();

  await skep.cli("member", "role", "Keeper", "owner");
  await keeper.getByRole("button", { name: "Invite and moderate" }).click();
  await press(keeper, "Invites");
  await keeper.getByLabel("Joins as").selectOption("A guest, who sees only #client-work");
  await checkLook(keeper, "guest-invite");
  await press(keeper, "Create invite", "Back");
  await expect(dialog(keeper).getByText("For guests · Used 0")).toBeVisible();

  await press(keeper, "Members", /Freelancer/, "Make a member");
  await page.getByLabel("Browse or create channels").click();
  await expect(dialog(page).getByRole("button", { name: /general/ })).toBeVisible();
  await press(keeper, "Make a guest");
  await expect(dialog(page).getByRole("button", { name: /general|Create/ })).toHaveCount(0);
});
