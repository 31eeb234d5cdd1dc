// Downloads, and runs that outlive a reload.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { commandLine, settled, startLab } from "./lab.js";

const lab = await startLab();
after(() => lab.close());

async function download(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return readFileSync(await file.path());
}

test("tables, logs and charts download as the command line would write them", async () => {
  const link = "env=mountaincar&collectors=os,ros&diagnostics=gradient&budget=4&trials=5";
  const page = await lab.tab();
  await page.goto(`${lab.base}?${link}`);
  await settled(page);
  assert.equal(
    String(await download(page, page.getByTestId("save-results"))),
    commandLine("run", link).stdout,
  );

  await page.getByLabel("Collector of the log").selectOption("ROS");
  await page.getByLabel("Trial of the log").fill("3");
  const log = commandLine("collect", link.replace("os,", ""), "--trial", "3").stdout;
  assert.equal(String(await download(page, page.getByTestId("save-log"))), log);
  await page.getByLabel("Trial of the log").fill("5");
  await page.getByTestId("save-log").click();
  await page.getByText("The trials are 0 to 4.").waitFor();

  const card = page.getByTestId("card-gradient");
  const svg = String(await download(page, card.getByText("SVG")));
  const described = await page.evaluate(
    (text) =>
      new DOMParser().parseFromString(text, "image/svg+xml").querySelector(":root > desc")?.textContent,
    svg,
  );
  assert.equal(described, page.url());
  const png = await download(page, card.getByText("PNG"));
  assert.deepEqual([png.toString("latin1", 1, 4), png.readUInt32BE(16)], ["PNG", 2160]);
  await page.close();
});

test("a long run's finished trials survive a reload", async () => {
  const page = await lab.tab();
  const trials = async () =>
    Number(await page.getByTestId("results").locator("tbody td:nth-last-child(2)").textContent());
  await page.goto(`${lab.base}?collectors=ros&steps=100000&trials=10000`);
  await page.getByText("Run it all").click();
  await page.waitForFunction(
    () => document.querySelector("tbody td:nth-last-child(2)")?.textContent.length > 1,
  );
  await page.getByTestId("stop").click();
  const [before, results] = [await trials(), await page.getByTestId("results").textContent()];

  await page.reload();
  await page.getByText("finished before").waitFor();
  assert.equal(await page.getByTestId("results").textContent(), results);
  await page.getByTestId("run").click();
  await page.waitForFunction(
    (count) => document.querySelector("tbody td:nth-last-child(2)").textContent > count,
    before,
  );
  await page.getByTestId("stop").click();

  // Going on neither repeats nor skips a trial: the mean is that of a run of as many.
  const csv = String(await download(page, page.getByTestId("save-results")));
  assert.equal(csv, commandLine("run", `collectors=ros&steps=100000&trials=${await trials()}`).stdout);
  await page.close();
});

test("the lab runs where storage is blocked", async () => {
  const page = await lab.tab();
  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("denied", "SecurityError");
      },
    });
  });
  await page.goto(`${lab.base}?env=bandit&trials=3`);
  assert.equal(await settled(page), "done");
  await page.close();
});
