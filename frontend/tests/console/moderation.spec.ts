import { checkLook } from "../look";
import { Key } from "../nostr";
import { expect, test } from "../skep";
import { admit, choose, row, submit } from "./steps";

test("a report leads to a ban, which is lifted and audited", async ({ page, skep }) => {
  const [reporter, author] = [new Key(), new Key()];
  await admit(skep, reporter, "Reporter");
  await admit(skep, author, "Author");
  const [general] = await skep.control("GET", "/channels");
  const content = "<b>Buy now</b>\nat half the price";
  const message = author.sign({ kind: 9, content, tags: [["h", general.id]] });
  await author.publish(skep.httpUrl, message);
  const tags = [
    ["p", author.pubkey],
    ["e", message.id, "spam"],
  ];
  await reporter.publish(skep.httpUrl, { kind: 1984, content: "The third today", tags });

  await skep.openConsole(page, "overview");
  await expect(page.getByText("1 report to review.")).toBeVisible();
  await page.getByRole("link", { name: "Review" }).click();
  await row(page, "Author").getByRole("button", { name: "Review" }).click();
  await expect(page.getByRole("dialog")).toContainText("<b>Buy now</b>");
  await page.getByRole("radio", { name: "Ban Author" }).check();
  await page.getByLabel("Reason").fill("Adverts");
  await checkLook(page, "review-report");
  await submit(page, "Close report");
  await expect(row(page, "Author")).toContainText("Banned: Spam");
  await expect(author.connect(skep.url)).rejects.toThrow("banned");

  await page.getByRole("tab", { name: "Bans" }).click();
  await expect(row(page, "Author")).toContainText("AdvertsNever");
  await checkLook(page, "bans");
  await row(page, "Author").getByRole("button", { name: "Lift" }).click();
  await submit(page, "Lift ban");
  await author.publish(skep.httpUrl, { kind: 1, content: "back" });

  await page.getByRole("link", { name: "Audit log" }).click();
  await expect(page.getByRole("row").nth(1)).toContainText("Ban lifted Author");
  await expect(row(page, "Report resolved").last()).toContainText("about Author");
  await expect(page.getByRole("table")).not.toContainText(/kind \d|[0-9a-f]{32}|[{}]/);
  await checkLook(page, "audit");
  await page.getByRole("button", { name: "Verify" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Verify" }).click();
  await expect(page.getByRole("dialog")).toContainText("The audit log is whole");
});

test("a member is timed out, and can still send feedback", async ({ page, skep }) => {
  const member = new Key();
  await admit(skep, member, "Newcomer");
  await skep.openConsole(page, "people");
  await choose(page, "Newcomer", "Time out");
  await page.getByLabel("Length").selectOption("10 minutes");
  await submit(page, "Time out");
  await expect(row(page, "Newcomer")).toContainText("Timed out");
  await expect(member.publish(skep.httpUrl, { kind: 1 })).rejects.toThrow("timed out");

  const tags = [["category", "needs-work"]];
  await member.publish(skep.httpUrl, { kind: 42000, content: "Threads are hard to find.", tags });
  await page.getByRole("tab", { name: "Feedback" }).click();
  await expect(row(page, "Newcomer")).toContainText("Threads are hard to find.Needs work");
  await checkLook(page, "feedback");
});
