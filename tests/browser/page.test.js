import assert from "node:assert/strict";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { commandLine, settled, startLab } from "./lab.js";

const lab = await startLab();
after(() => lab.close());

const SMALL = "env=gridworld&budget=16&trials=30";
const picture = (canvas) => canvas.evaluate((element) => element.toDataURL());
const query = (page) => new URL(page.url()).searchParams;

async function open(context, link, options) {
  const page = await lab.tab(options);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  context.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(`${lab.base}?${link}`);
  return page;
}

test("a first visit races four collectors on CartPole, from one origin, in under 600 kB", async () => {
  const page = await lab.tab();
  const bodies = new Map();
  page.context().on("response", (response) => {
    if (!bodies.has(response.url())) bodies.set(response.url(), response.status());
  });
  await page.goto(lab.base);
  assert.equal(await settled(page), "done");
  assert.match(
    await page.getByTestId("verdict").textContent(),
    /OS–MC needs .* times the steps .* to match RO.–MC; .* times .* to match RO.–MC/,
  );
  assert.equal(await page.getByTestId("results").locator("tbody tr").count(), 4);
  assert.equal(query(page).get("env"), "cartpole");

  let bytes = 0;
  for (const [url, status] of bodies) {
    assert.ok(url.startsWith(lab.base), url);
    assert.equal(status, 200, url);
    bytes += gzipSync(await (await fetch(url)).arrayBuffer()).length;
  }
  assert.ok([...bodies.keys()].some((url) => url.endsWith(".wasm")));
  assert.ok(bytes < 600_000, `${bytes} bytes`);
  console.log(`first visit: ${Math.round(bytes / 1000)} kB gzipped`);
  await page.close();
});

test("an address beyond the lab downloads only the whole page", async () => {
  const page = await lab.tab();
  const bundles = [];
  page.on("request", (request) => bundles.push(...(request.url().match(/\w+(?=-\w+_bg\.wasm)/) ?? [])));
  await page.goto(`${lab.base}#gallery`);
  await page.getByTestId("gallery").waitFor();
  assert.deepEqual(bundles, ["full"]);
  await page.close();
});

test("every domain has moving scenes, and Pause holds them", async (context) => {
  for (const env of [
    "bandit",
    "gridworld",
    "cartpole",
    "mountaincar",
    "cartpole-continuous",
    "singlepath",
    "lds",
    "mountaincar-discrete",
    "arm",
  ]) {
    // A scene opens only after its collector has had the earlier data.
    const earlier = env === "cartpole" ? 50 : 0;
    const page = await open(context, `env=${env}&budget=4&trials=2&earlier=${earlier}`, {
      reducedMotion: "no-preference",
    });
    await settled(page);
    for (const collector of ["os", "bpg", "ros", "roa"]) {
      const scene = page.getByTestId(`scene-${collector}`);
      const moved = ([canvas, before]) => canvas.toDataURL() !== before;
      await page.waitForFunction(moved, [await scene.elementHandle(), await picture(scene)]);
    }
    await page.getByTestId("pause").click();
    const held = await picture(page.getByTestId("scene-ros"));
    await page.waitForTimeout(400);
    assert.equal(await picture(page.getByTestId("scene-ros")), held);
    await page.close();
  }
});

test("controls change the address, and Back and Forward follow it", async (context) => {
  const page = await open(context, SMALL);
  await settled(page);
  const first = await page.getByTestId("fingerprint").textContent();
  await page.locator('[name="ros.alpha"]').fill("1,10");
  await page.keyboard.press("Enter");
  await page.getByTestId("results").getByText("ROS–MC (α = 10)").waitFor();
  await page.locator('[name="bpg"]').click();
  await page.locator('[name="env"]').selectOption("bandit");
  assert.equal(query(page).get("curves"), "os:mc,ros:mc,roa:mc");

  for (const _ of [1, 2, 3]) await page.goBack();
  await page.getByTestId("fingerprint").getByText(first).waitFor();
  assert.equal(await page.locator('[name="env"]').inputValue(), "gridworld");
  assert.equal(await page.locator('[name="ros.alpha"]').inputValue(), "1000");
  assert.ok(await page.locator('[name="bpg"]').isChecked());
  await page.goForward();
  await page.getByTestId("results").getByText("ROS–MC (α = 10)").waitFor();
});

test("a copied link with a new seed gives the page's digits on the command line", async (context) => {
  const page = await open(context, SMALL, { permissions: ["clipboard-read", "clipboard-write"] });
  await page.getByTestId("new-seed").click();
  await settled(page);
  await page.getByTestId("copy-link").click();
  await page.getByText("Copied").waitFor();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(copied, page.url());
  assert.ok(commandLine("run", copied).stderr.includes(await page.getByTestId("fingerprint").textContent()));
});

