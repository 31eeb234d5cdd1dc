import assert from "node:assert/strict";
import { after, test } from "node:test";
import { commandLine, settled, startLab } from "./lab.js";

const lab = await startLab();
after(() => lab.close());

const SMALL = "env=bandit&collectors=ros&steps=20&trials=6";
const LONGER = "env=gridworld&collectors=os,ros&budget=128&trials=20";
const CRASH = "a staged crash";

const expected = (link) => commandLine("run", link).stderr.match(/fingerprint (\S+)/)[1];

/** Runs in the page: notes its workers, its memories, and each fingerprint with the address it appeared under. */
function watch() {
  const seen = { workers: new Set(), memories: [], shown: new Set(), replies: Infinity };
  window.seen = seen;
  window.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      seen.workers.add(this);
      // With `replies` used up the page hears no more, so a run stays half done however fast the computer is.
      this.addEventListener("message", (event) => seen.replies-- > 0 || event.stopImmediatePropagation());
    }
    terminate() {
      seen.workers.delete(this);
      super.terminate();
    }
  };
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = async (...args) => {
    const made = await instantiate(...args);
    seen.memories.push(made.instance.exports.memory);
    return made;
  };
  new MutationObserver(() => {
    const shown = document.querySelector('[data-testid="fingerprint"]')?.textContent;
    if (shown && shown !== seen.last) seen.shown.add(`${location.search} ${shown}`);
    seen.last = shown;
  }).observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
}

async function open(context, link, arrange) {
  const page = await lab.tab({ viewport: { width: 800, height: 600 } });
  page.setDefaultTimeout(20_000);
  const errors = [];
  page.on("pageerror", (error) => error.message === CRASH || errors.push(error.message));
  context.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.addInitScript(watch);
  await arrange?.(page);
  await page.goto(`${lab.base}?${link}#workers=2`);
  return page;
}

const letThrough = (page, count) => page.evaluate((replies) => void Object.assign(seen, { replies }), count);

/** Calls `start`, and returns once its run has been heard from and is held. */
async function holdRun(page, start) {
  // The shortest run has three replies: its plan, its reports and its end.
  await letThrough(page, 2);
  await start();
  await page.waitForFunction(() => seen.replies < 0);
  assert.equal(await page.getByTestId("lab").getAttribute("data-state"), "running");
}

async function assertDone(page, link) {
  await page.getByTestId("fingerprint").getByText(expected(link)).waitFor();
  assert.equal(await settled(page), "done");
  assert.equal(await page.getByTestId("error").count(), 0);
  assert.equal(await page.evaluate(() => seen.workers.size), 0);
}

async function assertNothingStale(page) {
  const shown = await page.evaluate(() => [...seen.shown]);
  assert.ok(shown.length > 0);
  for (const [link, digits] of shown.map((pair) => pair.split(" "))) {
    assert.equal(digits, expected(link), link);
  }
}

test("a worker that dies mid-run is named, and Run goes on to the same digits", async (context) => {
  const page = await open(context, LONGER);
  await settled(page);
  await holdRun(page, () => page.getByTestId("run").click());
  // The page ends the worker, so there may be no answer.
  page
    .workers()
    .at(-1)
    .evaluate((message) => reportError(new WebAssembly.RuntimeError(message)), CRASH)
    .catch(() => {});
  assert.equal(await settled(page), "error");
  assert.match(await page.getByTestId("error").textContent(), new RegExp(`A worker failed: .*${CRASH}`));
  assert.equal(await page.evaluate(() => seen.workers.size), 0);
  await letThrough(page, Infinity);
  await page.getByTestId("run").click();
  await assertDone(page, LONGER);
});

for (const [what, pattern, cause] of [
  ["loader", "**/worker-loader.js*", /worker-loader\.js could not be loaded/],
  ["glue", "**/app-*.js", /A worker failed: .*app-\w+\.js/],
]) {
  test(`Run works again once a worker's ${what} can be loaded`, async (context) => {
    const page = await open(context, SMALL);
    await settled(page);
    await page.context().route(pattern, (route) => route.fulfill({ status: 503 }));
    await page.getByTestId("new-seed").click();
    assert.match(await page.getByTestId("error").textContent(), cause);
    await page.context().unroute(pattern);
    await page.getByTestId("run").click();
    await assertDone(page, page.url());
  });
}

test("a worker that fails to load costs a long run none of its saved trials", async (context) => {
  const page = await open(context, "collectors=ros&steps=100000&trials=10000");
  const trials = page.getByTestId("results").locator("tbody td:nth-last-child(2)");
  await page.getByText("Run it all").click();
  await trials.getByText(/^[1-9]/).waitFor();
  await page.getByTestId("stop").click();
  const saved = await trials.textContent();

  await page.context().route("**/worker-loader.js*", (route) => route.fulfill({ status: 503 }));
  await page.reload();
  assert.equal(await settled(page), "error");
  await page.context().unroute("**/worker-loader.js*");
  // The first reply is the plan, so no new trial is counted.
  await letThrough(page, 1);
  await page.getByTestId("run").click();
  assert.equal(await trials.textContent(), saved);
});

