// Times each quick entry of the gallery, and so each study, on two cores and with moving scenes, as a Markdown table.
// Arguments keep only the entries whose names hold one of them.

import { commandLine, parseCsv } from "../tests/browser/lab.js";
import { finish, lab, open, PLACES } from "./places.js";
import { digits, printHeader, printRow } from "./timing.js";

const wanted = process.argv.length > 2 ? process.argv.slice(2) : [""];
const entries = parseCsv(commandLine("presets").stdout).filter(
  ({ name, size }) => size === "quick" && wanted.some((part) => name.includes(part)),
);

/** Runs in the page, and returns what reads its measures. Chromium reports only tasks of over 50 ms. */
function watch() {
  let [frames, longest] = [0, 0];
  const started = performance.now();
  const count = () => requestAnimationFrame(() => [frames++, count()]);
  count();
  new PerformanceObserver((tasks) => {
    longest = Math.max(longest, ...tasks.getEntries().map((task) => task.duration));
  }).observe({ type: "longtask" });
  return () => [performance.now() / 1000, (1000 * frames) / (performance.now() - started), longest];
}

printHeader(["Entry", "Native, s", "Chromium, s", "Frames a second", "Longest task over 50 ms"]);
for (const { name, link } of entries) {
  const native = await PLACES.Native(link, { cores: 2 });
  const page = await open(link, { cores: 2, scenes: true });
  await page.getByTestId("lab").waitFor();
  const measures = await page.evaluateHandle(watch);
  await finish(page);
  printRow([name, ...[native, ...(await measures.evaluate((read) => read()))].map(digits)]);
  await page.close();
}
await lab.close();
