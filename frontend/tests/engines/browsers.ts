/**
 * The system's Firefox and WebKit. Playwright drives only its own builds of them, so these speak
 * WebDriver: Firefox its BiDi, WebKit the classic one.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "@playwright/test";
import WebSocket from "ws";
import { freePort } from "../port";

export interface Browser {
  open(url: string): Promise<unknown>;
  /** Evaluates an expression whose value is a string, a number or a boolean. */
  evaluate(expression: string): Promise<unknown>;
  /** Presses keys. A line break is Enter. */
  type(text: string): Promise<unknown>;
  /** Gives files to the page's file input. */
  choose(paths: string[]): Promise<unknown>;
}

export interface Setting {
  /** A folder for all that the browser keeps. */
  home: string;
  /** The port of the proxy that is its only way out. */
  proxy: number;
  /** Ends it. */
  signal: AbortSignal;
}

export async function firefox(setting: Setting): Promise<Browser> {
  const preferences = {
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.http_port": setting.proxy,
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.ssl_port": setting.proxy,
    // Without these, Firefox goes round a proxy that refuses it, and looks up names by itself.
    "network.proxy.allow_bypass": false,
    "network.proxy.failover_direct": false,
    "network.dns.disabled": true,
    "network.trr.mode": 5,
    "network.connectivity-service.enabled": false,
    "media.autoplay.default": 0,
  };
  const lines = Object.entries(preferences).map(
    ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});`,
  );
  await writeFile(join(setting.home, "user.js"), lines.join("\n"));

  const port = await freePort();
  const flags = ["--headless", "--profile", setting.home, `--remote-debugging-port=${port}`];
  await launch(setting, port, "firefox-esr", flags);

  const socket = new WebSocket(`ws://127.0.0.1:${port}/session`);
  await once(socket, "open");
  // With no subscription, the next message is always the answer.
  const call = async (method: string, params: object) => {
    socket.send(JSON.stringify({ id: 1, method, params }));
    const [message] = await once(socket, "message");
    const reply = JSON.parse(message);
    if (reply.error) throw new Error(`${method}: ${reply.message}`);
    return reply.result;
  };

  await call("session.new", { capabilities: {} });
  const [{ context }] = (await call("browsingContext.getTree", {})).contexts;
  const run = async (expression: string) => {
    const params = { expression, target: { context }, awaitPromise: false };
    const { result, exceptionDetails } = await call("script.evaluate", params);
    if (exceptionDetails) throw new Error(exceptionDetails.text);
    return result;
  };
  return {
    open: (url) => call("browsingContext.navigate", { context, url, wait: "complete" }),
    evaluate: async (expression) => (await run(expression)).value,
    type: (text) => call("input.performActions", { context, actions: keys(text) }),
    choose: async (files) => {
      const { sharedId } = await run(`document.querySelector("input[type=file]")`);
      await call("input.setFiles", { context, element: { sharedId }, files });
    },
  };
}

export async function webkit(setting: Setting): Promise<Browser> {
  const port = await freePort();
  await launch(setting, port, "xvfb-run", ["-a", "WebKitWebDriver", `--port=${port}`]);

  const post = async (path: string, body: object) => {
    const request = { method: "POST", body: JSON.stringify(body) };
    const { value } = await (await fetch(`http://127.0.0.1:${port}${path}`, request)).json();
    if (value?.error) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  };

  const address = `127.0.0.1:${setting.proxy}`;
  const proxy = { proxyType: "manual", httpProxy: address, sslProxy: address };
  const { sessionId } = await post("/session", { capabilities: { alwaysMatch: { proxy } } });
  const call = (path: string, body: object) => post(`/session/${sessionId}${path}`, body);
  return {
    open: (url) => call("/url", { url }),
    evaluate: (expression) => call("/execute/sync", { script: `return ${expression}`, args: [] }),
    type: (text) => call("/actions", { actions: keys(text) }),
    choose: async (paths) => {
      const input = await call("/element", { using: "css selector", value: "input[type=file]" });
      await call(`/element/${Object.values(input)[0]}/value`, { text: paths.join("\n") });
    },
  };
}

function keys(text: string) {
  const enter = "\uE007";
  const actions = [...text.replaceAll("\n", enter)].flatMap((value) => [
    { type: "keyDown", value },
    { type: "keyUp", value },
  ]);
  return [{ type: "key", id: "keyboard", actions }];
}

/** Starts a program in a group of its own, away from the user's desktop, and waits for its port. */
async function launch({ home, signal }: Setting, port: number, program: string, flags: string[]) {
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    TMPDIR: home,
    DBUS_SESSION_BUS_ADDRESS: "disabled:",
    WEBKIT_DISABLE_COMPOSITING_MODE: "1",
  };
  const child = spawn(program, flags, { env, detached: true, stdio: "ignore" });
  await once(child, "spawn");
  signal.addEventListener("abort", () => process.kill(-child.pid, "SIGTERM"));
  await expect(() => fetch(`http://127.0.0.1:${port}/status`)).toPass({ intervals: [200] });
}
