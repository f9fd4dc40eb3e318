// Geometry for games that are played on a graph.

import { distance, interpolate, towards } from "botyard/geometry.js";

/**
 * @import { Point } from "botyard/geometry.js"
 * @typedef {[from: number, to: number]} Edge
 */

/** A region that no neighbour cuts into is a polygon with so many corners. */
const REGION_CORNERS = 28;

/**
 * The number of edges on the shortest path between each two nodes, or -1 if there is no path.
 * @param {number} count
 * @param {Edge[]} edges
 */
function pathLengths(count, edges) {
  /** @type {number[][]} */
  const neighbours = Array.from({ length: count }, () => []);
  for (const [from, to] of edges) {
    neighbours[from].push(to);
    neighbours[to].push(from);
  }
  return neighbours.map((_, source) => {
    const lengths = new Int16Array(count).fill(-1);
    lengths[source] = 0;
    const queue = [source];
    for (const node of queue) {
      for (const next of neighbours[node]) {
        if (lengths[next] >= 0) continue;
        lengths[next] = lengths[node] + 1;
        queue.push(next);
      }
    }
    return lengths;
  });
}

/**
 * Moves two points part of the way to being the wanted distance apart.
 * @param {Point} first
 * @param {Point} second
 * @param {number} wanted
 * @param {number} stepSize
 */
function relax(first, second, wanted, stepSize) {
  const dx = first[0] - second[0];
  const dy = first[1] - second[1];
  // This runs millions of times on a large map, and `Math.hypot` is several times slower.
  const length = Math.sqrt(dx * dx + dy * dy) || 1e-6;
  const weight = Math.min(1, stepSize / (wanted * wanted));
  const pull = (weight * (length - wanted)) / (2 * length);
  first[0] -= pull * dx;
  first[1] -= pull * dy;
  second[0] += pull * dx;
  second[1] += pull * dy;
}

/**
 * Places nodes so that each edge is about 1 long, by descent on the stress (Zheng, Pawar and
 * Goodman, 2018). Nothing in it is random, so a map always looks the same.
 * @param {number} count
 * @param {Edge[]} edges
 * @returns {Point[]}
 */
export function placeNodes(count, edges) {
  const lengths = pathLengths(count, edges);
  // The nodes start on a spiral.
  const points = lengths.map((_, node) => towards([0, 0], node * 2.4, Math.sqrt(node)));
  const rounds = count > 500 ? 8 : 40;
  for (let round = 0; round < rounds; round++) {
    const stepSize = count * (0.05 / count) ** (round / (rounds - 1));
    for (let offset = 1; offset < count; offset++) {
      for (let from = 0; from < count; from++) {
        const to = (from + offset + round) % count;
        if (from !== to) relax(points[from], points[to], lengths[from][to], stepSize);
      }
    }
  }
  return points;
}

/**
 * The part of a polygon that is no nearer to `other` than to `centre`.
 * @param {Point[]} polygon
 * @param {Point} centre
 * @param {Point} other
 */
function clipAtBisector(polygon, [x, y], [otherX, otherY]) {
  /**
   * A measure of how far a point lies beyond the bisector. It is negative on the centre's side.
   * @param {Point} point
   */
  function beyond([pointX, pointY]) {
    return (pointX - (x + otherX) / 2) * (otherX - x) + (pointY - (y + otherY) / 2) * (otherY - y);
  }

  /** @type {Point[]} */
  const clipped = [];
  for (const [index, from] of polygon.entries()) {
    const to = polygon[(index + 1) % polygon.length];
    const startsInside = beyond(from) <= 0;
    const endsInside = beyond(to) <= 0;
    if (startsInside) clipped.push(from);
    if (startsInside !== endsInside) {
      clipped.push(interpolate(from, to, beyond(from) / (beyond(from) - beyond(to))));
    }
  }
  return clipped;
}

/**
 * The outline of the land that is nearer to a point than to any other, and within a radius of it.
 * @param {Point} centre
 * @param {Point[]} points
 * @param {number} radius
 * @returns {Point[]}
 */
export function regionAround(centre, points, radius) {
  let outline = Array.from({ length: REGION_CORNERS }, (_, corner) =>
    towards(centre, (corner / REGION_CORNERS) * 2 * Math.PI, radius),
  );
  for (const other of points) {
    if (distance(other, centre) < 2 * radius) outline = clipAtBisector(outline, centre, other);
  }
  return outline;
}
