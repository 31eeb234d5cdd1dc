// Finds Chromium or Chrome. Run as a program, it fails if there is none.

import which from "which";

const CANDIDATES = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

const found = (process.env.CHROMIUM ? [process.env.CHROMIUM] : CANDIDATES)
  .map((name) => which.sync(name, { nothrow: true }))
  .find(Boolean);
if (!found) {
  throw new Error("No Chromium was found. Put one on the PATH, or name it in CHROMIUM.");
}

export const executablePath = found;
