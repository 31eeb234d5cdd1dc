// What the benchmarks share.

/**
 * @param {number} rounds
 * @param {() => unknown} work
 */
export async function bestSeconds(rounds, work) {
  const timing = async () => {
    const started = performance.now();
    await work();
    return (performance.now() - started) / 1000;
  };
  return (await leastOfEach(rounds, [timing]))[0];
}

/**
 * The least of each timing. They take turns, so that a busy spell of the machine slows all alike.
 * @param {number} rounds
 * @param {(() => Promise<number> | number)[]} timings
 */
export async function leastOfEach(rounds, timings) {
  const least = timings.map(() => Number.POSITIVE_INFINITY);
  for (let round = 0; round < rounds; round++) {
    for (const [index, timing] of timings.entries()) least[index] = Math.min(least[index], await timing());
  }
  return least;
}

/** @param {number} number */
export const digits = (number) => (number ? Number(number.toPrecision(3)).toLocaleString("en") : "–");

/** @param {unknown[]} cells */
export const printRow = (cells) => console.log(`| ${cells.join(" | ")} |`);

/** @param {string[]} names */
export function printHeader(names) {
  console.log();
  printRow(names);
  printRow(names.map(() => "---"));
}