test("after Run, Stop and edits in quick succession, no link shows another's result", async (context) => {
  const page = await open(context, SMALL);
  await settled(page);
  await page.evaluate(async () => {
    const press = (name) => document.querySelector(`[data-testid="${name}"]`).click();
    const edit = (value) => {
      const input = document.querySelector('[name="ros.alpha"]');
      input.value = value;
      input.dispatchEvent(new Event("change", { bubbles: true }));
    };
    for (const pause of [0, 10, 40, 120]) {
      for (const act of ["run", "stop", "run", "edit", "stop", "new-seed", "stop", "run"]) {
        act === "edit" ? edit(pause + 1) : press(act);
        await new Promise((resolve) => setTimeout(resolve, pause));
      }
    }
  });
  await page.waitForURL(/ros\.alpha=121/);
  await assertDone(page, page.url());
  await assertNothingStale(page);
});

test("Back during a run ends it, and Back and Forward each show their own result", async (context) => {
  const page = await open(context, LONGER);
  await settled(page);
  await holdRun(page, () => page.getByTestId("new-seed").click());
  const left = page.url();
  await page.evaluate(
    () =>
      new Promise((resolve) => {
        addEventListener("popstate", () => resolve(void Object.assign(seen, { replies: Infinity })));
        history.back();
      }),
  );
  await assertDone(page, LONGER);
  await page.goForward();
  await assertDone(page, left);
  await assertNothingStale(page);
});

test("a run finishes in a hidden tab, which is drawn when it is shown", async (context) => {
  // Headless Chromium never hides a tab, so this holds back frames and slows timers as a browser would.
  const hide = () => {
    const held = [];
    const [frame, timer] = [requestAnimationFrame, setTimeout];
    window.requestAnimationFrame = (draw) => -held.push(draw);
    window.setTimeout = (act, delay = 0) => timer(act, Math.max(delay, 1000));
    Object.defineProperty(document, "hidden", { configurable: true, value: true });
    Object.defineProperty(document, "visibilityState", { configurable: true, value: "hidden" });
    window.show = () => {
      Object.assign(window, { requestAnimationFrame: frame, setTimeout: timer });
      delete document.hidden;
      delete document.visibilityState;
      document.dispatchEvent(new Event("visibilitychange"));
      for (const draw of held) frame(draw);
    };
  };
  const page = await open(context, LONGER, (tab) => tab.addInitScript(hide));
  await assertDone(page, LONGER);
  await page.evaluate(() => show());
  await page.getByTestId("pause").getByText("Play").click();
  const scene = await page.getByTestId("scene-ros").elementHandle();
  for (const _ of [1, 2]) {
    const before = await scene.evaluate((canvas) => canvas.toDataURL());
    await page.waitForFunction(([canvas, was]) => canvas.toDataURL() !== was, [scene, before]);
  }
});

test("fifty runs leave no workers, and neither the memory nor the document grows", async (context) => {
  const page = await open(context, SMALL);
  await assertDone(page, SMALL);
  const browser = await page.context().newCDPSession(page);
  const afterRuns = async (count) => {
    const held = await page.evaluate(async (runs) => {
      const find = (name) => document.querySelector(`[data-testid="${name}"]`);
      // Each stretch ends on one seed, since the notes in the table depend on it.
      for (let seed = runs; seed > 0; seed--) {
        const before = find("fingerprint").textContent;
        const input = document.querySelector('[name="seed"]');
        input.value = seed;
        input.dispatchEvent(new Event("change", { bubbles: true }));
        while (
          (find("fingerprint")?.textContent ?? before) === before ||
          find("lab").dataset.state !== "done"
        ) {
          if (find("error")) throw Error(find("error").textContent);
          await new Promise((resolve) => setTimeout(resolve, 5));
        }
      }
      // The last parts are drawn after the fingerprint.
      await new Promise((resolve) => requestIdleCallback(resolve));
      return {
        bytes: seen.memories.map((memory) => memory.buffer.byteLength),
        elements: document.querySelectorAll("*").length,
      };
    }, count);
    await browser.send("HeapProfiler.collectGarbage");
    return { ...held, ...(await browser.send("Memory.getDOMCounters")) };
  };
  const warm = await afterRuns(10);
  const last = await afterRuns(40);
  assert.equal(await page.evaluate(() => seen.shown.size), 41);
  assert.equal(warm.bytes.length, 1);
  assert.deepEqual(last.bytes, warm.bytes);
  assert.equal(last.elements, warm.elements);
  // These count what has left the document too. One leak a run would add forty.
  assert.ok(last.nodes - warm.nodes < 40, `${warm.nodes} nodes became ${last.nodes}`);
  assert.ok(last.jsEventListeners - warm.jsEventListeners < 40, `${last.jsEventListeners} listeners`);
  await assertDone(page, page.url());
  await Promise.all(page.workers().map((worker) => worker.waitForEvent("close")));
});
