import { hexToBytes } from "@noble/hashes/utils.js";
import { decrypt, encrypt, getConversationKey } from "nostr-tools/nip44";
import { checkLook } from "../look";
import { Key } from "../nostr";
import { expect, field, message, phone, say, test, wake } from "./guest";

const accountOf = async (page) =>
  JSON.parse(await page.evaluate(() => localStorage.getItem("skep/account/current")));
const inbox = (page, news = 0) =>
  page.getByRole("button", { name: news ? `Inbox ${news} unread` : "Inbox", exact: true });
const replyTo = ({ id }) => ["e", id, "", "reply"];

test("the inbox leads to mentions in old threads, in edits and in other channels", async ({
  skep,
  guest,
  scout,
}) => {
  const old = await scout.send(9, "an old question");
  const page = await guest("Keeper");
  const me = ["p", (await accountOf(page)).pubkey];
  await say(page, "who has the smoker?");
  await expect(message(page, "smoker")).not.toHaveAttribute("data-unsent");
  const [mine] = await scout.read({ kinds: [9], authors: [me[1]] });
  await page.evaluate(() => location.assign("#/"));

  const { id: harvest } = await skep.control("POST", "/channels", { name: "harvest" });
  const plain = await scout.send(9, "jars are washed");
  await scout.send(40003, "jars are washed, @Keeper", [["e", plain.id], me]);
  await scout.send(9, "@Keeper knows", [replyTo(old), me]);
  await scout.send(9, "not for the keeper", [replyTo(plain)]);
  await scout.send(9, "I have it", [replyTo(mine)]);
  await scout.send(9, "in the shed", [replyTo(mine)]);
  await expect(inbox(page, 3)).toBeVisible();

  const tags = [["h", harvest], me];
  await scout.key.publish(skep.httpUrl, { kind: 9, content: "@Keeper, join us", tags });
  await page.reload();
  await expect(page).toHaveTitle("(5) Apiary");
  await inbox(page, 4).click();
  await expect(page.locator(".hit")).toHaveCount(4);
  await checkLook(page, "chat-inbox");
  await page.keyboard.press("Escape");

  // The edit comes first, since it is on the screen, and so read, beside any thread of its channel.
  for (const [news, reason, text] of [
    [4, "Mentioned you in an edit", "jars are washed, @Keeper"],
    [3, "join us", "join us"],
    [2, "Mentioned you in a thread", "@Keeper knows"],
    [1, "2 new replies", "I have it"],
  ]) {
    await inbox(page, news).click();
    await page.getByRole("dialog").getByRole("button", { name: reason }).click();
    await expect(page.locator("[data-linked]")).toContainText(text);
  }

  await expect(inbox(page)).toBeVisible();
  await page.reload();
  await inbox(page).click();
  await expect(page.getByRole("region", { name: "Earlier" }).locator(".hit")).toHaveCount(4);
});

test("somebody who is mentioned in a private channel can be added, and then hears of it", async ({
  guest,
  device,
}) => {
  const helper = await guest("Helper");
  const keeper = await guest("Keeper", await device(phone));
  await keeper.getByRole("link", { name: "All channels" }).click();
  await keeper.getByLabel("Browse or create channels").click();
  await keeper.getByRole("button", { name: "Create", exact: true }).click();
  await keeper.getByRole("textbox", { name: "Name" }).fill("queens");
  await keeper.getByRole("checkbox").check();
  await keeper.getByRole("button", { name: "Create channel", exact: true }).click();
  await expect(keeper.getByRole("heading", { name: "queens", level: 1 })).toBeVisible();

  await say(keeper, "**@Helper** should see this, @Drone.");
  await expect(keeper.getByText("Nobody here is called @Drone.")).toBeVisible();
  await expect(keeper.getByText("Helper isn’t in this channel, and can’t see")).toBeVisible();
  await checkLook(keeper, "chat-outsider");
  await expect(inbox(helper)).toBeVisible();

  await keeper.getByRole("button", { name: "Add to channel" }).click();
  await helper.setViewportSize(phone.viewport);
  await helper.getByRole("link", { name: /All channels/ }).click();
  await inbox(helper, 1).click();
  await expect(helper.locator(".hit")).toContainText("should see this");
  await checkLook(helper, "chat-inbox-phone");
  await helper.getByRole("button", { name: "Mark all as read" }).click();
  await expect(helper.getByRole("region", { name: "New" })).toBeHidden();
});

