// The built page in headless Chromium, and the command line to compare it with.

import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { context } from "esbuild";
import { chromium } from "playwright-core";

export const ROOT = join(import.meta.dirname, "../..");
const DIST = join(ROOT, "web/dist");

/** Runs the command at the path in DLX, from the root of the repository. */
export function dlx(words, input) {
  const command = process.env.DLX ?? "target/debug/dlx";
  const ran = spawnSync(command, words, { cwd: ROOT, input, encoding: "utf8", maxBuffer: 1 << 28 });
  if (ran.error) throw ran.error;
  return ran;
}

/** The size of the built page with gzip. */
export function downloadBytes() {
  const files = readdirSync(DIST).map((name) => readFileSync(join(DIST, name)));
  return files.reduce((sum, file) => sum + gzipSync(file).length, 0);
}

/** Serves dist/, and starts the browser that CHROMIUM names, or else `chromium` on the path. */
export async function launch() {
  const server = await context({});
  const { port } = await server.serve({ servedir: DIST, host: "127.0.0.1" });
  const name = process.env.CHROMIUM ?? "chromium";
  const executablePath = execFileSync("which", [name], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  return {
    address: `http://127.0.0.1:${port}/`,
    browser,
    close: () => Promise.all([browser.close(), server.dispose()]),
  };
}

/** One tab of the page, as a user sees it. */
export class Tab {
  static async open(page, address, name) {
    await page.goto(`${address}#${name}`);
    const tab = new Tab(page, name);
    await tab.ended();
    return tab;
  }

  constructor(page, name) {
    this.page = page;
    this.root = page.locator(`#${name}-panel`);
  }

  find(selector) {
    return this.root.locator(selector);
  }

  field(name) {
    return this.find(`[name=${name}]`);
  }

  text(selector) {
    return this.find(selector).textContent();
  }

  press(name) {
    return this.root.getByRole("button", { name, exact: true }).click();
  }

  /** Each file is a path from the root of the repository, or a name with a text. */
  async openFiles(...files) {
    const named = ([name, text]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
    const chosen = files.map((file) => (Array.isArray(file) ? named(file) : join(ROOT, file)));
    await this.find("[type=file]").setInputFiles(chosen);
    const picker = await this.find("[type=file]").elementHandle();
    await this.page.waitForFunction((input) => input.value === "", picker);
  }

  start() {
    return this.find("[type=submit]").click();
  }

  /** Waits for the job to end, and gives its status. */
  async ended() {
    await this.find(".result:not([data-state=running], [data-state=idle])").waitFor();
    return this.text(".status");
  }

  async run() {
    await this.start();
    return this.ended();
  }

  /** In the Files tab, the output for a question about the text or the open files. */
  async ask(question, flags = "") {
    await this.field("question").selectOption(question);
    await this.field("flags").fill(flags);
    await this.run();
    return this.text(".output");
  }
}
