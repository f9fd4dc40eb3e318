// The fighters on the field. Those that share a cell stand side by side.

import { interpolate, towards } from "botyard/geometry.js";
import { cellOf, isNear } from "./field.js";
import { paintTags } from "./tags.js";

/**
 * @import { Point, Rectangle } from "botyard/geometry.js"
 * @import { Moment } from "botyard/painter.js"
 * @import { Pen } from "botyard/pen.js"
 * @import { AoEffectScene, SceneFighter } from "./scenes.js"
 * @import { Body } from "./tags.js"
 */

const RADIUS = 0.66;
/** How far from the middle of a shared cell its fighters stand. */
const SPREAD = 0.5;

/** @param {SceneFighter} fighter */
export function describeFighter({ health, energy, isOut }) {
  return isOut ? "out" : `${health} health · ${energy} energy`;
}

/**
 * Where each seat's fighter stands in its cell, and how large it is there.
 * @param {AoEffectScene} scene
 */
function placeFighters({ fighters }) {
  /** @type {(fighter: SceneFighter) => string} */
  const groupOf = ({ x, y, isOut }) => `${x} ${y} ${isOut}`;
  const groups = Map.groupBy(fighters.keys(), (seat) => groupOf(fighters[seat]));
  return fighters.map((fighter, seat) => {
    const group = groups.get(groupOf(fighter)) ?? [];
    if (group.length === 1) return { home: cellOf(fighter), radius: RADIUS };
    const halfAngle = Math.PI / group.length;
    const home = towards(cellOf(fighter), Math.PI + 2 * halfAngle * group.indexOf(seat), SPREAD);
    return { home, radius: 0.85 * SPREAD * Math.sin(halfAngle) };
  });
}

/**
 * @param {Moment<AoEffectScene>} moment
 * @returns {Body[]}
 */
function bodiesOf({ scene, next, blend }) {
  const nextPlaces = placeFighters(next);
  return placeFighters(scene).map(({ home, radius }, seat) => {
    const fighter = scene.fighters[seat];
    const to = nextPlaces[seat].home;
    const at = isNear(home, to) ? interpolate(home, to, blend) : home;
    return { seat, fighter, cell: cellOf(fighter), home, at, radius };
  });
}

/**
 * Paints the square that an attack would reach.
 * @param {Pen} pen
 * @param {Body} body
 */
function paintReach(pen, { seat, fighter, cell, home, at }) {
  /** @type {Point} */
  const centre = [cell[0] + at[0] - home[0], cell[1] + at[1] - home[1]];
  pen.withOpacity(0.06 + fighter.energy / 600, () => {
    pen.box(centre, [3, 3, 0.35], { fill: pen.colourOf(seat) });
  });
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
 * @param {Rectangle} bounds
 */
export function paintFighters(pen, moment, bounds) {
  const bodies = bodiesOf(moment);
  const fallen = bodies.filter(({ fighter }) => fighter.isOut);
  const standing = bodies.filter(({ fighter }) => !fighter.isOut);
  for (const { seat, at, radius } of fallen) {
    pen.withOpacity(0.6, () => pen.cross(at, 0.6 * radius, pen.colourOf(seat)));
  }
  for (const body of standing) paintReach(pen, body);
  paintTags(pen, standing, moment.names, bounds);
  for (const { seat, at, radius } of standing) {
    pen.emblem(seat, at, radius, { outline: pen.background });
  }
  for (const { seat, fighter, at, radius } of [...fallen, ...standing]) {
    const describe = () => tooltipLines(moment.names[seat], fighter);
    pen.addHitArea(`fighter ${seat}`, at, 1.15 * radius, describe);
  }
}
