// A command: as a ring or an arrow on the board, and in words.

import { interpolate, towards } from "botyard/geometry.js";

/**
 * @import { Point } from "botyard/geometry.js"
 * @import { Pen } from "botyard/pen.js"
 * @import { EmpireStaticScene, SceneCommand, SceneFight } from "./scenes.js"
 * @import { Terrain } from "./terrain.js"
 */

/** @param {SceneFight} fight */
const formatChance = ({ chance }) => `${Math.round(chance * 100)}%`;

/**
 * @param {Pen} pen
 * @param {Point} from
 * @param {Point} to
 * @param {{stroke: string, width: number}} style
 */
function paintArrow(pen, from, to, style) {
  const tail = interpolate(from, to, 0.22);
  const tip = interpolate(from, to, 0.74);
  const backwards = Math.atan2(tail[1] - tip[1], tail[0] - tip[0]);
  const leftBarb = towards(tip, backwards + 0.55, 0.14);
  const rightBarb = towards(tip, backwards - 0.55, 0.14);
  pen.line([tail, tip, leftBarb, tip, rightBarb], style);
}

/**
 * Paints an attack's chance beside its target, on the side away from the attacker.
 * @param {Pen} pen
 * @param {Point} from
 * @param {Point} to
 * @param {string} text
 */
function paintChance(pen, from, to, text) {
  const size = Math.max(0.19, 13 * pen.pixel);
  const comesFromAbove = from[1] < to[1];
  /** @type {Point} */
  const at = [to[0], to[1] + (comesFromAbove ? 0.45 + size : -0.36 - size)];
  pen.box(at, [size * (1 + 0.6 * text.length), size * 1.6, size * 0.4], { fill: pen.foreground });
  pen.text(text, at, size, { fill: pen.background, halo: null, weight: 750 });
}

/**
 * @param {Pen} pen
 * @param {Terrain} terrain
 * @param {SceneCommand} command
 * @param {boolean} isDecided whether the outcome of an attack may be shown yet
 */
export function paintCommand(pen, { points }, { seat, action, fight, hasTakenTown }, isDecided) {
  if (action.kind === "buyUpgrade") return;
  const stroke = pen.colourOf(seat);
  const ring = { stroke, width: 0.035 };
  if (action.kind !== "move") {
    pen.circle(points[action.node], 0.46, ring);
    return;
  }
  const from = points[action.from];
  const to = points[action.to];
  if (hasTakenTown && isDecided) pen.circle(to, 0.46, ring);
  paintArrow(pen, from, to, { stroke, width: fight ? 0.07 : 0.035 });
  if (fight) {
    const outcome = fight.won ? " won" : " lost";
    paintChance(pen, from, to, formatChance(fight) + (isDecided ? outcome : ""));
  }
}

/**
 * @param {EmpireStaticScene} staticScene
 * @param {number} id
 */
export function upgradeName({ upgrades }, id) {
  return upgrades.find((upgrade) => upgrade.upgradeid === id)?.name ?? `${id}`;
}

/**
 * What a player does, to follow its name.
 * @param {EmpireStaticScene} staticScene
 * @param {SceneCommand} command
 * @param {boolean} isDecided whether the outcome of an attack may be told yet
 */
export function describeCommand(staticScene, { action, fight, hasTakenTown }, isDecided) {
  const { nodeNames, unitTypes } = staticScene;
  if (action.kind === "buyUpgrade") return `buys ${upgradeName(staticScene, action.upgrade)}`;
  if (action.kind === "buyTown") return `builds a town on ${nodeNames[action.node]}`;
  if (action.kind === "buyUnit") {
    const type = unitTypes.find(({ unitid }) => unitid === action.unitType) ?? unitTypes[0];
    return `buys a ${type.name} on ${nodeNames[action.node]}`;
  }
  const target = nodeNames[action.to];
  const capture = hasTakenTown ? ", taking the town" : "";
  if (!fight) return `moves from ${nodeNames[action.from]} to ${target}${capture}`;
  const attack = `attacks ${target} at ${formatChance(fight)}`;
  return isDecided ? `${attack} and ${fight.won ? "wins" : "loses"}${capture}` : attack;
}
