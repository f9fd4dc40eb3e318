// Points and rectangles, on the board or on the screen.

/**
 * @typedef {[x: number, y: number]} Point
 * @typedef {{x: number, y: number, width: number, height: number}} Rectangle
 */

/**
 * The point that lies a share of the way from one point to another.
 * @param {Point} from
 * @param {Point} to
 * @param {number} share
 * @returns {Point}
 */
export function interpolate([x, y], [toX, toY], share) {
  return [x + (toX - x) * share, y + (toY - y) * share];
}

/**
 * The point at a distance from another, in the direction of an angle.
 * @param {Point} from
 * @param {number} angle in radians
 * @param {number} length
 * @returns {Point}
 */
export function towards([x, y], angle, length) {
  return [x + Math.cos(angle) * length, y + Math.sin(angle) * length];
}

/**
 * @param {Point} from
 * @param {Point} to
 */
export const distance = (from, to) => Math.sqrt((from[0] - to[0]) ** 2 + (from[1] - to[1]) ** 2);

/**
 * @param {Point} first
 * @param {Point} second
 */
export const isSamePoint = (first, second) => first[0] === second[0] && first[1] === second[1];

/**
 * A number from 0 to 1 that looks random, but is always the same for the same place.
 * @param {number} x
 * @param {number} y
 */
export function noise(x, y) {
  const wave = Math.sin(x * 127.1 + y * 311.7) * 43758.5453;
  return wave - Math.floor(wave);
}
