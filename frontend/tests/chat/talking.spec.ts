import { checkLook } from "../look";
import { expect, field, message, say, test, useTool } from "./guest";

test("mentions, threads, reactions, edits and deletions use Buzz's events", async ({
  guest,
  scout,
}) => {
  const page = await guest("Keeper");
  await field(page).pressSequentially("How heavy, @sc");
  await expect(page.getByRole("option")).toHaveText(["ScoutAgent"]);
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await expect
    .poll(() => scout.read({ kinds: [9] }))
    .toMatchObject([
      {
        content: "How heavy, @Scout",
        tags: [
          ["h", scout.channel],
          ["p", scout.key.pubkey],
        ],
      },
    ]);
  const [question] = await scout.read({ kinds: [9] });
  const inThread = [["e", question.id, "", "reply"]];

  await scout.send(7, "👀", [["e", question.id]]);
  const answer = await scout.send(9, "@Keeper **41 kg**", [...inThread, ["p", question.pubkey]]);
  await page.getByRole("link", { name: "1 reply" }).click();
  const thread = page.getByRole("complementary", { name: "Thread" });
  await expect(message(thread, "41 kg").locator("strong, .mention, .tag")).toHaveText([
    "Agent",
    "@Keeper",
    "41 kg",
  ]);
  await scout.send(40003, "@Keeper 42 kg", [["e", answer.id]]);
  await expect(message(thread, "42 kg")).toContainText("(edited)");

  await thread.getByRole("textbox", { name: "Reply" }).fill("Thank you");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("link", { name: "2 replies" })).toBeVisible();
  await expect
    .poll(() => scout.read({ kinds: [9], limit: 1 }))
    .toMatchObject([{ content: "Thank you", tags: [["h", scout.channel], ...inThread] }]);
  await checkLook(page, "chat-thread");

  const asked = message(page.getByRole("main"), "How heavy");
  for (const total of [2, 1, 2]) {
    await asked.getByRole("button", { name: /👀/ }).click();
    await expect(asked.getByRole("button", { name: `👀 ${total}` })).toBeVisible();
  }
  await useTool(message(thread, "Thank you"), "Delete");
  await thread.getByRole("button", { name: "Delete" }).click();
  await expect(page.getByRole("link", { name: "1 reply" })).toBeVisible();

  await page.reload();
  await expect(thread.getByRole("article")).toHaveText([/How heavy.*👀 2/s, /42 kg/]);
});

test("the keyboard alone edits, reacts, searches and opens a thread", async ({ guest, scout }) => {
  const page = await guest("Keeper");
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.keyboard.type("fondant\n");
  await expect(message(page, "fondant")).not.toHaveAttribute("data-unsent");
  await press("ArrowUp");
  await page.keyboard.type(" is ordered\n");
  await expect(message(page, "(edited)")).toContainText("fondant is ordered");
  expect(await scout.read({ kinds: [40003] })).toMatchObject([{ content: "fondant is ordered" }]);

  await press("Shift+Tab", "Shift+Tab", "ArrowUp", "Tab", "Enter");
  await expect(page.getByRole("button", { name: "👍" })).toBeFocused();
  await press("Enter");
  await expect(page.getByRole("button", { name: "👍 1", pressed: true })).toBeVisible();

  await scout.send(9, "- Fo\u0301ndant for **hive 2**\n- costs ||a lot||", [], {
    created_at: Math.floor(Date.now() / 1000) - 60,
  });
  await press("Control+k");
  await expect(page.getByRole("combobox")).toBeFocused();
  await page.keyboard.type("fond");
  await press("Enter");
  await expect(page.getByRole("searchbox")).toBeFocused();
  await expect(page.getByRole("button", { name: /fondant is ordered/ })).toBeVisible();
  await expect(page.getByRole("dialog")).toContainText("ndant for hive 2 costs (spoiler)");
  await expect(page.getByRole("dialog").locator("mark")).toHaveText(["fond", "Fo\u0301nd"]);
  await checkLook(page, "chat-search");
  await press("Tab", "Enter");
  await expect(page.locator("[data-linked]")).toContainText("fondant is ordered");
  await expect(message(page, "fondant is ordered")).toBeFocused();
  await page.getByRole("button", { name: "Reply in thread" }).press("Enter");
  await expect(page.getByRole("textbox", { name: "Reply" })).toBeFocused();
  await press("Escape");
  await expect(page.getByRole("complementary")).toBeHidden();
});

