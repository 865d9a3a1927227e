import { sentenceFor } from "../../src/chat/nostr/sentences";
import { checkLook } from "../look";
import { expect, field, message, say, test, useTool } from "./guest";

test("emoji and @channel are completed, and an input method keeps its Enter", async ({
  skep: { httpUrl },
  guest,
  scout,
}) => {
  const [page, other] = [await guest("Keeper"), await guest("Helper")];
  await expect(page.getByRole("button", { name: "4 members" })).toBeVisible();
  await field(page).pressSequentially("@chan");
  await page.keyboard.press("Enter");
  await page.keyboard.type("swarm :honeyb");
  await expect(page.getByRole("option")).toHaveText(["🐝:honeybee:"]);
  await checkLook(page, "habits-emoji");
  await page.keyboard.press("Tab");

  await field(page).dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await field(page).dispatchEvent("keydown", { key: "Enter", keyCode: 229 }); // As Safari has it.
  await expect(field(page)).toHaveValue("@channel swarm 🐝 ");
  await page.keyboard.press("Enter");

  await expect(message(other, "@channel swarm 🐝")).toHaveAttribute("data-calls-me");
  expect(await scout.read({ kinds: [9], "#p": [scout.key.pubkey] })).toEqual([]);

  // Somebody who is called "channel" is told apart as a namesake is.
  const created_at = Math.floor(Date.now() / 1000) + 1;
  await scout.key.publish(httpUrl, { kind: 0, content: '{"name":"Channel"}', created_at });
  await field(page).pressSequentially("@chan");
  await page.getByRole("option", { name: /Channel \(…/ }).click();
  await page.keyboard.type("only you\n");
  await expect(message(other, "only you")).not.toHaveAttribute("data-calls-me");
  expect(await scout.read({ kinds: [9], "#p": [scout.key.pubkey] })).toHaveLength(1);

  await useTool(message(page, "only you"), "Edit");
  await page.keyboard.type(" and @Drone.\n");
  await expect(page.getByText("Nobody here is called @Drone.")).toBeVisible();
});

test("code has colour and can be copied, and a table keeps its alignment", async ({ guest }) => {
  const page = await guest("Keeper");
  const code = 'func weigh() string {\n\treturn "<b>41 kg</b>" // hive 2\n}';
  await say(page, `\`\`\`go\n${code}\n\`\`\`\n| Hive | kg |\n|---|--:|\n| The old oak | 41 |`);
  await expect(page.locator(".hljs-keyword")).toHaveText(["func", "return"]);
  await expect(page.getByRole("cell", { name: "41" })).toHaveCSS("text-align", "right");
  await expect(message(page, "weigh")).not.toHaveAttribute("data-unsent");
  await checkLook(page, "habits-code");

  await page.getByRole("button", { name: "Copy code" }).click();
  await field(page).press("Control+v");
  await expect(field(page)).toHaveValue(code);
});

test("a message's link can be copied, and opens in the same tab, as Buzz's does", async ({
  guest,
  scout,
}) => {
  const page = await guest("Keeper");
  const first = await scout.send(9, "the first frame");
  const second = await scout.send(9, "the second frame");
  await useTool(message(page, "the first frame"), "Copy link");
  await field(page).press("Control+v");
  await field(page).press("Enter");
  await page.getByRole("link", { name: first.id }).click();
  await expect(page.locator("[data-linked]")).toContainText("the first frame");

  await scout.send(9, `[in Buzz](buzz://message?channel=${scout.channel}&id=${second.id})`);
  await page.getByRole("link", { name: "in Buzz" }).click();
  await expect(page.locator("[data-linked]")).toContainText("the second frame");
});

test("the switcher goes by keyboard, and Back closes a dialog first", async ({ skep, guest }) => {
  await skep.cli("channel", "create", "harvest");
  const page = await guest("Keeper");
  const heading = page.getByRole("heading", { level: 1 });
  await page.keyboard.press("Control+k");
  await page.keyboard.type("harv");
  await checkLook(page, "habits-switcher");
  await page.keyboard.press("Enter");
  await expect(heading).toHaveText("harvest");

  await page.keyboard.press("Control+k");
  await page.waitForFunction(() => history.state);
  await page.goBack();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(heading).toHaveText("harvest");

  // A dialog that was closed in another way has left nothing in the history.
  await page.keyboard.press("Control+k");
  await page.waitForFunction(() => history.state);
  await page.keyboard.press("Escape");
  await page.waitForFunction(() => !history.state);
  await page.goBack();
  await expect(heading).toHaveText("general");
});

test("a refusal becomes a sentence, even one that the chat does not know", () => {
  const unknown = "That wasn’t accepted. Reload the page, and try again.";
  const sentences = {
    relay_membership_required: "You aren’t a member of this community.",
    "restricted: insufficient scope (need messages:write)": "You can read here, but not write.",
    "invalid: actor not authorized: must be owner": "Your role doesn’t allow that.",
    "invalid: reply parent not found": "That message has been deleted.",
    "blocked: you are banned from this community": "You are banned from this community.",
    "invalid: missing p tag": unknown,
    some_new_code: unknown,
  };
  for (const [refusal, sentence] of Object.entries(sentences)) {
    expect(sentenceFor(refusal)).toBe(sentence);
  }
});
