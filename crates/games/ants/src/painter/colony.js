// The ants, alive and dead.

import { interpolate, isSamePoint, towards } from "botyard/geometry.js";
import { counted } from "botyard/numbers.js";
import { paintPile, palette } from "./terrain.js";

/**
 * @import { Point } from "botyard/geometry.js"
 * @import { Moment } from "botyard/painter.js"
 * @import { Pen } from "botyard/pen.js"
 * @import { AntsScene, SceneAnt } from "./scenes.js"
 * @import { Terrain } from "./terrain.js"
 */

/**
 * @typedef {object} Stack The ants of one colony that are at one point. They are painted as one.
 * @property {Point} at
 * @property {Point} cell
 * @property {number} heading in radians
 * @property {number} laden how many of them carry food
 * @property {number[]} indexes their places in the colony's list
 */

const LEGS = new Path2D(
  "M.08 0l.12-.2l.14-.06M.08 0l.12.2l.14.06M.06 0l-.03-.32M.06 0l-.03.32" +
    "M.34 0l.13-.11M.34 0l.13.11",
);
const HEAD_AND_THORAX = new Path2D(
  "M.17 0a.12.11 0 1 0 .24 0a.12.11 0 1 0-.24 0M-.04 0a.12.085 0 1 0 .24 0a.12.085 0 1 0-.24 0",
);
const NORTH = -Math.PI / 2;
const DEATH_FADES_IN_FRAMES = 6;
const MAX_LISTED_ANTS = 20;

/**
 * Paints a stack as an ant whose abdomen is its player's emblem.
 * @param {Pen} pen
 * @param {number} seat
 * @param {Stack} stack
 */
function paintStack(pen, seat, { at, heading, laden, indexes }) {
  const { context } = pen;
  const colour = pen.colourOf(seat);
  const count = indexes.length;
  const size = 1.45 + 0.12 * Math.min(3, Math.log2(count));
  context.save();
  context.translate(...at);
  context.rotate(heading);
  context.scale(size, size);
  if (pen.pixel < 0.12) pen.shape(LEGS, { stroke: colour, width: 0.05 });
  pen.shape(HEAD_AND_THORAX, { fill: colour });
  context.restore();
  pen.emblem(seat, towards(at, heading, -0.2 * size), 0.2 * size, { outline: palette(pen).ground });
  if (laden > 0) paintPile(pen, towards(at, heading, 0.48 * size), 1);
  if (count > 1) {
    const textSize = Math.max(0.6, 11 * pen.pixel);
    pen.text(`${count}`, [at[0] + 0.55, at[1] - 0.55], textSize, { weight: 800 });
  }
}

/**
 * A colony's ants before its dead were taken out, so that they line up with the previous scene's.
 * @param {AntsScene} scene
 * @param {number} seat
 */
function antsWithTheDead({ colonies, deaths }, seat) {
  const ants = [...colonies[seat].ants];
  for (const death of deaths.toReversed()) {
    if (death.seat === seat) ants.splice(death.index, 0, [death.x, death.y, 0]);
  }
  return ants;
}

/**
 * An ant faces the way that it goes next, or else the way that it came.
 * @param {Point} before
 * @param {Point} now
 * @param {Point} after
 */
function headingOf(before, now, after) {
  if (!isSamePoint(now, after)) return Math.atan2(after[1] - now[1], after[0] - now[0]);
  if (!isSamePoint(before, now)) return Math.atan2(now[1] - before[1], now[0] - before[0]);
  return NORTH;
}

/**
 * @param {Terrain} terrain
 * @param {Moment<AntsScene>} moment
 * @param {number} seat
 */
function stacksOf(terrain, { scene, next, blend, past }, seat) {
  const pointOf = (/** @type {SceneAnt} */ [x, y]) => terrain.flip(x, y);
  // After a death, the previous scene's list does not line up with this one's.
  const previousAnts = scene.deaths.length > 0 ? [] : (past(1)?.colonies[seat].ants ?? []);
  const nextAnts = next === scene ? [] : antsWithTheDead(next, seat);
  /** @type {Map<string, Stack>} */
  const stacks = new Map();
  for (const [index, ant] of scene.colonies[seat].ants.entries()) {
    const [x, y, laden] = ant;
    const before = pointOf(previousAnts[index] ?? ant);
    const now = pointOf(ant);
    const after = pointOf(nextAnts[index] ?? ant);
    const at = interpolate(now, after, blend);
    let stack = stacks.get(`${at}`);
    if (!stack) {
      stack = { at, cell: [x, y], heading: headingOf(before, now, after), laden: 0, indexes: [] };
      stacks.set(`${at}`, stack);
    }
    stack.laden += laden;
    stack.indexes.push(index);
  }
  return stacks.values();
}

/**
 * @param {Pen} pen
 * @param {Terrain} terrain
 * @param {Moment<AntsScene>} moment
 * @param {number} seat
 */
export function paintColony(pen, terrain, moment, seat) {
  for (const stack of stacksOf(terrain, moment, seat)) {
    const { at, cell, laden, indexes } = stack;
    if (pen.isVisible(at, 1)) paintStack(pen, seat, stack);
    pen.addHitArea(`ant ${seat} ${indexes[0]}`, at, 0.6, () => [
      `${moment.names[seat]}: ${counted(indexes.length, "ant")}`,
      `${laden} laden · ${terrain.describeFromHill(seat, cell)}`,
      `in its list: ${indexes.slice(0, MAX_LISTED_ANTS).join(", ")}`,
    ]);
  }
}

/**
 * Marks the ants that die in the round that is about to be played.
 * @param {Pen} pen
 * @param {Terrain} terrain
 * @param {Moment<AntsScene>} moment
 */
export function paintComingDeaths(pen, terrain, { scene, next, hasNext, blend }) {
  if (!hasNext || blend > 0) return;
  const style = { stroke: pen.themed("#d63b2f", "#ff6b5e"), width: 0.12, dash: [0.2, 0.25] };
  for (const seat of scene.colonies.keys()) {
    // Each death's index counts without those that were taken out before it.
    const ants = [...scene.colonies[seat].ants];
    for (const death of next.deaths.filter((each) => each.seat === seat)) {
      const [ant] = ants.splice(death.index, 1);
      if (ant) pen.circle(terrain.flip(ant[0], ant[1]), 0.85, style);
    }
  }
}

/**
 * Marks where ants have died lately.
 * @param {Pen} pen
 * @param {Terrain} terrain
 * @param {Moment<AntsScene>} moment
 */
export function paintDeaths(pen, terrain, { blend, past, names }) {
  const stroke = pen.themed("#d63b2f", "#ff6b5e");
  for (let age = 0; age < DEATH_FADES_IN_FRAMES; age++) {
    const faded = (age + blend) / DEATH_FADES_IN_FRAMES;
    for (const { seat, index, x, y } of past(age)?.deaths ?? []) {
      const at = terrain.flip(x, y);
      pen.withOpacity(1 - faded, () => {
        pen.circle(at, 0.7 + faded, { stroke, width: 0.12 });
        pen.cross(at, 0.32, pen.colourOf(seat));
      });
      const key = `death ${seat} ${index} ${x} ${y}`;
      pen.addHitArea(key, at, 0.5, () => [`An ant of ${names[seat]} died here`]);
    }
  }
}