test("channels, direct messages, typing, presence and unread marks", async ({ guest, scout }) => {
  const [keeper, helper] = [await guest("Keeper"), await guest("Helper")];
  const create = async (name, closed) => {
    await keeper.getByLabel("Browse or create channels").click();
    await keeper.getByRole("button", { name: "Create", exact: true }).click();
    await keeper.getByRole("textbox", { name: "Name" }).fill(name);
    await keeper.getByRole("checkbox").setChecked(closed);
    await keeper.getByRole("button", { name: "Create channel", exact: true }).click();
    await expect(keeper.getByRole("heading", { name, level: 1 })).toBeVisible();
  };
  await create("harvest", false);
  await create("queens", true);

  await helper.getByLabel("Browse or create channels").click();
  await expect(helper.getByRole("dialog").locator("b")).toHaveText(["general", "harvest"]);
  await helper.getByRole("button", { name: /harvest/ }).click();
  await helper.getByRole("button", { name: "Join #harvest" }).click();
  await say(helper, "Jars are washed");
  await expect(keeper.getByRole("link", { name: "harvest 1 unread" })).toBeVisible();
  await expect(keeper).toHaveTitle("(1) #queens · Apiary");

  await keeper.getByRole("button", { name: "1 member" }).click();
  await keeper.getByRole("button", { name: "Add people" }).click();
  await keeper.getByRole("button", { name: /Helper/ }).click();
  await expect(helper.getByRole("link", { name: "queens" })).toBeVisible();

  await keeper.reload();
  await keeper.getByRole("link", { name: "harvest 1 unread" }).click();
  await expect(keeper).toHaveTitle("#harvest · Apiary");
  await field(keeper).pressSequentially("So");
  await expect(helper.getByText("Keeper is typing…")).toBeVisible();

  await helper.getByRole("button", { name: "People 2 online" }).click();
  await expect(helper.getByRole("dialog").locator("b")).toHaveText(["Helper", "Keeper", "Scout"]);
  await helper.getByRole("button", { name: "online Keeper Message" }).click();
  await expect(helper.getByRole("heading", { name: "Keeper" })).toBeVisible();
  await say(helper, "Just between us");
  await keeper.getByRole("link", { name: "Helper 1 unread" }).click();
  await expect(message(keeper, "Just between us")).toBeVisible();

  await helper.getByLabel("New direct message").click();
  await helper.getByRole("button", { name: "Message several at once" }).click();
  for (const name of [/Keeper/, /Scout/]) await helper.getByRole("button", { name }).click();
  await checkLook(helper, "chat-group");
  await helper.getByRole("button", { name: "Start", exact: true }).click();
  await expect(helper.getByRole("heading", { name: /Scout/, level: 1 })).toContainText("Keeper");
  await say(helper, "Among the three of us");
  await expect(keeper.getByRole("link", { name: /Scout.* 1 unread/ })).toBeVisible();
  const heard = await scout.read({ kinds: [9], "#h": undefined, "#p": [scout.key.pubkey] });
  expect(heard.map((event) => event.content)).toEqual(["Among the three of us"]);
});

test("script, HTML and javascript: links stay text", async ({ skep, guest, scout }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await skep.cli("community", "rename", `</title>${markup}`);
  const page = await guest(markup);
  await scout.key.publish(skep.httpUrl, { kind: 9007, tags: [["name", markup]] });
  const texts = [
    "<script>alert(1)</script>",
    "[a](javascript:alert(1))",
    "![b](JaVaScRiPt:alert(1))",
    "<javascript:alert(1)>",
    "[c](data:text/html,x)",
  ];
  await say(page, `${texts.join("\n")}\n![elsewhere](https://example.com/p.png)`);

  const row = page.getByRole("article", { name: markup });
  for (const text of texts) await expect(row).toContainText(text);
  await expect(row.getByRole("link")).toHaveText(["elsewhere"]);
  await page.getByLabel("Browse or create channels").click();
  await expect(page.getByRole("dialog")).toContainText(markup);
  await expect(page).toHaveTitle(`#general · </title>${markup}`);
  await expect(page.locator("body script, img:not(.community-icon)")).toHaveCount(0);
});

test("odd and outsized events leave the channel readable", async ({ skep, guest, scout }) => {
  const page = await guest("Keeper");
  await scout.key.publish(skep.httpUrl, {
    kind: 0,
    content: '{"name":{"a":1},"picture":7}',
    created_at: Math.floor(Date.now() / 1000) + 1,
  });
  const deep = `${"*a ".repeat(8000)}b${" a*".repeat(8000)}`;
  for (const text of [
    deep,
    "> ".repeat(30_000),
    "[".repeat(60_000),
    "@".repeat(60_000),
    "||*a||*",
  ]) {
    await scout.send(9, text, [["p", "no key"], ["emoji"], ["p"]]);
  }
  await say(page, "Still here");
  await expect(message(page, "Still here")).toBeInViewport();
  await expect(message(page, "Still here")).not.toHaveAttribute("data-unsent");
});

test("a webhook posts under its own name", async ({ skep, guest }) => {
  const page = await guest("Keeper");
  const { url, secret } = await skep.cli("webhook", "create", "ci", "--channel", "general");
  await fetch(skep.httpUrl + new URL(url).pathname, {
    method: "POST",
    headers: { "X-Webhook-Secret": secret },
    body: '{"text":"All green","username":"Nightly"}',
  });
  const header = message(page, "All green").locator("header");
  await expect(header).toContainText("ci · NightlyAutomated");

  await skep.cli("relay-key", "rotate", "--yes");
  await page.reload();
  await expect(header).toContainText("ci · NightlyAutomated");
});
