/** Programs that were made for Slack, Discord or Prometheus call a webhook, as their own docs say. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { IncomingWebhook } from "@slack/webhook";
import discord from "discord-webhook-node";
import { freePort } from "../port";
import { expect, test } from "../skep";

test("outside senders post, and take the answer for success", async ({ skep }) => {
  const hook = await skep.cli("webhook", "create", "Tools", "--channel", "general");
  const inURL = `${hook.url}?secret=${hook.secret}`;
  const folder = dirname(skep.data);
  const messages = async () =>
    (await skep.control("GET", `/workflows/${hook.id}/calls`)).map((call) => call.message);

  await new IncomingWebhook(inURL).send("<https://ci.example/7|Run 7> lint &amp; test");
  const attachments = [{ fallback: "Alert", title: "Pantry", text: "Flour is at 3%" }];
  expect(await new IncomingWebhook(hook.slack_url).send({ attachments })).toEqual({ text: "ok" });

  const bot = new discord.Webhook(hook.discord_url);
  await bot.send(new discord.MessageBuilder().setTitle("Shop is down").setDescription("No answer"));
  await writeFile(join(folder, "log.txt"), "all quiet");
  await bot.sendFile(join(folder, "log.txt"));

  expect((await messages()).reverse()).toEqual([
    "[Run 7](https://ci.example/7) lint & test",
    "**Pantry**\nFlour is at 3%",
    "**Shop is down**\nNo answer",
    "log.txt\n```\nall quiet\n```",
  ]);

  const receiver = {
    name: "skep",
    webhook_configs: [
      { url: hook.url, http_config: { authorization: { credentials: hook.secret } } },
    ],
    slack_configs: [{ api_url: inURL, text: "As for Slack" }],
    discord_configs: [{ webhook_url: hook.discord_url, message: "As for Discord" }],
  };
  const config = { route: { receiver: "skep", group_wait: "0s" }, receivers: [receiver] };
  await writeFile(join(folder, "alertmanager.yml"), JSON.stringify(config));
  const address = `127.0.0.1:${await freePort()}`;
  const alertmanager = spawn("prometheus-alertmanager", [
    `--config.file=${join(folder, "alertmanager.yml")}`,
    `--storage.path=${join(folder, "alertmanager")}`,
    `--web.listen-address=${address}`,
    "--cluster.listen-address=",
    "--log.level=debug",
  ]);
  let log = "";
  alertmanager.stderr.on("data", (text) => {
    log += text;
  });
  await once(alertmanager, "spawn");

  try {
    const alert = {
      labels: { alertname: "QueueTooLong", instance: "db1" },
      annotations: { summary: "900 jobs wait" },
    };
    const fire = {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify([alert]),
    };
    await expect(async () => {
      expect((await fetch(`http://${address}/api/v2/alerts`, fire)).ok).toBe(true);
    }).toPass();
    await expect.poll(() => log.match(/Notify success/g)?.length).toBe(3);
  } finally {
    if (alertmanager.kill()) await once(alertmanager, "exit");
  }

  const posted = (await messages()).join("\n");
  expect(posted).toMatch(/Firing: \*\*\[QueueTooLong\]\(.*\)\*\* on db1\n900 jobs wait/);
  expect(posted).toMatch(/QueueTooLong.*\nAs for Slack/);
  expect(posted).toMatch(/QueueTooLong.*\nAs for Discord/);
});
