// What fades away: the fighters' trails, their attacks, and the damage that those did.

import { distance, isSamePoint } from "botyard/geometry.js";
import { cellOf, isNear } from "./field.js";

/**
 * @import { Moment } from "botyard/painter.js"
 * @import { Pen } from "botyard/pen.js"
 * @import { AoEffectScene, SceneBlast, SceneFighter } from "./scenes.js"
 * @typedef {AoEffectScene & {faded: number}} FadingScene `faded` goes from 0 to 1
 */

/** Trails and attacks fade over this much of the match's time. */
const FADE_MILLIS = 4000;
const MAX_PAST_FRAMES = 60;

/**
 * The scenes that have not faded away yet, the latest first.
 * @param {Moment<AoEffectScene>} moment
 */
export function fadingScenes({ scene, next, blend, past }) {
  const now = scene.now + (next.now - scene.now) * blend;
  /** @type {FadingScene[]} */
  const scenes = [];
  for (let age = 0; age < MAX_PAST_FRAMES; age++) {
    const earlier = past(age);
    if (!earlier) continue;
    const faded = (now - earlier.now) / FADE_MILLIS;
    if (faded < 1) scenes.push({ ...earlier, faded });
  }
  return scenes;
}

/**
 * Paints each fighter's step from one scene to the next.
 * @param {Pen} pen
 * @param {SceneFighter[]} previousFighters
 * @param {FadingScene} scene
 */
function paintSteps(pen, previousFighters, { fighters, faded }) {
  for (const [seat, fighter] of fighters.entries()) {
    const from = cellOf(previousFighters[seat] ?? fighter);
    const to = cellOf(fighter);
    if (isSamePoint(from, to) || !isNear(from, to)) continue;
    const style = { stroke: pen.colourOf(seat), width: 0.3 * (1 - faded) + 0.04 };
    pen.withOpacity(0.4 * (1 - faded), () => pen.line([from, to], style));
  }
}

/**
 * @param {Pen} pen
 * @param {SceneBlast} blast
 * @param {number} faded
 * @param {string[]} names
 */
function paintBlast(pen, { seat, x, y, energy, damage }, faded, names) {
  const fill = pen.themed("#ff5a3c", "#ff6b5e");
  pen.withOpacity(0.5 * (1 - faded) ** 2, () => pen.box([x, y], [3, 3, 0.35], { fill }));
  const outline = { stroke: pen.colourOf(seat), width: 0.14 };
  pen.withOpacity(1 - faded, () => pen.box([x, y], [3 + faded, 3 + faded, 0.35 + faded], outline));
  pen.addHitArea(`blast ${x} ${y}`, [x, y], 1.5, () => [
    `An attack by ${names[seat]}`,
    `${energy} energy dealt ${damage} damage to all within it`,
  ]);
}

/**
 * @param {Pen} pen
 * @param {FadingScene[]} scenes
 * @param {string[]} names
 */
export function paintTrailsAndBlasts(pen, scenes, names) {
  for (const [age, scene] of scenes.entries()) {
    paintSteps(pen, scenes[age + 1]?.fighters ?? [], scene);
    for (const blast of scene.blasts) paintBlast(pen, blast, scene.faded, names);
  }
}

/**
 * Paints each attack's damage to its right, where no tag is. Of several near each other, the latest
 * shows.
 * @param {Pen} pen
 * @param {FadingScene[]} scenes
 */
export function paintDamage(pen, scenes) {
  const size = Math.max(1, 12 * pen.pixel);
  const style = { fill: pen.themed("#c62d1f", "#ff8a7e"), weight: 800 };
  /** @type {SceneBlast[]} */
  const painted = [];
  for (const { blasts, faded } of scenes) {
    for (const blast of blasts) {
      const { x, y, damage } = blast;
      const isCovered = painted.some((other) => distance([x, y], cellOf(other)) < 2 * size);
      if (damage === 0 || isCovered) continue;
      painted.push(blast);
      pen.withOpacity(2 * (1 - faded), () =>
        pen.text(`−${damage}`, [x + 1.6 + size, y], size, style),
      );
    }
  }
}
