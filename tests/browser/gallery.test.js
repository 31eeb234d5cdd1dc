import assert from "node:assert/strict";
import { after, test } from "node:test";
import { commandLine, parseCsv, settled, startLab } from "./lab.js";

const lab = await startLab();
after(() => lab.close());

const presets = parseCsv(commandLine("presets").stdout).filter(({ size }) => size === "quick");

/** How many pixels of a canvas are coloured, and so belong to a curve. */
const coloured = (canvas) =>
  canvas.evaluate((element) => {
    const { data } = element.getContext("2d").getImageData(0, 0, element.width, element.height);
    return data.filter((red, at) => at % 4 === 0 && data[at + 3] > 200 && Math.abs(red - data[at + 2]) > 50)
      .length;
  });

for (const { name, link } of presets.filter(({ link }) => !link.includes("study="))) {
  test(`${name} draws the curves that the command line computes`, async () => {
    const url = new URL(link, lab.base);
    url.searchParams.delete("budget");
    url.searchParams.delete("episodes");
    url.searchParams.set("steps", "210,420");
    url.searchParams.set("trials", "2");
    if (url.searchParams.get("earlier") !== "0") url.searchParams.set("earlier", "2");
    const native = commandLine("run", url.href);
    const rows = parseCsv(native.stdout).filter((row) => row.checkpoint === "420");

    const page = await lab.tab();
    await page.goto(url.href);
    assert.equal(await settled(page), "done");
    assert.ok(native.stderr.includes(await page.getByTestId("fingerprint").textContent()));
    assert.match(
      await page.getByTestId("caption").textContent(),
      name.startsWith("beyond")
        ? /^Not in the thesis/
        : /^(ris|bpg)/.test(name)
          ? /^Hanna/
          : /^(Figure|Table) \d.*never published/,
    );
    assert.equal(
      await page.getByTestId("results").locator("tbody tr").count(),
      rows.filter((row) => row.truth).length,
    );
    for (const chart of ["mse", ...(url.searchParams.get("diagnostics")?.split(",") ?? [])]) {
      assert.ok((await coloured(page.getByTestId(`chart-${chart}`))) > 200, chart);
    }
    assert.equal(await page.getByTestId("thesis").count(), /^(table-4.1|figure-4.2)/.test(name) ? 1 : 0);
    await page.close();
  });
}

test("the gallery lists every preset with its expected time, and opens one", async () => {
  const page = await lab.tab();
  await page.goto(`${lab.base}#gallery`);
  await page.getByTestId("gallery").waitFor();
  assert.equal(await page.getByTestId("gallery").locator("li").count(), presets.length);
  const panel = page.getByTestId("figure-3.1");
  await panel.getByText(/size, about \d+ /).waitFor();
  await panel.getByText("Run", { exact: true }).click();
  assert.equal(page.url(), new URL(presets[0].link, lab.base).href);

  await page.getByText("10 actions so far").waitFor();
  await page.getByTestId("chart-correction").click();
  await page.getByText("Add 10 by ROA").click();
  await page.getByText("21 actions so far").waitFor();
  await page.goBack();
  await page.getByTestId("gallery").waitFor();
  await page.close();
});
