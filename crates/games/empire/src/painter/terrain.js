// The nodes, the land around them, and the roads between them.

import { distance } from "botyard/geometry.js";
import { placeNodes, regionAround } from "botyard/layout.js";

/**
 * @import { Point, Rectangle } from "botyard/geometry.js"
 * @import { Moment } from "botyard/painter.js"
 * @import { Pen } from "botyard/pen.js"
 * @import { EmpireScene, EmpireStaticScene } from "./scenes.js"
 */

const CASTLE = "m-.22 .17v-.4h.11v.08h.055v-.08h.11v.08h.055v-.08h.11v.4z";
const REGION_RADIUS = 0.68;
const MARGIN = REGION_RADIUS + 0.25;

/**
 * Scales the points so that the median edge is 1 long.
 * @param {Point[]} points
 * @param {[number, number][]} edges
 * @returns {Point[]}
 */
function normalise(points, edges) {
  const lengths = edges.map(([from, to]) => distance(points[from], points[to]));
  lengths.sort((a, b) => a - b);
  const median = lengths[lengths.length >> 1] || 1;
  return points.map(([x, y]) => [x / median, y / median]);
}

/** The map, laid out on the board. */
export class Terrain {
  #edges;
  #regions;
  #roads;

  /** @param {EmpireStaticScene} staticScene */
  constructor({ nodeNames, edges, positions }) {
    const points = normalise(positions ?? placeNodes(nodeNames.length, edges), edges);
    this.nodeNames = nodeNames;
    this.points = points;
    this.#edges = edges;
    this.#regions = points.map((point) => {
      const outline = regionAround(point, points, REGION_RADIUS);
      return new Path2D(`M${outline.join("L")}z`);
    });
    this.#roads = new Path2D(edges.map(([from, to]) => `M${points[from]}L${points[to]}`).join(""));
  }

  /** @returns {Rectangle} */
  get bounds() {
    const xs = this.points.map(([x]) => x);
    const ys = this.points.map(([, y]) => y);
    const left = Math.min(...xs);
    const top = Math.min(...ys);
    return {
      x: left - MARGIN,
      y: top - MARGIN,
      width: Math.max(...xs) - left + 2 * MARGIN,
      height: Math.max(...ys) - top + 2 * MARGIN,
    };
  }

  /**
   * @param {Pen} pen
   * @param {Moment<EmpireScene>} moment
   */
  paint(pen, moment) {
    const nodes = [...this.points.keys()].filter((node) => pen.isVisible(this.points[node], 1));
    const shore = { stroke: pen.themed("#dfeeee", "#1a3a4e"), width: 0.2 };
    const ground = { fill: pen.themed("#f3ecd8", "#2b2c2b") };
    const road = { stroke: pen.themed("#6f6450", "#a39d8a"), width: 0.034, dash: [0.02, 0.06] };
    pen.fillScreen(pen.themed("#c4dfe8", "#11283a"));
    for (const node of nodes) pen.shape(this.#regions[node], shore);
    for (const node of nodes) pen.shape(this.#regions[node], ground);
    for (const node of nodes) this.#paintRegion(pen, moment.scene, node);
    pen.shape(this.#roads, road);
    for (const node of nodes) this.#paintNode(pen, moment, node);
  }

  /**
   * @param {Pen} pen
   * @param {EmpireScene} scene
   * @param {number} node
   */
  #paintRegion(pen, { towns, territory }, node) {
    const region = this.#regions[node];
    const owner = towns[node] ?? territory[node];
    if (owner !== null) {
      const opacity = towns[node] === null ? 0.22 : 0.38;
      pen.shape(region, { fill: pen.themed("#ffffff", "#1d2025") });
      pen.withOpacity(opacity, () => pen.shape(region, { fill: pen.colourOf(owner) }));
    }
    pen.shape(region, { stroke: pen.themed("#fffdf6", "#1c1e20"), width: 0.02 });
  }

  /**
   * @param {Pen} pen
   * @param {Moment<EmpireScene>} moment
   * @param {number} node
   */
  #paintNode(pen, moment, node) {
    const at = this.points[node];
    const townOwner = moment.scene.towns[node];
    const landOwner = moment.scene.territory[node];
    if (townOwner !== null) {
      const castle = new Path2D(`M${at}${CASTLE}`);
      pen.shape(castle, { stroke: pen.background, width: 0.06 });
      pen.shape(castle, { fill: pen.colourOf(townOwner) });
      pen.emblem(townOwner, [at[0], at[1] + 0.01], 0.075, { fill: pen.background });
    } else if (landOwner !== null) {
      pen.emblem(landOwner, at, 0.07, { outline: pen.background });
    } else {
      const stroke = pen.themed("#8d7b5a", "#8f8975");
      pen.circle(at, 0.06, { fill: pen.background, stroke, width: 0.025 });
    }
    const nameY = at[1] - (townOwner === null ? 0.19 : 0.34);
    const style = { fill: pen.themed("#5d5647", "#bdb9ad"), halo: null, weight: 500 };
    pen.text(this.nodeNames[node], [at[0], nameY], 0.13, style);
    pen.addHitArea(`node ${node}`, at, 0.28, () => this.#describeNode(moment, node));
  }

  /**
   * @param {Moment<EmpireScene>} moment
   * @param {number} node
   */
  #describeNode({ scene, names }, node) {
    const townOwner = scene.towns[node];
    const landOwner = scene.territory[node];
    let ownership = "Nobody's";
    if (townOwner !== null) ownership = `A town of ${names[townOwner]}`;
    else if (landOwner !== null) ownership = `Territory of ${names[landOwner]}`;
    const edges = this.#edges.filter((edge) => edge.includes(node));
    const neighbours = edges.map(([from, to]) => this.nodeNames[from === node ? to : from]);
    return [this.nodeNames[node], ownership, `next to ${neighbours.join(", ")}`];
  }
}
