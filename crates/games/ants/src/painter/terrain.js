// The land, the water, the hills and the piles of food.

import { noise, towards } from "botyard/geometry.js";

/**
 * @import { Point } from "botyard/geometry.js"
 * @import { Pen } from "botyard/pen.js"
 * @import { AntsStaticScene } from "./scenes.js"
 */

const WATER = "%";
/** On a larger map the specks on the ground would be too small to see. */
const MAX_CELLS_WITH_SPECKS = 10_000;
const MAX_SEEDS_IN_PILE = 12;
/** In a cell that is fewer pixels wide, single seeds cannot be told apart. */
const MIN_PIXELS_FOR_SEEDS = 4;

/** @param {Pen} pen */
export const palette = (pen) => ({
  sea: pen.themed("#bfdde8", "#11283a"),
  shore: pen.themed("#dcedee", "#1a3a4e"),
  ground: pen.themed("#f3e9d0", "#3b372f"),
  speck: pen.themed("#e4d7b6", "#494438"),
  mound: pen.themed("#cfb183", "#64533a"),
  seed: pen.themed("#6fa82c", "#a5d94f"),
  husk: pen.themed("#3f6b12", "#38520f"),
  fog: pen.themed("#59606cb0", "#05070ab8"),
});

/**
 * The map. It knows three kinds of coordinates: a cell as the scenes give it, in which y grows to
 * the north; a cell as a bot sees it, counted from its hill; and a point on the board.
 */
export class Terrain {
  #land = new Path2D();
  #specks = new Path2D();
  #rows;

  /** @param {AntsStaticScene} staticScene */
  constructor({ rows, hills }) {
    this.#rows = rows;
    this.hills = hills;
    this.width = rows[0].length;
    this.height = rows.length;
    for (let y = 0; y < this.height; y++) {
      this.#addLand(y);
      if (this.width * this.height < MAX_CELLS_WITH_SPECKS) this.#addSpecks(y);
    }
  }

  /**
   * Turns a cell into a point on the board, or such a point back into a cell.
   * @param {number} x
   * @param {number} y
   * @returns {Point}
   */
  flip(x, y) {
    return [x, this.height - 1 - y];
  }

  /**
   * The point on the board of a cell that is counted from a seat's hill.
   * @param {number} seat
   * @param {Point} offset
   */
  fromHill(seat, [east, north]) {
    const [x, y] = this.hills[seat];
    return this.flip(x + east, y + north);
  }

  /**
   * A cell as a seat's bot sees it, as text.
   * @param {number} seat
   * @param {Point} cell
   */
  describeFromHill(seat, [x, y]) {
    const [hillX, hillY] = this.hills[seat];
    return `at (${x - hillX}, ${y - hillY}) from its hill`;
  }

  /**
   * @param {number} x
   * @param {number} y on the board
   */
  isLand(x, y) {
    return (this.#rows[y]?.[x] ?? WATER) !== WATER;
  }

  /** @param {Pen} pen */
  paint(pen) {
    const { sea, shore, ground, speck } = palette(pen);
    pen.fillScreen(sea);
    // Thick round strokes around the land's inner squares give it soft corners.
    pen.shape(this.#land, { stroke: shore, width: 1.05 });
    pen.shape(this.#land, { fill: ground, stroke: ground, width: 0.62 });
    pen.shape(this.#specks, { fill: speck });
  }

  /**
   * Adds a row's runs of land, and the runs that join it to the row below.
   * @param {number} y
   */
  #addLand(y) {
    for (const { start, length } of this.#runs((x) => this.isLand(x, y))) {
      this.#land.rect(start - 0.2, y - 0.2, length - 0.6, 0.4);
    }
    for (const { start, length } of this.#runs((x) => this.isLand(x, y) && this.isLand(x, y + 1))) {
      this.#land.rect(start - 0.2, y, length - 0.6, 1);
    }
  }

  /**
   * The runs of neighbouring columns that meet a condition.
   * @param {(x: number) => boolean} condition
   */
  *#runs(condition) {
    let start = 0;
    for (let x = 0; x <= this.width; x++) {
      if (condition(x)) continue;
      if (x > start) yield { start, length: x - start };
      start = x + 1;
    }
  }

  /** @param {number} y */
  #addSpecks(y) {
    for (let x = 0; x < this.width; x++) {
      if (!this.isLand(x, y)) continue;
      this.#specks.rect(x + noise(x, y) * 0.6 - 0.35, y + noise(y, x) * 0.6 - 0.35, 0.1, 0.1);
    }
  }
}

/**
 * @param {Pen} pen
 * @param {Point} centre
 * @param {number} amount
 */
export function paintPile(pen, centre, amount) {
  const { seed, husk } = palette(pen);
  if (1 / pen.pixel < MIN_PIXELS_FOR_SEEDS) {
    pen.circle(centre, 0.14 + 0.135 * Math.sqrt(Math.min(amount, MAX_SEEDS_IN_PILE)), {
      fill: seed,
    });
    return;
  }
  const startAngle = noise(...centre) * 6;
  for (let number = Math.min(amount, MAX_SEEDS_IN_PILE) - 1; number >= 0; number--) {
    const onSpiral = towards(centre, number * 2.4 + startAngle, 0.135 * Math.sqrt(number));
    pen.circle(onSpiral, 0.14, { fill: seed, stroke: husk, width: 0.035 });
  }
}

/**
 * @param {Pen} pen
 * @param {Point} centre
 * @param {number | null} seat `null` if the hill's owner is not known
 */
export function paintHill(pen, centre, seat) {
  const { mound } = palette(pen);
  const stroke = seat === null ? pen.foreground : pen.colourOf(seat);
  pen.withOpacity(0.45, () => pen.circle(centre, 1.25, { fill: mound }));
  pen.circle(centre, 0.9, { fill: mound, stroke, width: 0.13 });
  if (seat === null) pen.circle(centre, 0.4, { fill: pen.foreground });
  else pen.withOpacity(0.55, () => pen.emblem(seat, centre, 0.45));
}
