// scripts/slurm, against a mock sbatch that keeps its jobs in files and a mock squeue that prints a file.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";
import { commandLine, ROOT } from "./lab.js";

const LINK = "env=gridworld&collectors=os,ros&budget=8&trials=6";
const PROGRAM = process.env.ROLLOUT_LAB ?? `${ROOT}target/release/rollout-lab`;
const MOCKS = {
  sbatch: `[[ $* != *--partition=none* ]] || exit 1
    id=1
    while [[ -e $MOCK/$id.job ]]; do id=$((id + 1)); done
    cat >"$MOCK/$id.job"
    printf '%s\\n' "$@" >"$MOCK/$id.options"
    echo "$id;cluster"`,
  squeue: 'cat "$MOCK/queue"',
  "rollout-lab": `[[ -z $DIE ]] || { echo half; kill -KILL $$; }
    echo "$*" >"$MOCK/arguments"
    exec "$REAL" "$@"`,
};

/** @param {import("node:test").TestContext} context */
function startCluster(context) {
  const mock = mkdtempSync(`${tmpdir()}/slurm-`);
  context.after(() => rmSync(mock, { recursive: true }));
  for (const [name, text] of Object.entries(MOCKS)) {
    writeFileSync(`${mock}/${name}`, `#!/usr/bin/env bash\n${text}\n`, { mode: 0o755 });
  }
  const folder = `${mock}/Ann's run, 1`;
  const env = {
    ...process.env,
    PATH: `${mock}:${process.env.PATH}`,
    ROLLOUT_LAB: "",
    MOCK: mock,
    REAL: PROGRAM,
  };
  /** @param {string} name */
  const read = (name) => readFileSync(`${mock}/${name}`, "utf8");
  /** @type {(id: number, name: string) => string | undefined} */
  const option = (id, name) => read(`${id}.options`).match(new RegExp(`^--${name}=(.*)`, "m"))?.[1];

  return {
    folder,
    read,
    option,
    jobs: () => readdirSync(mock).filter((name) => name.endsWith(".job")).length,
    files: () => readdirSync(folder).sort(),
    submit({ link = LINK, shards = "4", into = folder, queue = "", options = ["--time=5"] } = {}) {
      writeFileSync(`${mock}/queue`, queue);
      return spawnSync(`${ROOT}scripts/slurm`, [link, shards, into, ...options], { env, encoding: "utf8" });
    },
    /** @type {(id: number, shard?: number, more?: Record<string, string>) => { stderr: string }} */
    work: (id, shard, more) =>
      spawnSync("bash", [`${mock}/${id}.job`], {
        cwd: option(id, "chdir"),
        env: { ...env, SLURM_JOB_ID: `${id}`, SLURM_ARRAY_TASK_ID: `${shard}`, ...more },
        encoding: "utf8",
      }),
  };
}

test("only missing shards are rerun, and the merge has the bytes of one run", (context) => {
  const { folder, read, option, jobs, files, submit, work } = startCluster(context);
  assert.equal(submit().status, 0);
  assert.equal(option(1, "array"), "0,1,2,3");
  assert.equal(option(1, "time"), "5");
  assert.equal(option(2, "dependency"), "afterany:1");

  work(1, 2);
  work(1, 0, { SLURM_CPUS_PER_TASK: "2" });
  assert.match(read("arguments"), /--shard 0\/4 --threads 2$/m);
  work(1, 1, { DIE: "1" });
  assert.match(work(2).stderr, /shard 1\/4 is missing/);
  assert.deepEqual(files(), ["logs", "run.txt", "shard-0.jsonl", "shard-2.jsonl"]);

  submit();
  assert.equal(option(3, "array"), "1,3");
  work(3, 3);
  work(3, 1);
  submit();
  assert.deepEqual([option(5, "array"), option(5, "dependency")], [undefined, undefined]);
  work(5);
  assert.equal(readFileSync(`${folder}/results.csv`, "utf8"), commandLine("run", LINK).stdout);

  assert.match(submit().stdout, /results.csv is complete/);
  assert.equal(jobs(), 5);
});

test("queued shards are waited for, and cancelled ones are submitted again", (context) => {
  const { option, jobs, submit } = startCluster(context);
  submit();
  submit({ queue: "1 0 RUNNING\n1 1 RUNNING\n1 2 PENDING\n1 3 PENDING\n2 N/A PENDING\n" });
  assert.equal(jobs(), 2);
  submit({ queue: "1 0 RUNNING\n1 1 COMPLETING\n1 3 PENDING\n2 N/A PENDING\n" });
  assert.equal(option(3, "array"), "1,2");
  assert.equal(option(4, "dependency"), "afterany:1:3");
});

test("a bad link, count or folder submits nothing", (context) => {
  const { folder, jobs, submit } = startCluster(context);
  for (const bad of [{ link: "env=nowhere" }, { shards: "0" }, { shards: "four" }, { shards: "10001" }]) {
    assert.equal(submit(bad).status, 2);
  }
  assert.match(submit({ into: `${folder}%j` }).stderr, /cannot write logs/);
  assert.equal(jobs(), 0);
  assert.ok(!existsSync(folder));
});

test("a folder belongs to the run whose work it holds", (context) => {
  const { jobs, submit, work } = startCluster(context);
  assert.equal(submit({ shards: "9", options: ["--partition=none"] }).status, 1);
  assert.equal(submit().status, 0);
  assert.match(submit({ shards: "5", queue: "1 0 PENDING\n" }).stderr, /holds the work of another/);
  work(1, 0);
  for (const other of [{ link: `${LINK}&seed=1` }, { shards: "5" }]) {
    assert.match(submit(other).stderr, /holds the work of another/);
  }
  assert.equal(jobs(), 2);
  assert.equal(submit({ link: `https://example.org/?seed=0&${LINK}` }).status, 0);
});
