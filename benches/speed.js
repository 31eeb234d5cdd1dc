// Times each collector and each estimator on each domain, on one thread and in one worker, as Markdown tables.
// A time is the best of a few, each from launch or navigation to the result, with start-up and the pilot.

import { parseArgs } from "node:util";
import { commandLine, startLab } from "../tests/browser/lab.js";
import { bestSeconds, printHeader, printRow } from "./timing.js";

const { values } = parseArgs({
  options: {
    envs: { type: "string", default: "bandit,gridworld,cartpole,mountaincar,cartpole-continuous" },
    steps: { type: "string", default: "50000" },
    trials: { type: "string", default: "100" },
    rounds: { type: "string", default: "3" },
    "collectors-only": { type: "boolean", default: false },
  },
});
const COLLECTORS = ["os", "bpg", "ros", "roa", "balanced", "revar"];
const TABULAR = ["bandit", "gridworld"];
const ESTIMATORS = ["mc", "ois", "wis", "pdis", "pdwis", "ris", "wris", "fqe", "mb", "dr", "wdr", "cfdr"];
const DOUBLING = [100, 200, 400, 800, 1600, 3200, 6400, 12800];
const MIX = ["os", "ros", "roa"];
const lab = await startLab();

/** @type {Record<string, (link: string) => Promise<unknown>>} */
const PLACES = {
  native: async (link) => commandLine("run", link, "--threads", "1"),
  async Chromium(link) {
    const page = await lab.tab({ reducedMotion: "reduce" });
    await page.goto(`${lab.base}?${link}#workers=1`);
    // Playwright's own waiting polls hard enough to slow the worker down.
    const finish = () => {
      const lab = /** @type {HTMLElement | null} */ (document.querySelector('[data-testid="lab"]'));
      if (lab?.dataset.state === "idle") {
        /** @type {HTMLElement} */ (lab.querySelector('[data-testid="run"]')).click();
      }
      return lab?.dataset.state === "done";
    };
    await page.waitForFunction(finish, null, { polling: 50, timeout: 0 });
    await page.close();
  },
};

/**
 * @param {string} place
 * @param {string} link
 */
const seconds = (place, link) => bestSeconds(Number(values.rounds), () => PLACES[place](link));

const millions = (Number(values.steps) * Number(values.trials)) / 1e6;
printHeader(["Million steps a second", "Where", ...COLLECTORS.map((name) => name.toUpperCase()), "Mix"]);

for (const env of values.envs.split(",")) {
  for (const place of Object.keys(PLACES)) {
    /** @type {Record<string, number>} */
    const times = {};
    for (const name of COLLECTORS) {
      const link = `env=${env}&collectors=${name}&steps=${values.steps}&trials=${values.trials}`;
      times[name] = name === "revar" && !TABULAR.includes(env) ? Number.NaN : await seconds(place, link);
    }
    const mix = MIX.reduce((sum, name) => sum + times[name], 0) / MIX.length;
    printRow([
      env,
      place,
      ...[...Object.values(times), mix].map((time) => (time ? (millions / time).toPrecision(3) : "–")),
    ]);
  }
}

console.log();
printHeader(["Microseconds a step", "Where", ...ESTIMATORS.map((name) => name.toUpperCase())]);

for (const env of values.envs.split(",").filter(() => !values["collectors-only"])) {
  for (const place of Object.keys(PLACES)) {
    const cells = [];
    for (const name of ESTIMATORS) {
      const fitsNetwork = /fqe|mb|dr/.test(name) && !TABULAR.includes(env);
      const trials = fitsNetwork ? 2 : 100;
      const link = `env=${env}&curves=os:${name}&steps=${DOUBLING}&trials=${trials}`;
      cells.push(
        ((1e6 * (await seconds(place, link))) / (trials * DOUBLING[DOUBLING.length - 1])).toPrecision(3),
      );
    }
    printRow([env, place, ...cells]);
  }
}
await lab.close();
