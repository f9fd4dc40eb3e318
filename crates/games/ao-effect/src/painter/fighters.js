// The fighters, with their health, their energy and their names.

import { interpolate } from "botyard/geometry.js";
import { clamp } from "botyard/numbers.js";
import { cellOf, isNear } from "./field.js";

/**
 * @import { Point } from "botyard/geometry.js"
 * @import { Moment } from "botyard/painter.js"
 * @import { Pen } from "botyard/pen.js"
 * @import { AoEffectScene, SceneFighter } from "./scenes.js"
 */

const BAR_WIDTH = 1.9;
const LOW_HEALTH = 30;
/** With more fighters than this, their names would hide the field. */
const MAX_NAMED_FIGHTERS = 12;
const MAX_NAME_CHARS = 18;

/** @param {SceneFighter} fighter */
export function describeFighter({ health, energy, isOut }) {
  return isOut ? "out" : `${health} health · ${energy} energy`;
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
 * Fighters that stand together have their names one below the other.
 * @param {Pen} pen
 * @param {Moment<AoEffectScene>} moment
 * @param {number} seat
 * @param {Point} at
 */
function paintName(pen, { scene, names }, seat, at) {
  const { x, y } = scene.fighters[seat];
  const neighbours = scene.fighters
    .slice(0, seat)
    .filter((other) => !other.isOut && Math.abs(other.x - x) < 4 && Math.abs(other.y - y) < 2);
  const lowestY = Math.max(y, ...neighbours.map((other) => other.y));
  const size = Math.max(0.62, 10 * pen.pixel);
  const drop = lowestY - y + 1.3 + 1.15 * size * neighbours.length;
  const name = names[seat].slice(-MAX_NAME_CHARS);
  pen.text(name, [at[0], at[1] + drop], size, { fill: pen.colourOf(seat) });
}

/**
 * @param {Pen} pen
 * @param {Moment<AoEffectScene>} moment
 * @param {number} seat
 * @param {Point} at
 */
function paintStandingFighter(pen, moment, seat, at) {
  const { fighters } = moment.scene;
  const { health, energy } = fighters[seat];
  const green = pen.themed("#2b9a4d", "#4fd67a");
  const red = pen.themed("#d63b2f", "#ff6b5e");
  const yellow = pen.themed("#dba400", "#ffd84d");
  // The square shows how far an attack would reach.
  pen.withOpacity(0.06 + energy / 600, () => {
    pen.box(at, [3, 3, 0.35], { fill: pen.colourOf(seat) });
  });
  pen.emblem(seat, at, 0.66, { outline: pen.background });
  paintBar(pen, [at[0], at[1] - 1.42], health / 100, health > LOW_HEALTH ? green : red);
  paintBar(pen, [at[0], at[1] - 1.1], energy / 100, yellow);
  if (fighters.length <= MAX_NAMED_FIGHTERS) paintName(pen, moment, seat, at);
}

/**
 * @param {string} name
 * @param {SceneFighter} fighter
 */
function tooltipLines(name, fighter) {
  const lines = [name, `${describeFighter(fighter)} · at (${fighter.x}, ${fighter.y})`, fighter.id];
  // Parsing it makes a Lua float such as 2.0 read as 2.
  const scriptState = JSON.parse(fighter.scriptState ?? "null");
  if (scriptState) lines.push(JSON.stringify(scriptState));
  return lines;
}

/**
 * @param {Pen} pen
 * @param {Moment<AoEffectScene>} moment
 */
export function paintFighters(pen, moment) {
  const { scene, next, blend, names } = moment;
  // Those who are out are painted first, so that they lie below the others.
  const layerOf = (/** @type {number} */ seat) => (scene.fighters[seat].isOut ? 0 : 1);
  const seats = [...scene.fighters.keys()].sort((a, b) => layerOf(a) - layerOf(b));
  for (const seat of seats) {
    const fighter = scene.fighters[seat];
    const from = cellOf(fighter);
    const to = cellOf(next.fighters[seat]);
    const at = isNear(from, to) ? interpolate(from, to, blend) : from;
    if (fighter.isOut) pen.withOpacity(0.6, () => pen.cross(at, 0.4, pen.colourOf(seat)));
    else paintStandingFighter(pen, moment, seat, at);
    pen.addHitArea(`fighter ${seat}`, at, 0.9, () => tooltipLines(names[seat], fighter));
  }
}
