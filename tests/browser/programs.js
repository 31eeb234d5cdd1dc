// Finds a browser. Run as a program with a browser's name, it fails if there is none.

import { fileURLToPath } from "node:url";
import which from "which";

/** @type {Record<string, string[]>} */
const CANDIDATES = {
  chromium: [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  ],
  firefox: ["firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox"],
  webkit: ["WebKitWebDriver"],
};

/** @param {string} browser */
export function find(browser) {
  const named = process.env[browser.toUpperCase()];
  const found = (named ? [named] : CANDIDATES[browser])
    .map((name) => which.sync(name, { nothrow: true }))
    .find(Boolean);
  if (!found) {
    throw new Error(`No ${browser} was found. Put one on the PATH, or name it in ${browser.toUpperCase()}.`);
  }
  return found;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) find(process.argv[2]);
