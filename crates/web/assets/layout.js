// Geometry for games that are played on a graph.

/** @import { Point } from "botyard/pen.js" */

/**
 * Places nodes so that each edge is about 1 long, by descent on the stress (Zheng, Pawar and
 * Goodman, 2018). It holds no chance, so a map always looks the same.
 * @param {number} count
 * @param {[number, number][]} edges
 * @returns {Point[]}
 */
export function placeNodes(count, edges) {
  /** @type {number[][]} */
  const neighbours = Array.from({ length: count }, () => []);
  for (const [from, to] of edges) [neighbours[from].push(to), neighbours[to].push(from)];
  const distances = neighbours.map((_, source) => {
    const row = new Int16Array(count).fill(-1);
    row[source] = 0;
    for (const queue = [source]; queue.length;) {
      const node = queue.shift() ?? 0;
      for (const next of neighbours[node].filter((it) => row[it] < 0))
        [(row[next] = row[node] + 1), queue.push(next)];
    }
    return row;
  });
  /** @type {Point[]} */
  const points = neighbours.map((_, node) => [
    Math.cos(node * 2.4) * Math.sqrt(node),
    Math.sin(node * 2.4) * Math.sqrt(node),
  ]);
  const rounds = count > 500 ? 8 : 40;
  for (let round = 0; round < rounds; round++) {
    const pace = count * (0.05 / count) ** (round / (rounds - 1));
    for (let offset = 1; offset < count; offset++) {
      for (let from = 0; from < count; from++) {
        const to = (from + offset + round) % count;
        const [a, b, wanted] = [points[from], points[to], distances[from][to]];
        const [dx, dy] = [a[0] - b[0], a[1] - b[1]];
        const length = Math.hypot(dx, dy) || 1e-6;
        const pull =
          from === to ? 0 : (Math.min(1, pace / (wanted * wanted)) * (length - wanted)) / (2 * length);
        [a[0], a[1], b[0], b[1]] = [a[0] - pull * dx, a[1] - pull * dy, b[0] + pull * dx, b[1] + pull * dy];
      }
    }
  }
  return points;
}

/**
 * The land that is nearer to a point than to any other, and within a radius of it.
 * @param {Point} centre
 * @param {Point[]} all
 * @param {number} radius
 * @returns {Point[]}
 */
export function province([x, y], all, radius) {
  const CORNERS = 28;
  /** @type {Point[]} */
  let outline = Array.from({ length: CORNERS }, (_, corner) => {
    const angle = (corner / CORNERS) * 2 * Math.PI;
    return [x + Math.cos(angle) * radius, y + Math.sin(angle) * radius];
  });
  for (const [otherX, otherY] of all.filter((it) => Math.hypot(it[0] - x, it[1] - y) < 2 * radius)) {
    const beyond = (/** @type {Point} */ it) =>
      (it[0] - (x + otherX) / 2) * (otherX - x) + (it[1] - (y + otherY) / 2) * (otherY - y);
    outline = outline.flatMap((from, index, corners) => {
      const to = corners[(index + 1) % corners.length];
      const share = beyond(from) / (beyond(from) - beyond(to));
      /** @type {Point} */
      const crossing = [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
      return [
        ...(beyond(from) <= 0 ? [from] : []),
        ...(beyond(from) <= 0 !== beyond(to) <= 0 ? [crossing] : []),
      ];
    });
  }
  return outline;
}
