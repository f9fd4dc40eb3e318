// Paints the ant game. On the board a cell is 1 wide, and y grows to the south, as on any screen.

import { counted } from "botyard/numbers.js";
import { paintColony, paintComingDeaths, paintDeaths } from "./colony.js";
import { formatMessage, paintSeatView } from "./request.js";
import { paintHill, paintPile, Terrain } from "./terrain.js";

export { unpackRequest } from "./wire.js";

/**
 * @import { Point } from "botyard/geometry.js"
 * @import { Moment, Painter } from "botyard/painter.js"
 * @import { Pen } from "botyard/pen.js"
 * @import { AntsScene, AntsStaticScene } from "./scenes.js"
 */

const LEGEND = [
  "Ants carry green food to their hill, the ring in their colour.",
  "A number counts the ants on one cell.",
  "A dashed ring marks ants that die in this round, and a cross those that have died.",
  "A hive was told nothing of what is in the fog, not even of the water that shows through.",
];

/** @param {Moment<AntsScene>} moment */
function caption({ title, scene, seatView }) {
  const isBlind = seatView && scene.colonies[seatView.seat].ants.length === 0;
  return isBlind ? `${title} · it has no ants, and sees nothing` : title;
}

/**
 * @param {Pen} pen
 * @param {Terrain} terrain
 * @param {Moment<AntsScene>} moment
 */
function paintEverything(pen, terrain, moment) {
  const { scene, names } = moment;
  for (const [seat, [x, y]] of terrain.hills.entries()) {
    const at = terrain.flip(x, y);
    paintHill(pen, at, seat);
    pen.addHitArea(`hill ${seat}`, at, 1, () => [
      `The hill of ${names[seat]}`,
      `${scene.colonies[seat].store} food in store`,
    ]);
  }
  for (const [x, y, amount] of scene.piles) {
    const at = terrain.flip(x, y);
    if (!pen.isVisible(at, 1)) continue;
    paintPile(pen, at, amount);
    pen.addHitArea(`pile ${x} ${y}`, at, 0.6, () => [`A pile of ${amount} food`]);
  }
  paintDeaths(pen, terrain, moment);
  for (const seat of scene.colonies.keys()) paintColony(pen, terrain, moment, seat);
  paintComingDeaths(pen, terrain, moment);
}

/**
 * @param {AntsScene} scene
 * @param {number} seat
 */
function describeSeat(scene, seat) {
  const { ants, store, isOut } = scene.colonies[seat];
  const ladenAnts = ants.filter(([, , laden]) => laden);
  const text = `${counted(ants.length, "ant")} · ${ladenAnts.length} laden · ${store} in store`;
  return { text, isOut };
}

/**
 * @param {Terrain} terrain
 * @param {Point} place
 * @param {Moment<AntsScene>} moment
 */
function describePlace(terrain, place, { seatView }) {
  const [x, y] = place.map(Math.round);
  if (x < 0 || y < 0 || x >= terrain.width || y >= terrain.height) return [];
  const cell = terrain.flip(x, y);
  const kind = terrain.isLand(x, y) ? "Ground" : "Water";
  if (seatView) return [kind, terrain.describeFromHill(seatView.seat, cell)];
  return [kind, `at (${cell.join(", ")}) on the map`];
}

/**
 * @param {AntsStaticScene} staticScene
 * @returns {Painter<AntsScene>}
 */
export default function makePainter(staticScene) {
  const terrain = new Terrain(staticScene);
  return {
    bounds: { x: -1.5, y: -1.5, width: terrain.width + 2, height: terrain.height + 2 },
    cellSize: 1,
    maxDrawingAge: 0,
    locate: (point, seat) =>
      typeof point === "string" ? undefined : terrain.fromHill(seat, point),
    legend: LEGEND,
    pointHint: "a point is [x, y], counted from the hill",
    caption,
    describeSeat,
    describePlace: (place, moment) => describePlace(terrain, place, moment),
    formatMessage,

    paint(pen, moment) {
      terrain.paint(pen);
      if (moment.seatView) {
        paintSeatView(pen, terrain, moment.seatView);
        paintColony(pen, terrain, moment, moment.seatView.seat);
      } else {
        paintEverything(pen, terrain, moment);
      }
    },
  };
}
