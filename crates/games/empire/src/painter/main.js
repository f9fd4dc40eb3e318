// Paints empire. On the board an edge is about 1 long.

import { counted } from "botyard/numbers.js";
import { Armies } from "./armies.js";
import { describeCommand, paintCommand, upgradeName } from "./command.js";
import { Terrain } from "./terrain.js";

/**
 * @import { Painter } from "botyard/painter.js"
 * @import { EmpireScene, EmpireStaticScene } from "./scenes.js"
 */

/** An attacker reaches its target at this blend, and only then is the outcome shown. */
const BLEND_AT_CLASH = 0.43;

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
    describePlace: () => [],
    formatMessage: () => undefined,

    locate(point) {
      if (typeof point !== "string") return undefined;
      return terrain.points[terrain.nodeNames.indexOf(point)];
    },

    caption({ round, turn, command }, names) {
      if (command) {
        return `Round ${round} · ${names[command.seat]} ${describeCommand(staticScene, command)}`;
      }
      return `Round ${round} · ${names[turn]} to ${round === 0 ? "give its name" : "play"}`;
    },

    describeSeat(scene, seat) {
      const { money, income, units, upgrades, isOut } = scene.players[seat];
      const upgradeNames = upgrades.map((id) => upgradeName(staticScene, id));
      const parts = [`${money} money (+${income})`, counted(units.length, "unit"), ...upgradeNames];
      return { text: parts.join(" · "), isOut };
    },

    paint(pen, moment) {
      const { scene, next, blend } = moment;
      terrain.paint(pen, moment);
      armies.paint(pen, moment);
      const command = blend > 0 ? next.command : scene.command;
      const isDecided = blend === 0 || blend > BLEND_AT_CLASH;
      if (command) paintCommand(pen, terrain, command, isDecided);
    },
  };
}
