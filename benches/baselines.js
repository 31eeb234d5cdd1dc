// Times collectors beside JAX and fits beside PyTorch, each on one core, as Markdown tables. It needs Linux's taskset.
// --python names a Python that has jax and torch, and --policies a folder with cartpole.json and cartpole-continuous.json.
// --jax adds another baseline for CartPole: a script that takes a policy and prints lines of "os,MILLIONS A SECOND".

import { execFileSync } from "node:child_process";
import { parseArgs } from "node:util";
import { ROOT } from "../tests/browser/lab.js";
import { lab, PLACES } from "./places.js";
import { digits, leastOfEach, printHeader, printRow } from "./timing.js";

const { values } = parseArgs({
  options: {
    python: { type: "string", default: "python3" },
    policies: { type: "string" },
    jax: { type: "string" },
    rounds: { type: "string", default: "3" },
  },
});
const COLLECTORS = ["os", "bpg", "ros", "roa"];
const MIX = ["os", "ros", "roa"];
const [STEPS, TRIALS] = [50_000, 100];
// The shapes, and the updates that each estimator takes on 12,800 steps of CartPole.
const FITS = [
  { name: "fqe", widths: [5, 64, 30, 2], updates: 7200 },
  { name: "mb", widths: [5, 32, 32, 4], updates: 12_800 },
  { name: "cfdr", widths: [5, 48, 32, 32, 2], updates: 12_500 },
];

/** @param {string[]} args */
const python = (...args) =>
  execFileSync("taskset", ["-c", "0", values.python, ...args], { encoding: "utf8" });

/** @param {string} printed */
const secondsByCollector = (printed) =>
  Object.fromEntries(
    printed
      .trim()
      .split("\n")
      .map((line) => line.split(","))
      .map(([name, rate]) => [name, 1 / Number(rate)]),
  );

for (const env of ["cartpole", "cartpole-continuous"]) {
  const policy = values.policies ? `${values.policies}/${env}.json` : `${ROOT}www/policies/${env}-early.json`;
  /** @type {Record<string, string>} */
  const scripts = { JAX: `${ROOT}benches/baselines/collectors_in_jax.py` };
  if (values.jax && env === "cartpole") scripts["--jax"] = values.jax;

  /** @type {Record<string, Record<string, number>>} The least seconds for a million steps. */
  const least = {};
  /** @type {(where: string, name: string, seconds: number) => void} */
  const record = (where, name, seconds) => {
    least[where] ??= {};
    least[where][name] = Math.min(least[where][name] ?? seconds, seconds);
  };
  for (let round = 0; round < Number(values.rounds); round++) {
    for (const [where, script] of Object.entries(scripts)) {
      for (const [name, seconds] of Object.entries(secondsByCollector(python(script, policy))))
        record(where, name, seconds);
    }
    for (const [where, run] of Object.entries(PLACES)) {
      for (const name of COLLECTORS) {
        const link = `env=${env}&collectors=${name}&steps=${STEPS}&trials=${TRIALS}`;
        record(where, name, ((await run(link, { policy, warm: true })) * 1e6) / (STEPS * TRIALS));
      }
    }
  }
  printHeader([`${env}, million steps a second`, ...COLLECTORS.map((name) => name.toUpperCase()), "Mix"]);
  for (const [where, seconds] of Object.entries(least)) {
    const mix = MIX.reduce((sum, name) => sum + seconds[name], 0) / MIX.length;
    printRow([where, ...[...COLLECTORS.map((name) => seconds[name]), mix].map((time) => digits(1 / time))]);
  }
}

printHeader(["Milliseconds a fit", "PyTorch, updates alone", ...Object.keys(PLACES)]);
for (const { name, widths, updates } of FITS) {
  const [torch, trials] = [`${ROOT}benches/baselines/fits_in_torch.py`, 10];
  const link = `env=cartpole&curves=os:${name}&steps=12800&trials=${trials}`;
  const seconds = await leastOfEach(Number(values.rounds), [
    () => updates * Number(python(torch, ...widths.map(String))),
    ...Object.values(PLACES).map((run) => async () => (await run(link)) / trials),
  ]);
  printRow([name.toUpperCase(), ...seconds.map((time) => digits(1000 * time))]);
}
await lab.close();
