import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { checkLook } from "../look";
import { binary, expect, test } from "../skep";
import { row, submit } from "./steps";

const run = promisify(execFile);
const isolate = ["--user", "--map-root-user", "--net"];

/** Puts the namespace on a network, whose router has the hardware address that ends in n, or is silent. */
function network(address: string, n?: number) {
  const arrive = `ip address flush dev wlan0 && ip address add ${address}/24 dev wlan0`;
  if (!n) return `${arrive} && ip route add default via 192.168.1.254`;

  return `${arrive} && ip neighbour replace 192.168.1.1 lladdr 02:00:00:00:00:0${n} dev wlan0 &&
    ip route add default via 192.168.1.1`;
}

/**
 * Starts a second Skep in a network namespace, where sharing reaches nobody, and sends the page's
 * control calls to it through its socket. Returns what runs a script there, and what stops it.
 */
async function laptop(page, skep) {
  const data = `${skep.data}-laptop`;
  const setUp = `ip link set lo up && ip link add wlan0 up type veth peer name air &&
    ip link set air up && ${network("192.168.1.20", 1)} && exec "$@"`;
  const serve = [binary, "serve", "--data", data, "--key-store", "file", "--json"];
  const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` };
  const child = spawn("unshare", [...isolate, "sh", "-c", setUp, "sh", ...serve], { env });
  await once(child.stdout, "data");
  await run(binary, ["setup", "--data", data, "--name", "Apiary"]);
  await page.route("**/control/v1/**", async (route) => {
    const { pathname: path } = new URL(route.request().url());
    if (path.endsWith("/session")) return route.continue();
    const socketPath = join(data, "skep.run", "control");
    const call = request({ socketPath, path, method: route.request().method() });
    const [reply] = await once(call.end(route.request().postData()), "response");
    await route.fulfill({ status: reply.statusCode, json: await json(reply) });
  });
  // Only now, or the page would remember the first Skep's networks.
  await skep.openConsole(page);
  const enter = ["--target", `${child.pid}`, "--user", "--net", "--preserve-credentials"];
  return {
    move: (script: string) => run("nsenter", [...enter, "sh", "-c", script], { env }),
    run: (...args: string[]) => run(binary, [...args, "--data", data]),
    async stop() {
      await page.unrouteAll({ behavior: "ignoreErrors" });
      if (child.kill("SIGINT")) await once(child, "exit");
    },
  };
}

test("an invite offers to share, a new network asks, and anywhere says what stalls", async ({
  page,
  skep,
}) => {
  const possible = await run("unshare", [...isolate, "true"]).catch(() => null);
  test.skip(!possible && !process.env.CI, "this user cannot make network namespaces");
  expect(possible).not.toBeNull();
  const host = await laptop(page, skep);
  try {
    const dialog = page.getByRole("dialog");
    const toggle = page.getByRole("radio", { name: "This network" });
    await expect(toggle).not.toBeChecked();
    await page.getByRole("button", { name: "New invite" }).click();
    await expect(dialog).toContainText("only on this computer");
    await checkLook(page, "sharing-offer");
    await dialog.getByRole("button", { name: "Share on this network" }).click();
    await expect(dialog).toContainText("not encrypted");
    await dialog.getByRole("button", { name: "Create invite" }).click();
    await expect(dialog.getByLabel("Invite link", { exact: true })).toContainText(".local:3000/");
    await expect(dialog.getByLabel("Link by number", { exact: true })).toContainText(".1.20:3000/");
    await checkLook(page, "sharing-invite");
    await submit(page, "Done");

    await expect(toggle).toBeChecked();
    await page.getByLabel("Address in links").selectOption("http://192.168.1.20:3000");
    await expect(page.getByText("ws://192.168.1.20:3000")).toBeVisible();
    await checkLook(page, "sharing-on");
    await page.getByRole("button", { name: "New invite" }).click();
    await dialog.getByLabel("Label").fill("For the tablet");
    await dialog.getByRole("button", { name: "Create invite" }).click();
    await submit(page, "Done");

    await host.move(network("192.168.1.77", 2));
    await page.getByRole("button", { name: "Not here" }).waitFor();
    await expect(toggle).not.toBeChecked();
    await checkLook(page, "sharing-asks");
    await page.getByRole("button", { name: "Not here" }).click();
    await expect(page.getByRole("button", { name: "Not here" })).toHaveCount(0);
    await page.getByRole("link", { name: "See invites" }).click();
    await expect(row(page, "For the tablet")).toContainText("192.168.1.20:3000 does not lead here");
    await checkLook(page, "sharing-dead");

    await page.getByRole("link", { name: "Settings" }).click();
    const home = page.getByRole("switch", { name: "behind 02:00:00:00:00:01" });
    await expect(home).toBeChecked();
    await page.getByRole("switch", { name: "Share at 192.168.1.77 on wlan0" }).press("Space");
    await page.getByRole("link", { name: "Overview" }).click();
    await expect(toggle).toBeChecked();

    await host.move(network("192.168.1.78"));
    await expect(page.getByText("cannot tell which network")).toBeVisible();
    await expect(toggle).not.toBeChecked();
    await checkLook(page, "sharing-unknown");
    await toggle.press("Space");
    await expect(page.getByText("until this computer leaves or sleeps")).toBeVisible();

    // The namespace has no way out, so Tailscale gets no further than its first step.
    const card = page.getByRole("region", { name: "Sharing" });
    await host.run("settings", "set", "open", "on");
    await expect(page.getByText("The relay is open while shared")).toBeVisible();
    await page.getByRole("radio", { name: "Anywhere" }).click();
    await expect(dialog).toContainText("anyone who finds its address");
    await submit(page, "Share anywhere");
    await expect(card).toContainText("cannot reach Tailscale");
    await card.scrollIntoViewIfNeeded();
    await checkLook(page, "sharing-stalled");
    await page.getByRole("radio", { name: "This computer" }).click();
    await expect(card).not.toContainText("cannot reach Tailscale");
  } finally {
    await host.stop();
  }
});

test("a public URL is saved and tested", async ({ page, skep }) => {
  await skep.openConsole(page, "settings/anywhere");
  const step = page.getByRole("region", { name: "A proxy or tunnel of your own" });
  await step.getByLabel("Public URL").fill(skep.httpUrl.replace("http:", "https:"));
  await step.getByRole("button", { name: "Save and test" }).click();
  await expect(step.getByRole("alert")).toContainText("HTTP response to HTTPS client");
  await step.getByLabel("Public URL").fill(skep.httpUrl);
  await step.getByRole("button", { name: "Save and test" }).click();
  await expect(step).toContainText("leads back to this relay");
  await checkLook(page, "sharing-anywhere");
  await step.getByRole("button", { name: "Remove" }).click();
  await submit(page, "Remove URL");
  await expect(step.getByLabel("Public URL")).toHaveValue("");
});
