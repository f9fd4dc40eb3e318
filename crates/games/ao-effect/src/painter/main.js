// Paints ao-effect. A cell is 1 wide, and has the coordinates that the bots use.

import { between } from "botyard/pen.js";

/**
 * @import { Moment, Painter, Sight } from "botyard/painter.js"
 * @import { Pen, Point } from "botyard/pen.js"
 * @import { AoEffectScene as Scene, AoEffectStaticScene, SceneFighter as Fighter } from "./scenes.js"
 */

/** Trails and blasts fade over this much of the match's time, in milliseconds. */
const AFTERGLOW = 4000;
const MOST_PAST_FRAMES = 60;

/** @type {(fighter: {x: number, y: number}) => Point} */
const cellOf = ({ x, y }) => [x, y];

/** A step over the edge is not drawn across the field. */
const isNear = (/** @type {Point} */ a, /** @type {Point} */ b) =>
  Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]) < 8;

/**
 * The recent scenes, the latest first, each with how far it has faded.
 * @param {Moment<Scene>} moment
 */
function recent({ scene, next, blend, past }) {
  const now = scene.now + (next.now - scene.now) * blend;
  const scenes = Array.from({ length: MOST_PAST_FRAMES }, (_, age) => past(age)).filter(
    (it) => it !== undefined,
  );
  return scenes.map((it) => ({ ...it, faded: (now - it.now) / AFTERGLOW })).filter((it) => it.faded < 1);
}

/**
 * @param {Pen} pen
 * @param {Point} centre
 * @param {number} share of 1
 * @param {string} fill
 */
function paintBar(pen, [x, y], share, fill) {
  const [WIDTH, filled] = [1.9, 1.9 * Math.min(1, Math.max(0, share))];
  pen.box([x, y], [WIDTH, 0.26, 0.13], {
    fill: pen.pick("#c9cbd0", "#363c49"),
    stroke: pen.paper,
    width: 0.06,
  });
  if (filled) pen.box([x - (WIDTH - filled) / 2, y], [filled, 0.26, 0.13], { fill });
}

/**
 * @param {Pen} pen
 * @param {Moment<Scene>} moment
 * @param {number} seat
 * @param {Fighter} fighter
 * @param {Point} at
 */
function paintFighter(pen, { names, scene }, seat, { id, x, y, health, energy, isOut, scriptState }, at) {
  const colour = pen.colourOf(seat);
  if (isOut) {
    pen.faded(0.6, () => pen.cross(at, 0.4, colour));
  } else {
    pen.faded(0.06 + energy / 600, () => pen.box(at, [3, 3, 0.35], { fill: colour }));
    pen.emblem(seat, at, 0.66, { rim: pen.paper });
    paintBar(
      pen,
      [at[0], at[1] - 1.42],
      health / 100,
      health > 30 ? pen.pick("#2b9a4d", "#4fd67a") : pen.pick("#d63b2f", "#ff6b5e"),
    );
    paintBar(pen, [at[0], at[1] - 1.1], energy / 100, pen.pick("#dba400", "#ffd84d"));
    // Those who stand together have their names one below the other.
    const beside = scene.fighters
      .slice(0, seat)
      .filter((it) => !it.isOut && Math.abs(it.x - x) < 4 && Math.abs(it.y - y) < 2);
    const size = Math.max(0.62, 10 * pen.pixel);
    const line = Math.max(y, ...beside.map((it) => it.y)) - y + 1.3 + 1.15 * size * beside.length;
    if (scene.fighters.length <= 12)
      pen.text(names[seat].slice(-18), [at[0], at[1] + line], size, { fill: colour });
  }
  const state = isOut ? "out" : `${health} health · ${energy} energy`;
  pen.spot(`fighter ${seat}`, at, 0.9, () => [
    names[seat],
    `${state} · at (${x}, ${y})`,
    id,
    ...(scriptState ? [JSON.stringify(JSON.parse(scriptState))] : []),
  ]);
}

/**
 * @param {Pen} pen
 * @param {Moment<Scene>} moment
 */
function paintAfterglow(pen, moment) {
  const scenes = recent(moment);
  scenes.forEach(({ fighters, blasts, faded }, age) => {
    fighters.forEach((fighter, seat) => {
      const [to, from] = [fighter, scenes[age + 1]?.fighters[seat] ?? fighter].map(cellOf);
      if (`${from}` === `${to}` || !isNear(from, to)) return;
      pen.faded(0.4 * (1 - faded), () =>
        pen.line([from, to], { stroke: pen.colourOf(seat), width: 0.3 * (1 - faded) + 0.04 }),
      );
    });
    for (const { seat, x, y, energy, damage } of blasts) {
      pen.faded(0.5 * (1 - faded) ** 2, () =>
        pen.box([x, y], [3, 3, 0.35], { fill: pen.pick("#ff5a3c", "#ff6b5e") }),
      );
      pen.faded(1 - faded, () =>
        pen.box([x, y], [3 + faded, 3 + faded, 0.35 + faded], { stroke: pen.colourOf(seat), width: 0.14 }),
      );
      pen.spot(`blast ${x} ${y}`, [x, y], 1.5, () => [
        `An attack by ${moment.names[seat]}`,
        `${energy} energy dealt ${damage} damage to all within it`,
      ]);
    }
  });
  return scenes;
}

