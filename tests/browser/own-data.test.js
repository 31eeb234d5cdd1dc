import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, test } from "node:test";
import { commandLine, download, drop, ROOT, settled, startLab } from "./lab.js";

const lab = await startLab();
const folder = mkdtempSync(`${tmpdir()}/own-`);
after(async () => {
  await lab.close();
  rmSync(folder, { recursive: true });
});

const converted = (name) => `${ROOT}tests/fixtures/converted/${name}.json`;
const SMALL = "env=cartpole&horizon=30&budget=8&trials=4";
const fingerprint = (page) => page.getByTestId("fingerprint").textContent();

test("a dropped policy and a dropped log are scored as on the command line, and nothing leaves the page", async () => {
  const page = await lab.tab();
  const requests = [];
  page.context().on("request", (request) => requests.push(request));
  await page.goto(`${lab.base}?${SMALL}`);
  await settled(page);
  await drop(page, converted("dqn"));
  await page.waitForURL(/policy=file&policy.hash=/);
  assert.ok(
    commandLine("run", page.url(), "--policy", converted("dqn")).stderr.includes(await fingerprint(page)),
  );

  const log = commandLine("collect", "env=cartpole&horizon=30&collectors=os&episodes=120").stdout;
  const file = `${folder}/log.csv`;
  writeFileSync(file, log.replace("reward", "<b>gain</b>").replaceAll(",", ";").replaceAll(".", ","));
  await drop(page, file, converted("sequential"));
  await page.getByTestId("error").getByText("no reward column").waitFor();
  await page.getByLabel("<b>gain</b>").selectOption("reward");
  const native = commandLine(
    "estimate",
    file,
    "--policy",
    converted("sequential"),
    "--column",
    "reward=<b>gain</b>",
  );
  assert.equal((await download(page.getByTestId("save-estimates"))).text, native.stdout);
  assert.match(await page.getByTestId("warnings").textContent(), /effective sample is small/);
  await page.getByTestId("chart-weights").waitFor();

  for (const request of requests) {
    assert.ok(request.url().startsWith(lab.base) && request.method() === "GET", request.url());
    assert.match(
      new URL(request.url()).search,
      /^(|\?(app|full)-\w+\.js|\?env=cartpole&horizon=30&budget=8&trials=4)$/,
    );
  }
  await page.close();
});

test("a link with a hash asks for its file, and takes no other", async () => {
  const first = await lab.tab();
  await first.goto(`${lab.base}?${SMALL}#data`);
  await first.getByLabel("Choose files").setInputFiles(converted("a2c"));
  assert.match(
    await first.getByTestId("error").textContent(),
    /2 observed numbers and 1 continuous action, but cartpole has 4 observed/,
  );
  await first.getByLabel("Choose files").setInputFiles(converted("dqn"));
  await first.getByText("Race the collectors on it", { exact: true }).click();
  const [expected, link] = [await fingerprint(first), first.url()];
  await first.close();

  const page = await lab.tab();
  await page.goto(link);
  await page.getByText("This link needs its policy file").waitFor();
  await drop(page, converted("sequential"));
  await page.getByTestId("error").getByText("but this file's is").waitFor();
  assert.equal(page.workers().length, 0);
  await drop(page, converted("dqn"));
  assert.equal(await fingerprint(page), expected);
  assert.equal(page.url(), link);
  await page.close();
});

test("an edited table travels in the link", async () => {
  const page = await lab.tab();
  await page.goto(`${lab.base}?env=bandit&bandit.means=1,5&bandit.stds=1&budget=8&trials=4`);
  await page.getByText("Edit the policy").click();
  await page.getByLabel("State 0, action 0").fill("1");
  await page.getByLabel("State 0, action 1").fill("3");
  await page.getByText("Run this policy").click();
  await page.reload();
  assert.match(await page.getByTestId("truth").textContent(), /^4\.0000 \(exact\)/);
  assert.ok(page.url().includes("policy.probabilities=0.25,0.75"));
  await page.close();
});