test("read marks go to a person's other devices, and to and from Buzz's apps", async ({
  skep,
  lan,
  guest,
  device,
  scout,
}) => {
  const laptop = await guest("Keeper");
  const account = await accountOf(laptop);
  const secret = hexToBytes(account.secret);
  const key = getConversationKey(secret, account.pubkey);
  const general = (page, unread = "") =>
    page.getByRole("link", { name: `general ${unread}`.trim(), exact: true });

  await laptop.evaluate(() => location.assign("#/"));
  const other = await device();
  await other.addInitScript(
    (stored) => localStorage.setItem("skep/account/current", stored),
    JSON.stringify(account),
  );
  await other.goto(`${lan.origin}/chat/#/`);
  await expect(general(other)).toBeVisible();

  const first = await scout.send(9, "the first");
  await expect(general(other, "1 unread")).toBeVisible();
  await general(laptop, "1 unread").click();
  await expect(general(other)).toBeVisible();

  const filter = { kinds: [30078], authors: [account.pubkey], "#t": ["read-state"] };
  const { reply: states } = await scout.key.post(`${skep.httpUrl}/query`, [filter]);
  for (const { tags } of states) expect(tags[0][1]).toMatch(/^read-state:[0-9a-f]{32}$/);
  expect(states.map(({ content }) => JSON.parse(decrypt(content, key)))).toContainEqual({
    v: 1,
    client_id: expect.any(String),
    contexts: expect.objectContaining({ [scout.channel]: first.created_at }),
  });

  await laptop.evaluate(() => location.assign("#/"));
  const second = await scout.send(9, "the second", [], { created_at: first.created_at + 1 });
  await expect(general(other, "1 unread")).toBeVisible();

  const buzz = Object.assign(new Key(), { secret, pubkey: account.pubkey });
  const contexts = { [scout.channel]: second.created_at, malformed: "soon" };
  await buzz.publish(skep.httpUrl, {
    kind: 30078,
    content: encrypt(JSON.stringify({ v: 1, client_id: "desktop", contexts }), key),
    tags: [
      ["d", `read-state:${"a".repeat(32)}`],
      ["t", "read-state"],
    ],
  });
  for (const page of [laptop, other]) await expect(general(page)).toBeVisible();
});

test("a thread stays in reach, and goes on, when its first message is deleted", async ({
  guest,
  scout,
}) => {
  const page = await guest("Keeper");
  const root = await scout.send(9, "a rash question");
  const alone = await scout.send(9, "never answered");
  await scout.send(9, "a good answer", [replyTo(root)]);
  for (const { id } of [root, alone]) await scout.send(5, "", [["e", id]]);

  const left = page.getByRole("main").getByText("A thread’s first message was deleted");
  await expect(left).toHaveText([/1 reply$/]);
  await page.reload();
  await left.getByRole("link").click();

  const thread = page.getByRole("complementary");
  await expect(message(thread, "a good answer")).toBeVisible();
  await thread.getByRole("textbox", { name: "Reply" }).fill("thanks");
  await thread.getByRole("button", { name: "Send" }).click();
  await expect(left).toHaveText([/2 replies$/]);
  await checkLook(page, "chat-replies-left");
});

test("new channels, the name, a role, a draft and being let in need no reload", async ({
  skep,
  lan,
  guest,
}) => {
  const page = await guest("Keeper");
  const { pubkey } = await accountOf(page);

  const tab = await page.context().newPage();
  await tab.goto(`${lan.origin}/chat/`);
  await field(page).fill("written in one tab");
  await expect(field(tab)).toHaveValue("written in one tab");
  await tab.getByRole("button", { name: "Send" }).click();
  await expect(field(page)).toHaveValue("");
  await tab.close();

  const { id } = await skep.control("POST", "/channels", { name: "harvest" });
  await page.evaluate((hash) => location.assign(hash), `#/${id}`);
  await expect(page.getByRole("button", { name: "Join #harvest" })).toBeVisible();

  await page.getByLabel("Browse or create channels").click();
  await skep.control("POST", "/channels", { name: "swarms" });
  await expect(page.getByRole("dialog")).toContainText("swarms");
  await page.keyboard.press("Escape");

  await skep.control("PUT", "/name", { name: "Bees & <Co>" });
  await expect(page.getByRole("navigation")).toContainText("Bees & <Co>");

  const manage = page.getByRole("button", { name: "Invite and moderate" });
  await skep.control("PUT", `/members/${pubkey}/role`, { role: "admin" });
  await expect(manage).toBeVisible();
  await skep.control("PUT", `/members/${pubkey}/role`, { role: "member" });
  await expect(manage).toBeHidden();

  await skep.control("DELETE", `/members/${pubkey}`);
  await expect(page.getByRole("heading", { name: /You aren’t in/ })).toBeVisible();
  await skep.control("POST", "/members", { key: pubkey });
  await wake(page);
  await expect(inbox(page)).toBeVisible();
});
