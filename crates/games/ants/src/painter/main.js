// Paints the ant game. A cell is 1 wide, and y grows south here, as on any screen.

import { counted } from "botyard/dom.js";
import { between, noise } from "botyard/pen.js";

/**
 * @import { Moment, Painter, Sight } from "botyard/painter.js"
 * @import { Pen, Point } from "botyard/pen.js"
 * @import { AntsScene as Scene, AntsStaticScene, SceneAnt as Ant } from "./scenes.js"
 * @typedef {{xcoord: number, ycoord: number, food: number, area: string[]}} AntView
 */

const LEGS = new Path2D(
  "M.08 0l.12-.2l.14-.06M.08 0l.12.2l.14.06M.06 0l-.03-.32M.06 0l-.03.32M.34 0l.13-.11M.34 0l.13.11",
);
const FORE = new Path2D(
  "M.17 0a.12.11 0 1 0 .24 0a.12.11 0 1 0-.24 0M-.04 0a.12.085 0 1 0 .24 0a.12.085 0 1 0-.24 0",
);
const SIGHT = 2;
/** @type {Record<string, string>} */
const SYMBOLS = { water: "~", empty: "·", food: "*", home: "H", hill: "X", friend: "a", foe: "!" };

/** @param {{ants: AntView[]}} request */
function retellRound({ ants }) {
  const ant = (/** @type {AntView} */ { xcoord, ycoord, food, area }, /** @type {number} */ number) => {
    const notes = [`ant ${number}`, `at (${xcoord}, ${ycoord})`, food ? "laden" : ""];
    const row = (/** @type {number} */ y) => area.slice(5 * y, 5 * y + 5).map((tile) => SYMBOLS[tile]);
    return [0, 1, 2, 3, 4].map((y) => `${row(y).join(" ")}   ${notes[y] ?? ""}`).join("\n");
  };
  const legend = Object.entries(SYMBOLS).map(([tile, symbol]) => `${symbol} ${tile}`);
  return [...ants.map(ant), legend.join("  ")].join("\n\n");
}

/** @param {Pen} pen */
const palette = (pen) => ({
  sea: pen.pick("#bfdde8", "#11283a"),
  shore: pen.pick("#dcedee", "#1a3a4e"),
  ground: pen.pick("#f3e9d0", "#3b372f"),
  speck: pen.pick("#e4d7b6", "#494438"),
  mound: pen.pick("#cfb183", "#64533a"),
  seed: pen.pick("#6fa82c", "#a5d94f"),
  husk: pen.pick("#3f6b12", "#38520f"),
  fog: pen.pick("#59606cb0", "#05070ab8"),
});

/**
 * @param {Pen} pen
 * @param {Point} centre
 * @param {number} amount
 */
function paintPile(pen, [x, y], amount) {
  const { seed, husk } = palette(pen);
  for (let number = Math.min(amount, 12) - 1; number >= 0; number--) {
    const [angle, reach] = [number * 2.4 + noise(x, y) * 6, 0.135 * Math.sqrt(number)];
    pen.circle([x + Math.cos(angle) * reach, y + Math.sin(angle) * reach], 0.14, {
      fill: seed,
      stroke: husk,
      width: 0.035,
    });
  }
}

/**
 * @param {Pen} pen
 * @param {Point} centre
 * @param {number | null} seat
 */
function paintHill(pen, centre, seat) {
  const { mound } = palette(pen);
  pen.faded(0.45, () => pen.circle(centre, 1.25, { fill: mound }));
  pen.circle(centre, 0.9, { fill: mound, stroke: seat === null ? pen.ink : pen.colourOf(seat), width: 0.13 });
  if (seat === null) pen.circle(centre, 0.4, { fill: pen.ink });
  else pen.faded(0.55, () => pen.emblem(seat, centre, 0.45));
}

/**
 * Its hind part is its player's shape.
 * @param {Pen} pen
 * @param {number} seat
 * @param {{at: Point, heading: number, laden: number, count: number}} ant
 */
function paintAnt(pen, seat, { at, heading, laden, count }) {
  const [{ context }, colour, size] = [pen, pen.colourOf(seat), 1.45 + 0.12 * Math.min(3, Math.log2(count))];
  const along = (/** @type {number} */ reach) =>
    between(at, [at[0] + Math.cos(heading), at[1] + Math.sin(heading)], reach * size);
  context.save();
  context.translate(...at);
  context.rotate(heading);
  context.scale(size, size);
  if (pen.pixel < 0.12) pen.shape(LEGS, { stroke: colour, width: 0.05 });
  pen.shape(FORE, { fill: colour });
  context.restore();
  pen.emblem(seat, along(-0.2), 0.2 * size, { rim: palette(pen).ground });
  if (laden) paintPile(pen, along(0.48), 1);
  if (count > 1)
    pen.text(`${count}`, [at[0] + 0.55, at[1] - 0.55], Math.max(0.6, 11 * pen.pixel), { weight: 800 });
}

