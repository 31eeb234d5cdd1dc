// Firefox and WebKit give the pinned digits too.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { after, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { ROOT, startLab } from "./lab.js";
import { find } from "./programs.js";

const lab = await startLab();
after(() => lab.close());

const PINNED = JSON.parse(readFileSync(`${ROOT}tests/fixtures/fingerprints.json`, "utf8"));
const RESULT = `document.querySelector('[data-testid="fingerprint"], [data-testid="error"]')?.textContent`;
const LESSON = `document.querySelector("math") && document.querySelector(".lesson h2").textContent`;

async function until(attempt) {
  for (let tries = 0; tries < 1200; tries++) {
    const result = await attempt();
    if (result) return result;
    await pause(100);
  }
  assert.fail("nothing came in two minutes");
}

async function check(open, evaluate) {
  for (const [link, fingerprint] of PINNED) {
    await open(`${lab.base}?${link}`);
    assert.equal(await until(() => evaluate(RESULT)), fingerprint, link);
  }
  await open(`${lab.base}#lesson=monte-carlo`);
  assert.equal(await until(() => evaluate(LESSON)), "Monte Carlo error");
}

test("Firefox", async (context) => {
  const extraPrefsFirefox = { "network.captive-portal-service.enabled": false };
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: find("firefox"),
    extraPrefsFirefox,
  });
  context.after(() => browser.close());
  const page = await browser.newPage();
  await check(
    (url) => page.goto(url),
    (script) => page.evaluate(script),
  );
});

test("WebKitGTK", { skip: process.platform !== "linux" }, async (context) => {
  const spare = createServer().listen(0, "127.0.0.1");
  await once(spare, "listening");
  const { port } = spare.address();
  await once(spare.close(), "close");

  const screen = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const DISPLAY = `:${String(await once(screen.stdout, "data")).trim()}`;
  const driver = spawn(find("webkit"), [`--port=${port}`], {
    env: { ...process.env, DISPLAY },
    stdio: "ignore",
    detached: true,
  });
  context.after(() => {
    process.kill(-driver.pid);
    screen.kill();
  });

  const post = async (path, body) => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, {
      method: "POST",
      body: JSON.stringify(body),
    });
    const { value } = await response.json();
    assert.ok(response.ok, JSON.stringify(value));
    return value;
  };
  await until(() => fetch(`http://127.0.0.1:${port}/status`).catch(() => false));
  const { sessionId } = await post("/session", { capabilities: {} });
  await check(
    (url) => post(`/session/${sessionId}/url`, { url }),
    (script) => post(`/session/${sessionId}/execute/sync`, { script: `return ${script}`, args: [] }),
  );
});
