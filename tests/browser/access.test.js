// No view breaks a rule of axe-core, in either theme.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { deflateSync } from "node:zlib";
import axe from "axe-core";
import { drop, ROOT, settled, startLab } from "./lab.js";

const lab = await startLab();
after(() => lab.close());

const packed = deflateSync(readFileSync(`${ROOT}www/assignments/importance-sampling.json`)).toString(
  "base64url",
);
const shows = (text) => (page) => page.getByText(text).first().waitFor();
const explained = async (page) => {
  await page.getByRole("radio").first().check();
  await page.getByTestId("advance").click();
  await page.getByTestId("card-mse").getByText("Table").click();
};

const VIEWS = {
  "?budget=4&trials=4&diagnostics=kl": settled,
  "?budget=4&trials=4#embed": settled,
  "?budget=65536&trials=10000": settled,
  "?gamma=7": settled,
  "?study=gat&trials=2&episodes=15": shows("After 0 real"),
  "?env=bandit&budget=4&trials=4#figure=figure-3.1": settled,
  "?env=bandit&budget=4&trials=4#figure=table-4.1-bandit": settled,
  "#gallery": shows("figure by figure"),
  "#course": shows("Robust on-policy acting"),
  "#lesson=ros": async (page) => explained(page).then(() => shows("Change this experiment")(page)),
  "#lesson=ros&projector": explained,
  "?env=gridworld#steps": async (page) => page.getByLabel("Take →").dblclick(),
  "?env=mountaincar#steps": shows("Estimate so far"),
  [`#build=${packed}`]: async (page) =>
    page
      .getByText(/^Controls:/)
      .first()
      .click(),
  [`#assignment=${packed}`]: async (page) => {
    await page.getByLabel("Your student id").fill("a");
    await page.keyboard.press("Enter");
    await page.getByTestId("chart-mse").waitFor();
  },
  "?env=gridworld#policy": shows("Run this policy"),
  "#data": async (page) => {
    await shows("Drop a policy")(page);
    await drop(
      page,
      `${ROOT}tests/fixtures/converted/minari.csv`,
      `${ROOT}tests/fixtures/converted/dqn.json`,
    );
    await page.getByTestId("save-estimates").waitFor();
  },
  "#mark": shows("First paste"),
  [`#mark=${packed}`]: async (page) => {
    await shows("Drop hand-ins")(page);
    await drop(page, `${ROOT}package.json`);
    await shows("1 damaged")(page);
  },
};

for (const [address, arrange] of Object.entries(VIEWS)) {
  test(address.slice(0, 60), async () => {
    const page = await lab.tab();
    await page.goto(lab.base + address);
    await arrange(page);
    await page.evaluate(axe.source);
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      await page.locator(`[data-theme="${colorScheme}"]`).waitFor();
      const { violations } = await page.evaluate(() => window.axe.run());
      assert.deepEqual(
        violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 150)}`)),
        [],
      );
    }
    await page.close();
  });
}
