// What the benchmarks share.

/**
 * @param {number} rounds
 * @param {() => unknown} work
 */
export async function bestSeconds(rounds, work) {
  let best = Number.POSITIVE_INFINITY;
  for (let round = 0; round < rounds; round++) {
    const started = performance.now();
    await work();
    best = Math.min(best, (performance.now() - started) / 1000);
  }
  return best;
}

/** @param {unknown[]} cells */
export const printRow = (cells) => console.log(`| ${cells.join(" | ")} |`);

/** @param {string[]} names */
export function printHeader(names) {
  printRow(names);
  printRow(names.map(() => "---"));
}
