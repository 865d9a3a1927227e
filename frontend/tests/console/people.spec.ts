import { nsecEncode } from "nostr-tools/nip19";
import { generateSecretKey, getPublicKey } from "nostr-tools/pure";
import { checkLook } from "../look";
import { Key } from "../nostr";
import { expect, test } from "../skep";
import { admit, choose, exported, row, setVisibility, submit } from "./steps";

test("a member is added, promoted, narrowed and removed", async ({ page, skep }) => {
  const member = new Key();
  const name = "<b>Member</b>";
  await skep.openConsole(page, "people");
  await page.getByRole("button", { name: "Add member" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Public key").fill(nsecEncode(member.secret));
  await expect(dialog).toContainText("That is a secret key");
  await dialog.getByLabel("Public key").fill("npub1nonsense");
  await page.keyboard.press("Enter");
  await expect(dialog.getByRole("alert")).toContainText(/key|npub/);
  await checkLook(page, "add-member");
  await dialog.getByLabel("Public key").fill(member.pubkey.toUpperCase());
  await submit(page, "Add member");

  const socket = await member.connect(skep.url);
  await socket.publish(member.sign({ kind: 0, content: JSON.stringify({ name }) }));
  await page.reload();
  const menu = row(page, name).getByRole("button", { name: "Actions for" });
  await menu.press("Enter");
  await page.getByRole("menuitem", { name: "Change role" }).press("Enter");
  await page.getByRole("radio", { name: "Member" }).press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(menu).toBeFocused();
  await expect(row(page, name)).toContainText("Admin");

  await choose(page, name, "Set scopes");
  await dialog.getByText("Read only").click();
  await checkLook(page, "scopes");
  await submit(page, "Save scopes");
  await expect(row(page, name)).toContainText("Limited");
  await expect(member.publish(skep.httpUrl, { kind: 1 })).rejects.toThrow(/insufficient scope/);
  await checkLook(page, "people");

  await choose(page, name, "Change role");
  await page.getByRole("radio", { name: "Guest" }).check();
  await expect(dialog).toContainText("they will see no channel");
  await checkLook(page, "role-guest");
  await submit(page, "Change role");
  await expect(row(page, name)).toContainText("Guest");

  await choose(page, name, "Export their data");
  await checkLook(page, "export-person");
  expect(await exported(page)).toContain("messages.csv");

  const again = await member.connect(skep.url);
  await choose(page, name, "Remove");
  await submit(page, "Remove member");
  await expect(row(page, name)).toHaveCount(0);
  await expect.poll(() => again.connected).toBe(false);

  await page.getByRole("button", { name: "Erase a former member" }).click();
  await dialog.getByLabel("Name or public key").fill(member.npub);
  await expect(dialog).toContainText(`${name} (${member.npub}) will be out`);
  await checkLook(page, "erase-member");
  await dialog.getByRole("button", { name: "Erase for good" }).click();
  await expect(dialog).toContainText("beyond Skep's reach");
  await checkLook(page, "erased");
});

test("the allowlist keeps out a member who is not on it", async ({ page, skep }) => {
  const [listed, unlisted] = [new Key(), new Key()];
  await admit(skep, listed, "Listed");
  await admit(skep, unlisted, "Unlisted");
  await skep.openConsole(page, "people/allowlist");
  await page.getByRole("button", { name: "Add key" }).click();
  await page.getByLabel("Public key").fill(listed.npub);
  await submit(page, "Add key");
  await page.getByRole("switch", { name: "Enforce the allowlist" }).press("Space");
  await submit(page, "Turn on");
  await expect(row(page, "Listed")).toBeVisible();
  await checkLook(page, "allowlist");

  const { url } = await skep.control("GET", "/status");
  (await listed.connect(url)).close();
  await expect(unlisted.connect(url)).rejects.toThrow();
});

test("the roster is paged, searched and pushed, but not to a hidden page", async ({
  page,
  skep,
}) => {
  const add = async (n: number) => {
    const key = getPublicKey(generateSecretKey());
    await skep.control("POST", "/members", { key, role: n === 0 ? "admin" : "member" });
  };

  for (let n = 0; n < 29; n++) await add(n);
  await page.clock.install();
  await skep.openConsole(page, "people");
  await page.getByRole("button", { name: "Next page" }).click();
  await expect(page.getByText("26–30 of 30")).toBeVisible();
  await expect(page.getByRole("row")).toHaveCount(6);
  await checkLook(page, "members-paged");

  await add(29);
  await expect(page.getByText("26–31 of 31")).toBeVisible();

  await setVisibility(page, "hidden");
  const asked: string[] = [];
  page.on("request", (request) => asked.push(request.url()));
  await add(30);
  await page.clock.runFor(120_000);
  expect(asked).toEqual([]);
  await setVisibility(page, "visible");
  await expect(page.getByText("26–32 of 32")).toBeVisible();

  await page.getByRole("searchbox").fill(" ADMIN");
  await expect(page.getByRole("row")).toHaveText([/Role/, /Admin/]);
});