/**
 * A colony's ants as they were before its dead were taken out, so that they line up with the last scene's.
 * @param {Scene} scene
 * @param {number} seat
 */
function withTheDead({ colonies, deaths }, seat) {
  const ants = [...colonies[seat].ants];
  for (const { seat: owner, index, x, y } of deaths.toReversed())
    if (owner === seat) ants.splice(index, 0, [x, y, 0]);
  return ants;
}

/**
 * @param {AntsStaticScene} staticScene
 * @returns {Painter<Scene>}
 */
export default function makePainter({ rows, hills }) {
  const [width, height] = [rows[0].length, rows.length];
  /** @type {(cell: [number, number, ...number[]]) => Point} */
  const place = ([x, y]) => [x, height - 1 - y];
  const isLand = (/** @type {number} */ x, /** @type {number} */ y) => (rows[y]?.[x] ?? "%") !== "%";

  // Thick round strokes around the land's inner squares give it soft corners.
  const [land, specks] = [new Path2D(), new Path2D()];
  rows.forEach((row, y) => {
    for (const { index: x, 0: run } of row.matchAll(/[^%]+/g))
      land.rect(x - 0.2, y - 0.2, run.length - 0.6, 0.4);
    const joints = [...row].map((_, x) => (isLand(x, y) && isLand(x, y + 1) ? "." : "%")).join("");
    for (const { index: x, 0: run } of joints.matchAll(/\.+/g)) land.rect(x - 0.2, y, run.length - 0.6, 1);
    for (let x = 0; x < width && width * height < 10_000; x++) {
      if (isLand(x, y)) specks.rect(x + noise(x, y) * 0.6 - 0.35, y + noise(y, x) * 0.6 - 0.35, 0.1, 0.1);
    }
  });

  /** @param {Pen} pen */
  function paintLand(pen) {
    const { sea, shore, ground, speck } = palette(pen);
    const { x, y, width, height } = pen.visible;
    pen.box([x + width / 2, y + height / 2], [width, height, 0], { fill: sea });
    pen.shape(land, { stroke: shore, width: 1.05 });
    pen.shape(land, { fill: ground, stroke: ground, width: 0.62 });
    pen.shape(specks, { fill: speck });
  }

  /**
   * @param {Pen} pen
   * @param {Moment<Scene>} moment
   * @param {number} seat
   */
  function paintColony(pen, { scene, next, blend, past, names }, seat) {
    const [{ ants }, ahead] = [scene.colonies[seat], next === scene ? [] : withTheDead(next, seat)];
    /** @type {Map<string, {at: Point, heading: number, laden: number, count: number, numbers: number[], cell: Ant}>} */
    const stacks = new Map();
    ants.forEach((ant, index) => {
      const [from, to] = [place(ant), place(ahead[index] ?? ant)];
      const behind = place((scene.deaths.length ? null : past(1)?.colonies[seat].ants[index]) ?? ant);
      const [dx, dy] =
        `${from}` === `${to}`
          ? [from[0] - behind[0], from[1] - behind[1]]
          : [to[0] - from[0], to[1] - from[1]];
      const at = between(from, to, blend);
      const stack = stacks.get(`${at}`) ?? {
        at,
        heading: dx || dy ? Math.atan2(dy, dx) : -Math.PI / 2,
        laden: 0,
        count: 0,
        numbers: [],
        cell: ant,
      };
      [stack.laden, stack.count] = [stack.laden + ant[2], stack.numbers.push(index)];
      stacks.set(`${at}`, stack);
    });
    for (const stack of stacks.values()) {
      if (pen.sees(stack.at, 1)) paintAnt(pen, seat, stack);
      pen.spot(`ant ${seat} ${stack.numbers[0]}`, stack.at, 0.6, () => [
        `${names[seat]}: ${counted(stack.count, "ant")}`,
        `${stack.laden} laden · at (${stack.cell[0] - hills[seat][0]}, ${stack.cell[1] - hills[seat][1]}) from its hill`,
        `in its list: ${stack.numbers.slice(0, 20).join(", ")}`,
      ]);
    }
  }

  /**
   * @param {Pen} pen
   * @param {Moment<Scene>} moment
   */
  function paintFights(pen, { blend, past, names }) {
    const FADES_IN = 6;
    for (let age = 0; age < FADES_IN; age++) {
      for (const { seat, index, x, y } of past(age)?.deaths ?? []) {
        const [at, faded] = [place([x, y]), (age + blend) / FADES_IN];
        pen.faded(1 - faded, () => {
          pen.circle(at, 0.7 + faded, { stroke: pen.pick("#d63b2f", "#ff6b5e"), width: 0.12 });
          pen.cross(at, 0.32, pen.colourOf(seat));
        });
        pen.spot(`fallen ${seat} ${index} ${x} ${y}`, at, 0.5, () => [`An ant of ${names[seat]} died here`]);
      }
    }
  }

  /**
   * Paints only what the request held, and leaves the rest in the fog.
   * @param {Pen} pen
   * @param {Sight} sight
   */
  function paintSight(pen, { seat, request }) {
    /** @type {AntView[]} */
    const ants = request ? JSON.parse(request).ants : [];
    /** @type {Map<string, {at: Point, own: Point, tile: string}>} */
    const tiles = new Map();
    for (const { xcoord, ycoord, area } of ants) {
      area.forEach((tile, index) => {
        /** @type {Point} */
        const own = [xcoord + (index % 5) - SIGHT, ycoord + SIGHT - Math.floor(index / 5)];
        tiles.set(`${own}`, { at: place([hills[seat][0] + own[0], hills[seat][1] + own[1]]), own, tile });
      });
    }
    const { x, y, width, height } = pen.visible;
    const fog = new Path2D(`M${x} ${y}h${width}v${height}h${-width}z`);
    for (const { at } of tiles.values()) fog.addPath(new Path2D(`M${at[0] - 0.5} ${at[1] - 0.5}v1h1v-1z`));
    pen.shape(fog, { fill: palette(pen).fog });
    for (const { at, own, tile } of tiles.values()) {
      if (tile === "food") paintPile(pen, at, 3);
      if (tile === "home" || tile === "hill") paintHill(pen, at, tile === "home" ? seat : null);
      if (tile === "foe") pen.circle(at, 0.42, { fill: pen.ink });
      if (tile === "foe") pen.text("!", at, 0.7, { fill: pen.paper, halo: null, weight: 800 });
      if (tile !== "empty" && tile !== "water")
        pen.spot(`tile ${own}`, at, 0.55, () => [`It was sent "${tile}"`, `at (${own.join(", ")})`]);
    }
  }

  return {
    bounds: { x: -1.5, y: -1.5, width: width + 2, height: height + 2 },
    cell: 1,
    lingers: 0,
    retell(message) {
      const { ants } = /** @type {{ants?: AntView[]}} */ (message);
      return ants ? retellRound({ ants }) : JSON.stringify(message).replaceAll(",", ", ");
    },
    locate: (point, seat) =>
      typeof point === "string" ? undefined : place([hills[seat][0] + point[0], hills[seat][1] + point[1]]),
    caption: (/** @type {Scene} */ scene) => `Round ${scene.round}`,

    figures(/** @type {Scene} */ scene, seat) {
      const { ants, store, isOut } = scene.colonies[seat];
      return {
        text: `${counted(ants.length, "ant")} · ${ants.filter((ant) => ant[2]).length} laden · ${store} in store`,
        isOut,
      };
    },

    ground(point, { sight }) {
      const [x, y] = point.map(Math.round);
      const [hill, cell] = [sight ? hills[sight.seat] : [0, 0], place([x, y])];
      if (x < 0 || y < 0 || x >= width || y >= height) return [];
      return [
        isLand(x, y) ? "Ground" : "Water",
        `at (${cell[0] - hill[0]}, ${cell[1] - hill[1]}) ${sight ? "from its hill" : "on the map"}`,
      ];
    },

    paint(pen, /** @type {Moment<Scene>} */ moment) {
      const { scene, names, sight } = moment;
      paintLand(pen);
      if (sight) {
        paintSight(pen, sight);
        return paintColony(pen, moment, sight.seat);
      }
      hills.forEach((hill, seat) => {
        paintHill(pen, place(hill), seat);
        pen.spot(`hill ${seat}`, place(hill), 1, () => [
          `The hill of ${names[seat]}`,
          `${scene.colonies[seat].store} food in store`,
        ]);
      });
      for (const pile of scene.piles.filter((it) => pen.sees(place(it), 1))) {
        paintPile(pen, place(pile), pile[2]);
        pen.spot(`pile ${pile[0]} ${pile[1]}`, place(pile), 0.6, () => [`A pile of ${pile[2]} food`]);
      }
      paintFights(pen, moment);
      scene.colonies.forEach((_, seat) => paintColony(pen, moment, seat));
    },
  };
}
