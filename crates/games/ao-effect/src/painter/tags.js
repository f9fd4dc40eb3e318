// Each fighter's tag: its name over its health and its energy. Tags keep clear of each other.

import { clamp } from "botyard/numbers.js";
import { shortName } from "botyard/players.js";

/**
 * @import { Point, Rectangle } from "botyard/geometry.js"
 * @import { Pen } from "botyard/pen.js"
 * @import { SceneFighter } from "./scenes.js"
 * @typedef {{centre: Point, width: number, height: number}} Box
 */

/**
 * @typedef {object} Body A fighter as it is painted.
 * @property {number} seat
 * @property {SceneFighter} fighter
 * @property {Point} cell
 * @property {Point} home its place in its cell
 * @property {Point} at where it is on its way to the next scene
 * @property {number} radius
 */

const BAR_WIDTH = 1.9;
const BARS_HEIGHT = 0.66;
/** The bars have the fighter's emblem before them. */
const EMBLEM_WIDTH = 0.7;
const LOW_HEALTH = 30;
/** With more fighters in sight than this, their names would hide the field. */
const MAX_NAMED_FIGHTERS = 12;
/** The room that a tag leaves around the middle of a fighter's cell. */
const BODY_RADIUS = 0.85;
/** Where a tag may stand, the nearest first, in tags to the right and rows downwards. */
const SPOTS = [-1, 1, -2, 2, -3, 3, -4, 4, -5, 5, -6, 6]
  .flatMap((row) => [0, 1, -1, 2, -2, 3, -3].map((column) => ({ column, row })))
  .sort((a, b) => Math.hypot(2 * a.column, a.row) - Math.hypot(2 * b.column, b.row));

/** @type {(a: Box, b: Box) => boolean} */
const overlap = (a, b) =>
  2 * Math.abs(a.centre[0] - b.centre[0]) < a.width + b.width &&
  2 * Math.abs(a.centre[1] - b.centre[1]) < a.height + b.height;

/**
 * The nearest box of this size that is free and on the board.
 * @param {Box} wanted the size, at the fighter's cell
 * @param {Box[]} taken
 * @param {Rectangle} bounds
 */
function findRoom({ centre: [x, y], width, height }, taken, bounds) {
  /** @type {(spot: {column: number, row: number}) => Box} */
  const boxAt = ({ column, row }) => {
    const across = x + column * (width + 0.1);
    const down = Math.sign(row) * (BODY_RADIUS + 0.01 + (Math.abs(row) - 0.5) * (height + 0.05));
    const left = clamp(across - width / 2, bounds.x, bounds.x + bounds.width - width);
    return { centre: [left + width / 2, y + down], width, height };
  };
  for (const spot of SPOTS) {
    const box = boxAt(spot);
    const top = box.centre[1] - height / 2;
    const isOnBoard = top >= bounds.y && top + height <= bounds.y + bounds.height;
    if (isOnBoard && !taken.some((other) => overlap(box, other))) return box;
  }
  return null;
}

/**
 * @param {Pen} pen
 * @param {Point} centre
 * @param {number} share how full the bar is, from 0 to 1
 * @param {string} fill
 */
function paintBar(pen, [x, y], share, fill) {
  const filled = BAR_WIDTH * clamp(share, 0, 1);
  pen.box([x, y], [BAR_WIDTH, 0.26, 0.13], {
    fill: pen.themed("#c9cbd0", "#363c49"),
    stroke: pen.background,
    width: 0.06,
  });
  if (filled > 0) pen.box([x - (BAR_WIDTH - filled) / 2, y], [filled, 0.26, 0.13], { fill });
}

/**
 * @param {Pen} pen
 * @param {Body} body
 * @param {Point} centre
 */
function paintBars(pen, { seat, fighter: { health, energy } }, [x, y]) {
  const green = pen.themed("#2b9a4d", "#4fd67a");
  const red = pen.themed("#d63b2f", "#ff6b5e");
  const barsX = x + EMBLEM_WIDTH / 2;
  pen.emblem(seat, [x - BAR_WIDTH / 2, y], 0.24, { outline: pen.background });
  paintBar(pen, [barsX, y - 0.16], health / 100, health > LOW_HEALTH ? green : red);
  paintBar(pen, [barsX, y + 0.16], energy / 100, pen.themed("#dba400", "#ffd84d"));
}

/**
 * Paints the tags of these fighters. One that finds no room is left out.
 * @param {Pen} pen
 * @param {Body[]} bodies
 * @param {string[]} names
 * @param {Rectangle} bounds
 */
export function paintTags(pen, bodies, names, bounds) {
  const inSight = bodies.filter(({ cell }) => pen.isVisible(cell, 2));
  const textSize = inSight.length > MAX_NAMED_FIGHTERS ? 0 : Math.max(0.62, 10 * pen.pixel);
  const height = 1.2 * textSize + BARS_HEIGHT;
  const side = 2 * BODY_RADIUS;
  /** @type {Box[]} */
  const taken = inSight.map(({ cell }) => ({ centre: cell, width: side, height: side }));
  for (const body of inSight) {
    const { seat, cell, at, home } = body;
    const name = shortName(names[seat]);
    const width = Math.max(BAR_WIDTH + EMBLEM_WIDTH, pen.textWidth(name, textSize));
    // Room is sought around whole cells, so that a tag keeps its spot while its fighter moves.
    const box = findRoom({ centre: cell, width, height }, taken, bounds);
    if (!box) continue;
    taken.push(box);
    const x = box.centre[0] + at[0] - home[0];
    const top = box.centre[1] + at[1] - home[1] - height / 2;
    const fill = pen.colourOf(seat);
    pen.line([at, [x, clamp(at[1], top, top + height)]], { stroke: `${fill}80`, width: 0.07 });
    pen.text(name, [x, top + 0.6 * textSize], textSize, { fill });
    paintBars(pen, body, [x, top + height - BARS_HEIGHT / 2]);
  }
}
