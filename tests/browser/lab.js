// Serves dist/ from a sub-path with no special headers, and opens it in headless Chromium.

import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { parse } from "csv-parse/sync";
import { chromium } from "playwright-core";
import sirv from "sirv";
import { find } from "./programs.js";

/** @typedef {import("playwright-core").Page} Page */

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
export const PROGRAM = process.env.ROLLOUT_LAB ?? `${ROOT}target/release/rollout-lab`;
const SUB_PATH = "/course/lab";
const OFFLINE = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
];

export async function startLab() {
  const files = sirv(`${ROOT}dist`);
  const server = createServer((request, response) => {
    request.url = request.url?.startsWith(`${SUB_PATH}/`) ? request.url.slice(SUB_PATH.length) : "/outside";
    files(request, response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const base = `http://127.0.0.1:${port}${SUB_PATH}/`;
  const browser = await chromium.launch({ executablePath: find("chromium"), args: OFFLINE });

  return {
    base,
    /**
     * A tab in a fresh profile. Its scenes stand still unless asked, since drawing them with no GPU takes a core.
     * @param {import("playwright-core").BrowserContextOptions} [options]
     */
    async tab(options) {
      const page = await browser.newPage({
        viewport: { width: 1440, height: 900 },
        reducedMotion: "reduce",
        ...options,
      });
      page.setDefaultTimeout(120_000);
      return page;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}

/**
 * Waits until the lab is no longer running, and returns its state.
 * @param {Page} page
 */
export function settled(page) {
  return page.locator('[data-testid="lab"]:not([data-state="running"])').getAttribute("data-state");
}

/**
 * Runs the command line.
 * @param {string[]} args
 */
export function commandLine(...args) {
  const done = spawnSync(PROGRAM, args, { encoding: "utf8", maxBuffer: 2 ** 28 });
  if (done.status !== 0) {
    throw new Error(`rollout-lab ${args.join(" ")}: ${done.error ?? done.stderr}`);
  }
  return done;
}

/**
 * @param {string} text
 * @returns {Record<string, string>[]}
 */
export function parseCsv(text) {
  return parse(text, { columns: true });
}

/**
 * Clicks, and returns the file that is downloaded.
 * @param {import("playwright-core").Locator} button
 */
export async function download(button) {
  const [file] = await Promise.all([button.page().waitForEvent("download"), button.click()]);
  return { name: file.suggestedFilename(), text: readFileSync(await file.path(), "utf8") };
}

/**
 * Drops files or folders on the page, as a drag from the desktop does.
 * @param {Page} page
 * @param {string[]} files
 */
export async function drop(page, ...files) {
  const browser = await page.context().newCDPSession(page);
  for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
    await browser.send("Input.dispatchDragEvent", {
      type,
      x: 20,
      y: 20,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}
