// Times each collector and each estimator on each domain, on one thread and in one worker, as Markdown tables.
// With --policy, a file stands in for the bundled policy of the one domain in --envs.

import { parseArgs } from "node:util";
import { lab, PLACES } from "./places.js";
import { digits, leastOfEach, printHeader, printRow } from "./timing.js";

const { values } = parseArgs({
  options: {
    envs: {
      type: "string",
      default:
        "bandit,gridworld,singlepath,cartpole,cartpole-continuous,mountaincar,mountaincar-discrete,lds,arm",
    },
    policy: { type: "string" },
    places: { type: "string", default: Object.keys(PLACES).join() },
    rounds: { type: "string", default: "1" },
  },
});
const TABULAR = ["bandit", "gridworld", "singlepath"];
const NEED_A_TABLE = ["revar", "drbpg"];
const DOUBLING = [100, 200, 400, 800, 1600, 3200, 6400, 12800];

/**
 * @param {string} title
 * @param {string[]} names
 * @param {(name: string, isTabular: boolean) => { link: string, steps: number } | null} task
 */
async function table(title, names, task) {
  printHeader([`${title}, ns a step`, "Where", ...names.map((name) => `\`${name}\``)]);
  for (const env of values.envs.split(",")) {
    for (const place of values.places.split(",")) {
      const timings = names.map((name) => async () => {
        const job = task(name, TABULAR.includes(env));
        return job ? (1e9 * (await PLACES[place](`env=${env}&${job.link}`, values))) / job.steps : 0;
      });
      printRow([env, place, ...(await leastOfEach(Number(values.rounds), timings)).map(digits)]);
    }
  }
}

await table(
  "Collecting",
  ["os", "bpg", "ros", "roa", "fixed", "balanced", ...NEED_A_TABLE],
  (name, isTabular) =>
    isTabular || !NEED_A_TABLE.includes(name)
      ? { link: `collectors=${name}&steps=50000&trials=40`, steps: 2e6 }
      : null,
);
await table("Scoring", ["pdwis", "wris", "fqe", "mb", "wdr", "cfdr", "sdr"], (name, isTabular) => {
  const trials = isTabular || name === "pdwis" ? 100 : name === "wris" ? 20 : 2;
  return {
    link: `curves=os:${name}&steps=${DOUBLING}&trials=${trials}`,
    steps: trials * Math.max(...DOUBLING),
  };
});
await lab.close();
