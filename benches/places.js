// Runs a link to its end, on the command line or in Chromium.

import { commandLine, startLab } from "../tests/browser/lab.js";

/** @typedef {{ cores?: number, policy?: string, scenes?: boolean, warm?: boolean }} How */

export const lab = await startLab();

/**
 * A tab that shows a link. A policy file stands in for the link's bundled one.
 * @param {string} link
 * @param {How} how
 */
export async function open(link, { cores = 1, policy, scenes }) {
  const page = await lab.tab({ reducedMotion: scenes ? "no-preference" : "reduce" });
  if (policy) await page.route("**/policies/*", (route) => route.fulfill({ path: policy }));
  const url = new URL(link.includes("?") ? link : `?${link}`, lab.base);
  url.hash = `workers=${cores}`;
  await page.goto(url.href);
  return page;
}

/** @param {import("playwright-core").Page} page */
export function finish(page) {
  // Playwright's own waiting polls hard enough to slow the workers down.
  const isDone = () => {
    const lab = /** @type {HTMLElement | null} */ (document.querySelector('[data-testid="lab"]'));
    if (lab?.dataset.state === "error") throw new Error(lab.textContent ?? "");
    if (lab?.dataset.state === "idle") {
      /** @type {HTMLElement} */ (lab.querySelector('[data-testid="run"]')).click();
    }
    return lab?.dataset.state === "done";
  };
  return page.waitForFunction(isDone, null, { polling: 50, timeout: 0 });
}

/**
 * Returns the page's time at the edit, once the run has begun.
 * @param {import("playwright-core").Page} page
 * @param {string} trials
 */
async function setTrials(page, trials) {
  const field = page.locator('[name="trials"]');
  await field.fill(trials);
  const started = await page.evaluate(() => performance.now());
  await field.press("Enter");
  await page.waitForURL(new RegExp(`trials=${trials}&`));
  return started;
}

/**
 * Each returns the seconds from launch or navigation to the result, with start-up and the pilot. With `warm`, the page
 * has compiled its code on a few trials, and is timed from the edit that asks for all of them.
 * @type {Record<string, (link: string, how?: How) => Promise<number>>}
 */
export const PLACES = {
  async Native(link, { cores = 1, policy } = {}) {
    const started = performance.now();
    const ownPolicy = policy ? [`${link}&truth=1`, "--policy", policy] : [link];
    commandLine("run", ...ownPolicy, "--threads", `${cores}`);
    return (performance.now() - started) / 1000;
  },
  async Chromium(link, how = {}) {
    const page = await open(how.warm ? link.replace(/trials=\d+/, "trials=10") : link, how);
    await finish(page);
    const started = how.warm ? await setTrials(page, new URLSearchParams(link).get("trials") ?? "") : 0;
    await finish(page);
    const seconds = ((await page.evaluate(() => performance.now())) - started) / 1000;
    await page.close();
    return seconds;
  },
};
