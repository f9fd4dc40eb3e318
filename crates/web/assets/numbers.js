// Small pieces of arithmetic, and numbers as people read them.

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/**
 * How many indexes, from 0 on, meet a condition that no later index meets. It is a binary search.
 * @param {number} length
 * @param {(index: number) => boolean} condition
 */
export function countWhile(length, condition) {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (condition(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The nearest number after `from`, or before it, in a sorted list.
 * @param {number[]} sorted
 * @param {number} from
 * @param {1 | -1} direction
 */
export function nextIn(sorted, from, direction) {
  if (direction > 0) return sorted.find((number) => number > from);
  return sorted.findLast((number) => number < from);
}

/**
 * A count with its noun, such as "1 ant" or "2 ants".
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/**
 * A time to three digits, in the unit that suits it.
 * @param {number} micros
 */
export function formatDuration(micros) {
  if (micros < 1e3) return `${micros} µs`;
  if (micros < 1e6) return `${Number((micros / 1e3).toPrecision(3))} ms`;
  return `${Number((micros / 1e6).toPrecision(3))} s`;
}
