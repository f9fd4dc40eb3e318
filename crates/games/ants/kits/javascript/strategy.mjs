// How the hive plays. Its hill is at (0, 0); x grows east and y grows north.

/**
 * @typedef {[x: number, y: number]} Cell
 * @typedef {object} Ant
 * @property {number} xcoord
 * @property {number} ycoord
 * @property {number} food 1 if it is laden
 * @property {string[]} area the 5x5 cells around it: water, empty, food, home, hill, friend or foe
 */

/** @type {Cell} */
const HOME = [0, 0];
const STEPS = {
  N: [0, 1],
  NE: [1, 1],
  E: [1, 0],
  SE: [1, -1],
  S: [0, -1],
  SW: [-1, -1],
  W: [-1, 0],
  NW: [-1, 1],
};

let state = Number(process.env.BOTYARD_SEED ?? Date.now()) % 2147483646 || 1;

/** Unlike Math.random, this plays the same match for the same seed. */
function random() {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}

/** @type {(a: Cell, b: Cell) => number} */
const distance = (a, b) => Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1]));

/**
 * The viewer paints this on the board when the hive is chosen.
 * @param {object} shape
 */
function draw(shape) {
  if (process.env.BOTYARD_SEED) console.log("@draw", JSON.stringify(shape));
}

/**
 * The nearest cell with food that an ant sees, if there is one.
 * @param {Ant} ant
 * @returns {Cell | undefined}
 */
function nearestFood({ xcoord: x, ycoord: y, area }) {
  /** @type {Cell[]} */
  const piles = [];
  for (const [index, tile] of area.entries()) {
    const column = index % 5;
    const row = Math.floor(index / 5);
    if (tile === "food") piles.push([x + column - 2, y + 2 - row]);
  }
  piles.sort((a, b) => distance(a, [x, y]) - distance(b, [x, y]));
  return piles[0];
}

/** Lives for one match, so it is the place for whatever you want to remember. */
export class Hive {
  round = 0;

  /**
   * One move for each ant, in the same order.
   * @param {Ant[]} ants
   */
  moves(ants) {
    this.round += 1;
    console.log(`round ${this.round}: ${ants.length} ants`);
    return ants.map((ant) => this.move(ant));
  }

  /** @param {Ant} ant */
  move(ant) {
    const { xcoord: x, ycoord: y, food, area } = ant;
    const goal = food ? HOME : nearestFood(ant);
    // A random step now and then gets an ant out from behind water.
    const wanders = !goal || random() < 0.15;
    if (!wanders) draw({ line: [[x, y], goal], color: food ? "orange" : "green" });
    let bestMove = "H";
    let bestCost = Infinity;
    for (const [move, [dx, dy]] of Object.entries(STEPS)) {
      // The ant itself is at index 12 of its area.
      if (area[12 + dx - 5 * dy] === "water") continue;
      const cost = random() + (wanders ? 0 : distance([x + dx, y + dy], goal));
      if (cost < bestCost) {
        bestMove = move;
        bestCost = cost;
      }
    }
    return bestMove;
  }
}
