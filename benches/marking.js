// Times the marking of 200 hand-ins of each ready assignment, on every core, as a Markdown table.
// The hand-ins are first made in the page, one student after another.

import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { deflateSync } from "node:zlib";
import { commandLine, download, drop, ROOT, startLab } from "../tests/browser/lab.js";
import { bestSeconds, printHeader, printRow } from "./timing.js";

const STUDENTS = 200;
const lab = await startLab();

printHeader([`Seconds to mark ${STUDENTS}`, "Native", "Chromium"]);
for (const name of readdirSync(`${ROOT}www/assignments`)) {
  const [file, folder] = [`${ROOT}www/assignments/${name}`, mkdtempSync(`${tmpdir()}/marking-`)];
  const packed = deflateSync(readFileSync(file)).toString("base64url");
  const page = await lab.tab();
  await page.goto(`${lab.base}#assignment=${packed}`);
  for (let student = 0; student < STUDENTS; student++) {
    await page.getByLabel("Your student id").fill(`s${student}`);
    await page.keyboard.press("Enter");
    writeFileSync(`${folder}/${student}.json`, (await download(page.getByTestId("hand-in"))).text);
    await page.getByText("Change", { exact: true }).click();
  }
  const native = await bestSeconds(1, () => commandLine("mark", file, folder));
  await page.goto(`${lab.base}#mark=${packed}`);
  await page.getByText("Drop hand-ins").waitFor();
  const inPage = await bestSeconds(1, async () => {
    await drop(page, folder);
    await page.getByText(`${STUDENTS} marked. 0 to look at`).waitFor();
  });
  printRow([name.replace(".json", ""), native.toPrecision(2), inPage.toPrecision(2)]);
  await page.close();
  rmSync(folder, { recursive: true });
}
await lab.close();
