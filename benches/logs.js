// Times reading a log and scoring it by OIS, WIS, PDIS and PDWIS, as a Markdown table. A time is the best of three.
// With `--python PATH`, of a Python that has scope-rl, it times that too and compares the estimates.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { parseArgs } from "node:util";
import { commandLine, drop, parseCsv, ROOT, startLab } from "../tests/browser/lab.js";
import { bestSeconds, printHeader, printRow } from "./timing.js";

const { values } = parseArgs({ options: { python: { type: "string" } } });
const CASES = [
  ["gridworld", 100_000, false],
  ["gridworld", 1_000_000, false],
  ["cartpole", 1_000_000, false],
  ["cartpole", 1_000_000, true],
];
const [lab, folder] = [await startLab(), mkdtempSync(`${tmpdir()}/logs-`)];
const log = `${folder}/log.csv`;

printHeader([
  "BPG’s log",
  "Steps",
  "MB",
  "π from",
  "Native, s",
  "Chromium, s",
  "SCOPE-RL, s",
  "Largest relative gap",
]);
for (const [env, steps, withPolicy] of CASES) {
  writeFileSync(log, commandLine("collect", `env=${env}&collectors=bpg&steps=${steps}`).stdout);
  const policy = withPolicy ? [`${ROOT}www/policies/${env}-early.json`] : [];
  const estimate = () =>
    commandLine(
      "estimate",
      log,
      "--estimators",
      "ois,wis,pdis,pdwis",
      ...policy.flatMap((file) => ["--policy", file]),
    );
  const native = await bestSeconds(3, estimate);

  let inPage = Number.POSITIVE_INFINITY;
  for (let round = 0; round < 3; round++) {
    const page = await lab.tab();
    await page.goto(`${lab.base}#data`);
    await page.getByTestId("data").waitFor();
    const score = async () => {
      await drop(page, ...policy, log);
      await page.waitForFunction(() => document.querySelector('[data-testid="estimates"]'), null, {
        polling: 20,
      });
    };
    inPage = Math.min(inPage, await bestSeconds(1, score));
    await page.close();
  }

  const script = [`${ROOT}scripts/scope_rl_estimates.py`, log];
  const theirs =
    values.python && JSON.parse(execFileSync(values.python, script, { encoding: "utf8", stdio: "pipe" }));
  const gaps = parseCsv(estimate().stdout).map((row) =>
    Math.abs(Number(row.estimate) / theirs?.[row.estimator] - 1),
  );
  const compared = theirs ? [theirs.seconds.toPrecision(2), Math.max(...gaps).toExponential(0)] : ["–", "–"];
  const size = (statSync(log).size / 1e6).toFixed(0);
  printRow([
    env,
    steps.toLocaleString("en"),
    size,
    withPolicy ? "its file" : "the log",
    native.toPrecision(2),
    inPage.toPrecision(2),
    ...compared,
  ]);
}
rmSync(folder, { recursive: true });
await lab.close();
