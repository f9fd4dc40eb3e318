// What a hive was sent: as text for the inspector, and as what shows through the fog.

import { paintHill, paintPile, palette } from "./terrain.js";

/**
 * @import { Point } from "botyard/geometry.js"
 * @import { SeatView } from "botyard/painter.js"
 * @import { Pen } from "botyard/pen.js"
 * @import { Terrain } from "./terrain.js"
 * @typedef {{xcoord: number, ycoord: number, food: number, area: string[]}} AntView
 * @typedef {{at: Point, offset: Point, tile: string}} SeenCell
 */

/** An ant sees so many cells in each direction. */
const SIGHT = 2;
const AREA_WIDTH = 2 * SIGHT + 1;
/** @type {Record<string, string>} */
const SYMBOLS = { water: "~", empty: "·", food: "*", home: "H", hill: "X", friend: "a", foe: "!" };

/**
 * @param {AntView} ant
 * @param {number} index
 */
function formatAnt({ xcoord, ycoord, food, area }, index) {
  const notes = [`ant ${index}`, `at (${xcoord}, ${ycoord})`, food ? "laden" : ""];
  const lines = [];
  for (let row = 0; row < AREA_WIDTH; row++) {
    const tiles = area.slice(row * AREA_WIDTH, (row + 1) * AREA_WIDTH);
    const symbols = tiles.map((tile) => SYMBOLS[tile]);
    lines.push(`${symbols.join(" ")}   ${notes[row] ?? ""}`);
  }
  return lines.join("\n");
}

/**
 * A request becomes a little map for each ant.
 * @param {unknown} message
 */
export function formatMessage(message) {
  const { ants } = /** @type {{ants?: AntView[]}} */ (message);
  if (Array.isArray(message)) return `[${message.map((move) => JSON.stringify(move)).join(", ")}]`;
  if (!ants) return undefined;
  const legend = Object.entries(SYMBOLS).map(([tile, symbol]) => `${symbol} ${tile}`);
  return [...ants.map(formatAnt), legend.join("  ")].join("\n\n");
}

/**
 * @param {Terrain} terrain
 * @param {SeatView} seatView
 */
function seenCells(terrain, { seat, request }) {
  /** @type {AntView[]} */
  const ants = JSON.parse(request ?? "{}").ants ?? [];
  /** @type {Map<string, SeenCell>} */
  const cells = new Map();
  for (const { xcoord, ycoord, area } of ants) {
    for (const [index, tile] of area.entries()) {
      const column = index % AREA_WIDTH;
      const row = Math.floor(index / AREA_WIDTH);
      /** @type {Point} */
      const offset = [xcoord + column - SIGHT, ycoord + SIGHT - row];
      cells.set(`${offset}`, { at: terrain.fromHill(seat, offset), offset, tile });
    }
  }
  return [...cells.values()];
}

/**
 * @param {Pen} pen
 * @param {SeenCell[]} cells
 */
function paintFog(pen, cells) {
  const { x, y, width, height } = pen.visible;
  const fog = new Path2D(`M${x} ${y}h${width}v${height}h${-width}z`);
  // A square that winds the other way is a hole.
  for (const { at } of cells) fog.addPath(new Path2D(`M${at[0] - 0.5} ${at[1] - 0.5}v1h1v-1z`));
  pen.shape(fog, { fill: palette(pen).fog });
}

/**
 * Paints only what the request held, and leaves the rest in the fog.
 * @param {Pen} pen
 * @param {Terrain} terrain
 * @param {SeatView} seatView
 */
export function paintSeatView(pen, terrain, seatView) {
  const cells = seenCells(terrain, seatView);
  paintFog(pen, cells);
  for (const { at, offset, tile } of cells) {
    if (tile === "empty" || tile === "water") continue;
    if (tile === "food") paintPile(pen, at, 3);
    if (tile === "home") paintHill(pen, at, seatView.seat);
    if (tile === "hill") paintHill(pen, at, null);
    if (tile === "foe") {
      pen.circle(at, 0.42, { fill: pen.foreground });
      pen.text("!", at, 0.7, { fill: pen.background, halo: null, weight: 800 });
    }
    const describe = () => [`It was sent "${tile}"`, `at (${offset.join(", ")})`];
    pen.addHitArea(`tile ${offset}`, at, 0.55, describe);
  }
}