test("Stop ends the workers, and Run goes on to the same digits", async (context) => {
  const link = "collectors=ros&budget=4096&trials=12";
  const page = await open(context, `${link}#workers=2`);
  await page.getByTestId("verdict").getByText("So far").waitFor();
  const ended = page.workers().map((worker) => worker.waitForEvent("close"));
  await page.getByTestId("stop").click();
  assert.equal(await settled(page), "idle");
  await Promise.all(ended);
  await page.getByTestId("run").click();
  assert.equal(await settled(page), "done");
  assert.ok(commandLine("run", link).stderr.includes(await page.getByTestId("fingerprint").textContent()));
});

test("a long experiment waits to be asked, and offers a preview", async (context) => {
  const page = await open(context, "budget=65536&trials=10000");
  assert.equal(await settled(page), "idle");
  assert.match(await page.getByTestId("offer").textContent(), /would take about \d+ (hour|day)/);
  assert.equal(await page.getByLabel("Collector of the log").inputValue(), "OS");
  await page.getByText("Run a smaller preview").click();
  assert.equal(query(page).get("trials"), "30");
});

test("pointing at the chart shows its values", async (context) => {
  const page = await open(context, "env=bandit&steps=5,50&trials=9");
  await settled(page);
  await page.getByTestId("chart-mse").hover({ position: { x: 400, y: 100 } });
  assert.match(await page.getByTestId("values").textContent(), /Steps of data: 50.*ROS–MC0\.\d+/);
});

test("on a phone, one scene and the error plot fit the first screen, at full sharpness", async (context) => {
  const viewport = { width: 375, height: 667 };
  const page = await open(context, "budget=4&trials=4", { viewport, deviceScaleFactor: 2, hasTouch: true });
  await settled(page);
  assert.equal(await page.locator('[data-testid^="scene-"]:visible').count(), 1);
  const chart = await page.getByTestId("chart-mse").boundingBox();
  assert.ok(chart.y + chart.height <= viewport.height, `the plot ends at ${chart.y + chart.height}`);
  assert.equal(await page.getByTestId("chart-mse").getAttribute("width"), String(2 * chart.width));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
  await page.getByTestId("chart-mse").tap();
  await page.getByTestId("values").waitFor();
});

test("a bad link names every problem as text, and can be mended", async (context) => {
  const page = await open(context, `${SMALL}&gamma=1.5&ros.alpha=<img src=x>&trails=3`);
  assert.equal(await settled(page), "error");
  const problems = await page.getByTestId("error").locator("li").allTextContents();
  assert.equal(problems.length, 3);
  assert.match(problems[1], /ros\.alpha “<img src=x>” is not a number/);
  await page.getByText("Use the defaults instead").click();
  assert.equal(await settled(page), "done");
});

const refuse = (pattern) => (page) =>
  page.context().route(pattern, (route) => route.fulfill({ status: 404 }));
const FAILURES = [
  [/worker-loader\.js could not be loaded/, refuse("**/worker-loader.js*")],
  [/gridworld-early\.json could not be loaded: the server answered 404/, refuse("**/policies/*")],
  [/code could not be loaded/, refuse("**/*.wasm")],
  [/code could not be loaded/, refuse("**/app-*.js")],
  [
    /A worker failed: .*out of memory/,
    (page) =>
      page.context().route("**/worker-loader.js*", (route) =>
        route.fulfill({
          contentType: "text/javascript",
          body: "onmessage = () => { throw Error('out of memory') }",
        }),
      ),
  ],
  [
    /lacks WebAssembly SIMD/,
    (page) =>
      page.addInitScript(() => {
        WebAssembly.validate = () => false;
        WebAssembly.instantiateStreaming = () => Promise.reject(new WebAssembly.CompileError("v128"));
        WebAssembly.instantiate = WebAssembly.instantiateStreaming;
      }),
  ],
];
for (const [cause, arrange] of FAILURES) {
  test(`a failure is named: ${cause.source}`, async () => {
    const page = await lab.tab();
    await arrange(page);
    await page.goto(`${lab.base}?${SMALL}`);
    assert.equal(await settled(page), "error");
    assert.match(await page.getByTestId("error").textContent(), cause);
    await page.close();
  });
}

test("one click adds the best pair, which another domain does not trip over", async (context) => {
  const page = await open(context, "env=gridworld&budget=64&trials=30");
  await settled(page);
  await page.getByTestId("add-best").click();
  await page.getByTestId("verdict").getByText("REVAR–MB is exact").waitFor();
  assert.match(await page.getByTestId("results").textContent(), /not from the thesis.*no interval/);
  await page.locator('[name="env"]').selectOption("cartpole");
  await page.getByTestId("add-best").click();
  assert.equal(query(page).get("curves"), "os:mc,bpg:ois,ros:mc,roa:mc,twin:cfdr");
  await page.getByTestId("floor").waitFor();
});
