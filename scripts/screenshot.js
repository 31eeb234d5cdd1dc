// Takes the picture of dist/ for the README and for pasted links, once the opening experiment is done.

import { ROOT, settled, startLab } from "../tests/browser/lab.js";

const lab = await startLab();
const page = await lab.tab({ viewport: { width: 1440, height: 830 }, reducedMotion: "no-preference" });
await page.goto(lab.base);
await settled(page);
await page.screenshot({ path: `${ROOT}www/preview.png` });
await lab.close();
