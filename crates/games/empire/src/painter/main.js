// Paints empire. On the board an edge is about 1 long.

import { counted } from "botyard/numbers.js";
import { shortName } from "botyard/players.js";
import { Armies, initialOf } from "./armies.js";
import { describeCommand, paintCommand, upgradeName } from "./command.js";
import { Terrain } from "./terrain.js";

export { unpackRequest } from "./wire.js";

/**
 * @import { Moment, Painter } from "botyard/painter.js"
 * @import { EmpireScene, EmpireStaticScene } from "./scenes.js"
 */

/** An attacker reaches its target at this blend, and only then is the outcome shown. */
const BLEND_AT_CLASH = 0.43;

/** @param {number} blend */
const isDecided = (blend) => blend === 0 || blend > BLEND_AT_CLASH;

/**
 * What comes of the reply of the player whose turn it is.
 * @param {EmpireStaticScene} staticScene
 * @param {Moment<EmpireScene>} moment
 */
function describeNext(staticScene, { scene, next, hasNext, blend, names, framesLeft }) {
  const name = shortName(names[scene.turn]);
  const { command } = next;
  if (!hasNext) return `${name} to play`;
  if (command) return `${name} ${describeCommand(staticScene, command, isDecided(blend))}`;
  if (next.players[scene.turn].isOut) return `${name} is removed`;
  if (scene.round === 0) return `${name} gives its name`;
  const doesTurnGoOn = next.turn === scene.turn && next.round === scene.round && framesLeft > 1;
  return doesTurnGoOn ? `${name}'s command is refused` : `${name}'s turn ends`;
}

/** @param {EmpireStaticScene} staticScene */
function legendOf({ unitTypes }) {
  const initials = unitTypes.map((type) => `${initialOf(type)} ${type.name}`);
  const example = unitTypes.slice(0, 2).map((type, index) => `${index + 1}${initialOf(type)}`);
  return [
    "A castle is a town, and the tinted land is its owner's territory.",
    `A label such as ${example.join(" ")} counts an army's units: ${initials.join(", ")}.`,
    "An arrow or a ring shows the command that is being given, with an attack's chance.",
  ];
}

/**
 * @param {EmpireStaticScene} staticScene
 * @returns {Painter<EmpireScene>}
 */
export default function makePainter(staticScene) {
  const terrain = new Terrain(staticScene);
  const armies = new Armies(terrain, staticScene.unitTypes);
  return {
    bounds: terrain.bounds,
    cellSize: 1,
    maxDrawingAge: 0,
    legend: legendOf(staticScene),
    pointHint: `a point is the name of a node, such as ${JSON.stringify(terrain.nodeNames[0])}`,
    describePlace: () => [],
    formatMessage: () => undefined,

    locate(point) {
      if (typeof point !== "string") return undefined;
      return terrain.points[terrain.nodeNames.indexOf(point)];
    },

    caption(moment) {
      const { title, framesLeft } = moment;
      return framesLeft === 0 ? title : `${title} · ${describeNext(staticScene, moment)}`;
    },

    describeSeat(scene, seat) {
      const { money, income, units, upgrades, isOut } = scene.players[seat];
      const upgradeNames = upgrades.map((id) => upgradeName(staticScene, id));
      const parts = [`${money} money (+${income})`, counted(units.length, "unit"), ...upgradeNames];
      return { text: isOut ? "out" : parts.join(" · "), isOut };
    },

    paint(pen, moment) {
      const { next, hasNext, blend } = moment;
      terrain.paint(pen, moment);
      armies.paint(pen, moment);
      if (hasNext && next.command) paintCommand(pen, terrain, next.command, isDecided(blend));
    },
  };
}
