// How time and memory grow with the cores, the steps and the trials, as a Markdown table. It needs GNU time.
// An argument sets the rounds, of which the best counts.

import { spawnSync } from "node:child_process";
import { PROGRAM } from "../tests/browser/lab.js";
import { lab, PLACES } from "./places.js";
import { digits, leastOfEach, printHeader, printRow } from "./timing.js";

const ROUNDS = Number(process.argv[2] ?? 1);
/** @type {(steps: number, trials: number) => string} */
const race = (steps, trials) => `env=cartpole&steps=${steps}&trials=${trials}`;
const CASES = [
  { name: "10,000 steps, 100 trials", link: race(10_000, 100), cores: 1 },
  { name: "Ten times the steps", link: race(100_000, 100), cores: 1 },
  { name: "Ten times the trials", link: race(10_000, 1000), cores: 1 },
  { name: "The same on two cores", link: race(10_000, 1000), cores: 2 },
];

printHeader(["The four collectors on CartPole", "Native, s", "Native, MB", "Chromium, s"]);
const timings = CASES.flatMap(({ link, cores }) =>
  Object.values(PLACES).map((run) => () => run(link, { cores })),
);
const seconds = await leastOfEach(ROUNDS, timings);
for (const [index, { name, link, cores }] of CASES.entries()) {
  const { stderr } = spawnSync("time", ["-f", "%M", PROGRAM, "run", link, "--threads", `${cores}`], {
    encoding: "utf8",
  });
  const megabytes = Number(stderr.trim().split("\n").at(-1)) / 1000;
  printRow([name, ...[seconds[2 * index], megabytes, seconds[2 * index + 1]].map(digits)]);
}
await lab.close();
