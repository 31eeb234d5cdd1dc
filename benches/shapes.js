// Times the thesis's collectors on random networks of other shapes, on one core, as a Markdown table.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { lab, PLACES } from "./places.js";
import { digits, printHeader, printRow } from "./timing.js";

const COLLECTORS = ["os", "bpg", "ros", "roa"];
const SHAPES = [
  { env: "cartpole", widths: [4, 16, 2], activation: "relu" },
  { env: "cartpole", widths: [4, 64, 64, 2], activation: "relu" },
  { env: "cartpole", widths: [4, 64, 64, 2], activation: "tanh" },
  { env: "cartpole", widths: [4, 50, 50, 50, 2], activation: "relu" },
  { env: "cartpole", widths: [4, 256, 256, 2], activation: "relu" },
  { env: "mountaincar-discrete", widths: [2, 64, 64, 3], activation: "relu" },
];

/** @type {(widths: number[], activation: string) => string} */
function randomPolicy(widths, activation) {
  const layers = widths.slice(1).map((outputs, index) => {
    /** @param {number} length */
    const row = (length) => Array.from({ length }, () => (2 * Math.random() - 1) / Math.sqrt(widths[index]));
    return {
      weight: Array.from({ length: outputs }, () => row(widths[index])),
      bias: row(outputs),
      activation: index + 2 < widths.length ? activation : "identity",
    };
  });
  return JSON.stringify({ format: "rollout-lab-policy", version: 1, layers, head: { kind: "softmax" } });
}

const folder = mkdtempSync(`${tmpdir()}/shapes-`);
const policy = `${folder}/policy.json`;
printHeader(["Network, ns a step", "Weights", "Where", ...COLLECTORS.map((name) => `\`${name}\``)]);
for (const { env, widths, activation } of SHAPES) {
  writeFileSync(policy, randomPolicy(widths, activation));
  const weights = widths.slice(1).reduce((sum, outputs, index) => sum + outputs * widths[index], 0);
  const trials = Math.ceil(5e5 / (weights + 4000));
  for (const [place, run] of Object.entries(PLACES)) {
    const times = [];
    for (const name of COLLECTORS) {
      const link = `env=${env}&collectors=${name}&steps=50000&trials=${trials}`;
      times.push((1e9 * (await run(link, { policy }))) / (50_000 * trials));
    }
    printRow([`${widths.join("-")}, ${activation}`, digits(weights), place, ...times.map(digits)]);
  }
}
rmSync(folder, { recursive: true });
await lab.close();
