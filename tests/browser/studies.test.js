import assert from "node:assert/strict";
import { after, test } from "node:test";
import { commandLine, download, parseCsv, settled, startLab } from "./lab.js";

const lab = await startLab();
after(() => lab.close());
const presets = parseCsv(commandLine("presets").stdout).filter(
  ({ size, link }) => size === "quick" && link.includes("study="),
);

for (const { name, link } of presets) {
  test(`${name} has the command line's digits, and a chart for each metric`, async () => {
    const url = new URL(link, lab.base);
    url.searchParams.set("episodes", "15,30");
    url.searchParams.set("trials", "2");
    const native = commandLine("run", url.href);
    const page = await lab.tab();
    await page.goto(url.href);
    assert.equal(await settled(page), "done");
    assert.ok(native.stderr.includes(await page.getByTestId("fingerprint").textContent()));
    assert.equal((await download(page.getByTestId("save-results"))).text, native.stdout);
    for (const metric of new Set(parseCsv(native.stdout).map((row) => row.metric))) {
      assert.ok(await page.getByTestId(`chart-${metric}`).isVisible(), metric);
    }
    await page.close();
  });
}

test("the grounded simulator is pictured with the real one, and comes to agree with it", async () => {
  const page = await lab.tab();
  await page.goto(`${lab.base}?study=gat&trials=2&episodes=15`);
  const returns = async (episodes) => {
    const said = await page.getByTestId("grounding").getByText(`After ${episodes} real`).textContent();
    return said.match(/−[\d.]*\d/g);
  };
  const before = await returns(0);
  await page.getByText("Round 1").click();
  const later = await returns(15);
  assert.ok(
    before[1] === before[0] && before[1] !== before[2] && later[1] === later[2],
    `${before} ${later}`,
  );
  await page.close();
});

test("the controls lead from one study to another, and back to the lab", async () => {
  const page = await lab.tab();
  await page.goto(`${lab.base}?study=psec&trials=3&seed=5`);
  assert.equal(await settled(page), "done");
  assert.match(await page.getByTestId("verdict").textContent(), /PSEC 0 \(exact\).*TD [1-9]/);
  await page.locator('[name="env"]').selectOption("singlepath");
  await page.waitForURL(/study=psec&env=singlepath/);
  await page.locator('[name="study"]').selectOption("sec");
  await page.waitForURL(/study=sec&env=gridworld.*seed=5/);
  await page.getByRole("link", { name: "Lab", exact: true }).click();
  await page.getByTestId("scene-os").waitFor();
  await page.close();
});
