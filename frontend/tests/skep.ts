/** The fixture that every browser test stands on: the built binary, on a folder and port of its own. */
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { test as base, expect } from "@playwright/test";

export { expect };

export const binary = process.env.SKEP_BIN ?? resolve(import.meta.dirname, "../../bin/skep");

/** A running `skep serve`. */
export class Skep {
  /** The relay's addresses, such as ws://localhost:41234 and http://localhost:41234. */
  url = "";
  httpUrl = "";
  /** Everything that it has logged. */
  log = "";
  #process;
  #consoleOrigin = "";
  #bearer = "";

  constructor(readonly data: string) {}

  /** Starts it, with any further flags, and waits until it is ready. */
  async start(...flags: string[]) {
    const fixed = ["--data", this.data, "--key-store", "file", "--listen", "127.0.0.1:0"];
    this.#process = spawn(binary, ["serve", ...fixed, "--console", "--json", ...flags]);
    this.#process.stderr.on("data", (text) => {
      this.log += text;
    });
    const ready = await new Promise((done, fail) => {
      createInterface(this.#process.stdout).once("line", (line) => done(JSON.parse(line)));
      this.#process.once("error", fail);
      this.#process.once("close", () => fail(new Error(`skep did not start:\n${this.log}`)));
    });
    this.url = ready.url;
    this.httpUrl = ready.http_url;
    const link = new URL(ready.console_url);
    this.#consoleOrigin = link.origin;
    const token = new URLSearchParams(link.hash.slice(1)).get("token");
    this.#bearer = (await this.control("POST", "/session", { token })).bearer;
  }

  /** Stops it as Ctrl+C would, and keeps its data. */
  async stop() {
    if (this.#process?.kill("SIGINT")) await once(this.#process, "exit");
  }

  /** Calls the control API and returns the reply. A refusal throws. */
  async control(method: string, path: string, body?: unknown) {
    const response = await fetch(`${this.#consoleOrigin}/control/v1${path}`, {
      method,
      headers: { Authorization: `Bearer ${this.#bearer}`, "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
    const reply = await response.json();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${reply.error}`);
    return reply;
  }

  /** Runs a command of the CLI on its folder and returns what that prints with --json. */
  async cli(...args: string[]) {
    const { stdout } = await promisify(execFile)(binary, [...args, "--data", this.data, "--json"]);
    return JSON.parse(stdout);
  }

  /** Signs the page in with a fresh link and shows a route of the console, such as "people". */
  async openConsole(page, route = "overview") {
    await page.goto((await this.cli("console")).url);
    await page.getByRole("heading", { level: 1 }).waitFor();
    await page.evaluate((hash) => location.assign(hash), `#/${route}`);
  }
}

export const test = base.extend({
  /** Further flags for `skep serve`: test.use({ flags: ["--open"] }). */
  flags: [[], { option: true }],
  /** The answers to first run. With null, first run is still to come. */
  setup: [{ name: "Apiary" }, { option: true }],

  skep: async ({ flags, setup }, use, info) => {
    const folder = await mkdtemp(join(tmpdir(), "skep-"));
    const skep = new Skep(join(folder, "data"));
    try {
      await skep.start(...flags);
      if (setup) await skep.control("POST", "/setup", setup);
      await use(skep);
    } finally {
      await skep.stop();
      await rm(folder, { recursive: true });
    }
    if (info.status !== info.expectedStatus) await info.attach("log", { body: skep.log });
  },

  /** A page that fails its test on an uncaught error, or on anything that its CSP had to block. */
  page: async ({ page }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => {
      if (line.text().includes("Content Security Policy")) faults.push(line.text());
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});
