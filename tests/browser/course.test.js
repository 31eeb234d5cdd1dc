import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, test } from "node:test";
import { deflateSync, inflateSync } from "node:zlib";
import { commandLine, download, drop, parseCsv, ROOT, settled, startLab } from "./lab.js";

const lab = await startLab();
const folder = mkdtempSync(`${tmpdir()}/course-`);
after(async () => {
  await lab.close();
  rmSync(folder, { recursive: true });
});

const MARKUP = '<img src=x onerror="document.title=1">';
const sum = (rows, term) => rows.reduce((total, row) => total + term(row), 0);
const ratio = (row) => Math.exp(row.target_logp - row.behavior_logp);

async function build() {
  const page = await lab.tab();
  await page.goto(`${lab.base}#course`);
  await page.getByRole("link", { name: "Build an assignment" }).click();
  await page.getByLabel("Title").fill("Week 3");
  await page.getByLabel("Instructions").fill(MARKUP);
  const bandit = `${lab.base}?env=bandit&bandit.means=0.125,0.25,7.875&bandit.stds=0.1&curves=bpg:wis,bpg:ois&episodes=100&trials=1`;
  await page.getByLabel("Its link").fill(`${bandit}&bpg.lr=0`);
  await page.getByLabel("Hide the true value").check();
  await page.getByText("Add a numeric question").click();
  await page.getByText("Add a text question").click();
  await page.getByTestId("question-1").getByLabel("Wording").fill("Compute WIS.");
  await page.getByTestId("question-1").getByLabel("Points").fill("3");
  await page.getByTestId("question-2").getByLabel("Wording").fill("Why?");
  await page
    .getByTestId("review")
    .getByText(/the answer of .*MC.* would pass too/)
    .waitFor();

  await page.getByLabel("Its link").fill(`${bandit}&bpg.lr=0.2`);
  await page.getByText(/^Controls:/).click();
  await page.getByLabel("bpg.batch").selectOption("Free");
  await page.getByTestId("review").getByText("nothing amiss").waitFor();
  const link = await page.getByTestId("student-link").inputValue();
  await page.waitForURL((url) => url.href === link.replace("#assignment", "#build"));
  await page.reload();
  assert.equal(await page.getByTestId("student-link").inputValue(), link);
  await page.close();
  return link;
}

/** Works WIS out of the downloaded episodes, and saves the hand-in. */
async function doAssignment(link, id, { slip = 0, batch } = {}) {
  const page = await lab.tab();
  await page.goto(link);
  await page.getByLabel("Your student id").fill(id);
  await page.keyboard.press("Enter");
  if (batch) {
    await page.getByLabel("BPG: Batch").fill(batch);
    await page.keyboard.press("Enter");
  }
  const log = parseCsv((await download(page.getByText("BPG’s episodes"))).text);
  const wis = sum(log, (row) => ratio(row) * row.reward) / sum(log, ratio);
  const seen = await page.locator("main").innerText();
  assert.ok(seen.includes(MARKUP) && (await page.locator("main img").count()) === 0);
  for (const secret of [wis.toPrecision(5), "2.75", "7.875"]) assert.ok(!seen.includes(secret), secret);

  await page.getByTestId("answer-1").fill((wis + slip).toPrecision(4));
  await page.getByTestId("answer-2").fill(`=1+1 ${MARKUP}`);
  await page.reload();
  assert.equal(await page.getByTestId("answer-2").inputValue(), `=1+1 ${MARKUP}`);
  const { name, text } = await download(page.getByTestId("hand-in"));
  assert.ok(text.length < 1000 && !text.includes("7.875"));
  writeFileSync(`${folder}/in/${name}`, text);
  await page.close();
}

test("an assignment is built, done by three students, and marked alike by the page and the command", async () => {
  const link = await build();
  const [address, packed] = link.split("#assignment=");
  const shortened = String(inflateSync(Buffer.from(packed, "base64url"))).replace(
    "episodes=100",
    "episodes=50",
  );
  mkdirSync(`${folder}/in`);
  await doAssignment(link, " S 1", { batch: "5" });
  await doAssignment(`${address}#assignment=${deflateSync(shortened).toString("base64url")}`, "s2");
  await doAssignment(link, "s3", { slip: 0.01 });
  writeFileSync(`${folder}/roster.csv`, "Student ID\nS1\nS2\nS3\nS4\n");

  const page = await lab.tab();
  await page.goto(`${lab.base}#mark`);
  await page.getByLabel("First paste the link").fill(link);
  await page.keyboard.press("Enter");
  await page.getByText("Mark “Week 3”").waitFor();
  await drop(page, `${folder}/in`, `${folder}/roster.csv`);
  await page.getByText("4 rows: 3 marked, 1 missing").waitFor();
  const { text } = await download(page.getByTestId("save-marks"));
  assert.equal(text, commandLine("mark", link, `${folder}/in`, "--roster", `${folder}/roster.csv`).stdout);
  const marks = parseCsv(text);
  assert.deepEqual(
    marks.map((row) => [row.student, row.status, row.reproduces, row.settings_changed, row.points].join()),
    ["s1,marked,yes,,3", "s2,marked,yes,episodes,0", "s3,marked,yes,,0", "s4,missing,,,"],
  );
  assert.equal(marks[0].q2_text, `'=1+1 ${MARKUP}`);
  assert.equal(await page.locator("main img").count(), 0);
  await page.close();
});

