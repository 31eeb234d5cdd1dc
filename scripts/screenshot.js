// Takes the README's picture of dist/, once the opening experiment is done.

import { ROOT, settled, startLab } from "../tests/browser/lab.js";

const lab = await startLab();
const page = await lab.tab({ viewport: { width: 1440, height: 830 } });
await page.goto(lab.base);
await settled(page);
await page.screenshot({ path: `${ROOT}docs/screenshot.png` });
await lab.close();
