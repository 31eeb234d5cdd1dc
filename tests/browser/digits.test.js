// One link gives the same digits in the page, with any number of workers, and on the command line.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { commandLine, ROOT, settled, startLab } from "./lab.js";

const lab = await startLab();
after(() => lab.close());

for (const [link] of JSON.parse(readFileSync(`${ROOT}tests/fixtures/fingerprints.json`, "utf8"))) {
  test(link, async () => {
    const [, expected] = commandLine("run", link).stderr.match(/fingerprint (\S+)/);
    for (const workers of [1, 3]) {
      const page = await lab.tab();
      let started = 0;
      page.on("worker", () => started++);
      await page.goto(`${lab.base}?${link}#workers=${workers}`);
      assert.equal(await settled(page), "done");
      assert.equal(await page.getByTestId("fingerprint").textContent(), expected);
      // GAT's picture of the three systems has a worker of its own.
      assert.ok(started >= 1 && started <= workers + Number(link.includes("study=gat")));
      await page.close();
    }
  });
}