test("a link that is cut short says so", async () => {
  const page = await lab.tab();
  const whole = deflateSync(readFileSync(`${ROOT}www/assignments/monte-carlo.json`)).toString("base64url");
  await page.goto(`${lab.base}#assignment=${whole.slice(0, 400)}`);
  assert.match(await page.getByTestId("error").textContent(), /cut short/);
  await page.goto(`${lab.base}#assignment=${whole}?utm_source=mail`);
  await page.getByLabel("Your student id").waitFor();
  await page.close();
});

test("a lesson waits for a prediction, by keyboard alone, and then explains", async () => {
  const page = await lab.tab();
  await page.goto(`${lab.base}#lesson=monte-carlo`);
  assert.ok(await page.getByTestId("advance").isDisabled());
  assert.equal(await page.getByTestId("explanation").textContent(), "");
  await page.getByText("Projector view").focus();
  for (const key of ["Tab", "ArrowDown", "Tab", "Enter"]) await page.keyboard.press(key);
  await page.getByTestId("explanation").locator("mfrac").waitFor();
  assert.match(await page.locator(".predictions label:has(:checked)").textContent(), /Four times.*Right/);
  await page.getByTestId("card-mse").getByText("Table").press("Enter");
  assert.equal(await page.getByTestId("card-mse").locator("tbody tr").count(), 5);
  await page.close();
});

test("on a projector, curves come one by one", async () => {
  const page = await lab.tab();
  await page.goto(`${lab.base}#lesson=ros&projector`);
  await page.getByTestId("advance").click();
  await page.getByTestId("card-mse").getByText("Table").click();
  const curves = () => page.getByTestId("card-mse").locator("thead th").allTextContents();
  assert.deepEqual(await curves(), ["Steps of data", "OS–MC"]);
  await page.getByText("Show the next curve").click();
  assert.deepEqual(await curves(), ["Steps of data", "OS–MC", "ROS–MC"]);
  assert.equal(await page.getByTestId("explanation").textContent(), "");
  await page.getByText("Explain", { exact: true }).click();
  await page.getByTestId("explanation").locator("math").first().waitFor();
  await page.close();
});

test("the step-through goes both ways through the log's own steps, and a student can beat ROS", async () => {
  const link =
    "env=bandit&bandit.means=0,1,2,3&bandit.stds=0&collectors=ros&ros.alpha=0&episodes=20&trials=1";
  const log = parseCsv(commandLine("collect", link).stdout);
  const page = await lab.tab();
  await page.goto(`${lab.base}?${link}`);
  await page.getByText("Step through").click();
  for (const [button, step] of [
    ["Next 10", 10],
    ["Back", 9],
    ["Next", 10],
  ]) {
    await page.getByRole("button", { name: button, exact: true }).click();
    assert.match(
      await page.getByTestId("why").textContent(),
      new RegExp(`Episode ${step + 1}, .*action ${log[step].action} paid`),
    );
  }
  for (const arm of [0, 1, 2, 2]) await page.getByLabel(`Take ${arm}`).click();
  await page.getByText("Undo").click();
  for (const arm of [3, 0, 1, 2, 3]) await page.getByLabel(`Take ${arm}`).click();
  assert.match(
    await page.getByTestId("standing").textContent(),
    /ahead of ROS. After 8 steps, your sampling error is 0,/,
  );
  await page.goBack();
  assert.equal(await settled(page), "done");
  await page.close();
});

test("the embed code runs in a course page's frame", async () => {
  const page = await lab.tab({ permissions: ["clipboard-read", "clipboard-write"] });
  await page.goto(`${lab.base}?env=gridworld&budget=16&trials=30`);
  await settled(page);
  const verdict = await page.getByTestId("verdict").textContent();
  await page.getByTestId("copy-embed").click();
  await page.getByText("Copied").waitFor();
  const code = await page.evaluate(() => navigator.clipboard.readText());
  await page.goto(`${lab.base}lessons/index.txt`);
  await page.setContent(code);
  const frame = page.frameLocator("iframe");
  await frame.locator('[data-state="done"]').waitFor();
  assert.equal(await frame.getByTestId("verdict").textContent(), verdict);
  assert.equal(await frame.locator("aside").count(), 0);
  await page.close();
});

test("every file is named by its build, or is checked with the server each time", async () => {
  const page = await lab.tab();
  const stale = [];
  await page.addInitScript(() => {
    const plain = fetch;
    window.fresh = [];
    window.fetch = (request) => {
      if (request.cache === "no-cache") window.fresh.push(request.url);
      return plain(request);
    };
  });
  page.context().on("request", (request) => stale.push(request.url()));
  await page.goto(`${lab.base}#lesson=ros&projector`);
  await page.getByTestId("advance").click();
  await page.getByTestId("card-mse").getByText("Table").click();
  const fresh = await page.evaluate(() => window.fresh);
  const others = stale.filter((url) => !fresh.includes(url) && !/-[0-9a-f]{6,}(_bg)?\.\w+$/.test(url));
  assert.deepEqual([...new Set(others)], [lab.base, `${lab.base}icon.svg`]);
  await page.close();
});