/**
 * Marks where the latest state that the bot was sent had everyone.
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {Sight} sight
 */
function paintBelief(pen, scene, { exchanges }) {
  const lines = exchanges.flatMap((it) => it.request?.split("\n").reverse() ?? []);
  const line = lines.find((it) => it.includes('"Action":"GameState"'));
  /** @type {Record<string, Fighter | undefined>} */
  let players = {};
  try {
    players = JSON.parse(JSON.parse(line ?? "").Data).Players ?? {};
  } catch {
    // It has been sent no state lately, or a rival has forged one.
  }
  scene.fighters.forEach((fighter, seat) => {
    const seen = players[fighter.id];
    if (typeof seen?.x !== "number" || typeof seen.y !== "number") return;
    const [at, stroke] = [cellOf(seen), pen.colourOf(seat)];
    if (isNear(at, cellOf(fighter)))
      pen.line([at, cellOf(fighter)], { stroke, width: 0.08, dash: [0.1, 0.2] });
    pen.circle(at, 0.85, { stroke, width: 0.1, dash: [0.3, 0.24] });
    pen.spot(`seen ${seat}`, at, 0.85, () => [
      "In the latest GameState that it was sent",
      JSON.stringify(seen),
    ]);
  });
}

/**
 * A line for each message, with names in place of ids.
 * @param {{From?: string, Target: string, Data?: string, Tags: Record<string, string>}[]} messages or one
 * @param {Scene} scene
 * @param {string[]} names
 */
function retell(messages, { fighters }, names) {
  const named = (/** @type {string} */ text) =>
    fighters.reduce((all, { id }, seat) => all.replaceAll(id, () => names[seat]), text);
  const lines = [messages]
    .flat()
    .map(({ From, Target, Data = "", Tags: { Action = "(no Action)", ...tags } }) => {
      const other = From ?? Target;
      const party = named(other) === other ? "" : `${From ? "from" : "to"} ${other}`;
      const shown = Object.entries(tags).filter(([name]) => !name.endsWith("Reference"));
      return named(
        [Action, party, ...shown.map((tag) => tag.join("=")), Data.trim()].filter(Boolean).join(" "),
      );
    });
  return lines.join("\n");
}

/**
 * @param {AoEffectStaticScene} staticScene
 * @returns {Painter<Scene>}
 */
export default function makePainter({ size }) {
  const lines = (/** @type {number} */ every) =>
    new Path2D(
      Array.from({ length: size / every - 1 }, (_, index) => {
        const at = (index + 1) * every + 0.5;
        return `M${at} .5v${size}M.5 ${at}h${size}`;
      }).join(""),
    );
  const [fine, bold, middle] = [lines(1), lines(5), (size + 1) / 2];

  /** @param {Pen} pen */
  function paintField(pen) {
    pen.box([middle, middle], [size, size, 0.5], {
      fill: pen.pick("#f3f4f7", "#12161e"),
      stroke: pen.pick("#b9bfcb", "#3b4558"),
      width: 1.5 * pen.pixel,
    });
    pen.shape(fine, { stroke: pen.pick("#e6e8ed", "#1a202b") });
    pen.shape(bold, { stroke: pen.pick("#d3d7e0", "#28303f") });
    const style = { fill: pen.pick("#79808c", "#7d8797"), halo: null, weight: 400 };
    for (let number = 5; number <= size; number += 5) {
      pen.text(`${number}`, [number, size + 1.2], 0.7, style);
      pen.text(`${number}`, [-0.3, number], 0.7, style);
    }
  }

  return {
    bounds: { x: -1.5, y: -1.2, width: size + 4, height: size + 3.6 },
    cell: 1,
    lingers: 1,
    retell,
    locate: (point) => (typeof point === "string" ? undefined : point),
    caption: (/** @type {Scene} */ { clock }) => clock,
    ground: (point) =>
      point.every((it) => it > 0.5 && it < size + 0.5) ? [`(${point.map(Math.round).join(", ")})`] : [],

    figures(/** @type {Scene} */ scene, seat) {
      const { health, energy, isOut } = scene.fighters[seat];
      return { text: isOut ? "out" : `${health} health · ${energy} energy`, isOut };
    },

    paint(pen, /** @type {Moment<Scene>} */ moment) {
      const { scene, next, blend, sight } = moment;
      paintField(pen);
      const scenes = paintAfterglow(pen, moment);
      if (sight) paintBelief(pen, scene, sight);
      const outFirst = [...scene.fighters.entries()].sort(
        ([, a], [, b]) => Number(b.isOut) - Number(a.isOut),
      );
      for (const [seat, fighter] of outFirst) {
        const [from, to] = [fighter, next.fighters[seat]].map(cellOf);
        paintFighter(pen, moment, seat, fighter, isNear(from, to) ? between(from, to, blend) : from);
      }
      for (const { blasts, faded } of scenes) {
        for (const { x, y, damage } of blasts) {
          pen.faded(2 * (1 - faded), () =>
            pen.text(`−${damage}`, [x + 1.6, y - 1.6 - faded], Math.max(1, 12 * pen.pixel), {
              fill: pen.pick("#c62d1f", "#ff8a7e"),
              weight: 800,
            }),
          );
        }
      }
    },
  };
}
