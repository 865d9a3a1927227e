import { checkLook } from "../look";
import { expect, field, phone, test } from "./guest";

async function askToRejoin(page, lan, name: string) {
  await page.goto(`${lan.origin}/chat/`);
  await page.getByRole("main").getByRole("button", { name: "I lost my key" }).waitFor();
  await checkLook(page, `rejoin-door-${name}`);
  await page.getByRole("button", { name: "I lost my key" }).click();
  await page.getByLabel("The name that you had here").fill(name);
  await page.getByRole("button", { name: "Ask to rejoin" }).click();
  await expect(page.getByRole("heading", { name: "Waiting for an answer" })).toBeVisible();
}

test("a member who lost the key asks from the page, and the operator answers", async ({
  page: operator,
  skep,
  guest,
  device,
  lan,
}) => {
  const first = await guest("Ada");
  const second = await device(phone);
  await askToRejoin(second, lan, "Ada L");
  await checkLook(second, "rejoin-waiting");
  const key = await second.getByRole("status").textContent();

  await skep.openConsole(operator, "invites");
  await operator.getByRole("button", { name: "Admit…" }).click();
  await expect(operator.getByRole("dialog")).toContainText(key);
  await operator.getByRole("combobox", { name: "Who they are" }).fill("Ada");
  await operator.getByRole("option", { name: /^Ada/ }).click();
  await checkLook(operator, "rejoin-answer");
  await operator.getByRole("button", { name: "Let them rejoin" }).click();
  await expect(first.getByRole("heading", { name: "You aren’t in Apiary" })).toBeVisible();

  await second.reload();
  await expect(field(second)).toBeVisible();
  await expect(second.locator(".self b")).toHaveText("Ada");

  const third = await device();
  await askToRejoin(third, lan, "Ada");
  const [{ id, rejoin }] = await skep.cli("invite", "waiting");
  expect(rejoin).toBe(true);
  await expect(skep.cli("invite", "admit", id)).rejects.toThrow("which member");
  const { pubkey } = (await skep.cli("member", "list")).find(({ name }) => name === "Ada");
  await skep.cli("invite", "admit", id, "--as", pubkey);
  await third.reload();
  await expect(field(third)).toBeVisible();
});
