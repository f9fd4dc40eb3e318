// Paints ao-effect. A cell is 1 wide, and has the coordinates that the bots use.

import { fadingScenes, paintDamage, paintTrailsAndBlasts } from "./effects.js";
import { Field } from "./field.js";
import { describeFighter, paintFighters } from "./fighters.js";
import { formatMessage, paintSeatView } from "./request.js";

export { unpackRequest } from "./wire.js";

/**
 * @import { Painter } from "botyard/painter.js"
 * @import { AoEffectScene, AoEffectStaticScene } from "./scenes.js"
 */

const LEGEND = [
  "Each fighter has a green bar for its health, and a yellow one for its energy.",
  "An attack spends energy and hurts all others in the square around the attacker.",
  "Fighters on one cell are drawn side by side. A cross is one that is out.",
  "In a bot's messages, ‹name› stands for that player's id.",
];

/**
 * @param {AoEffectStaticScene} staticScene
 * @returns {Painter<AoEffectScene>}
 */
export default function makePainter({ size }) {
  const field = new Field(size);
  const bounds = { x: -1.5, y: -1.2, width: size + 4, height: size + 3.6 };
  return {
    bounds,
    cellSize: 1,
    maxDrawingAge: 1,
    locate: (point) => (typeof point === "string" ? undefined : point),
    legend: LEGEND,
    caption: ({ title, scene, framesLeft }) =>
      framesLeft ? scene.clock : `${title} · ${scene.clock}`,
    formatMessage,

    describeSeat(scene, seat) {
      const fighter = scene.fighters[seat];
      return { text: describeFighter(fighter), isOut: fighter.isOut };
    },

    describePlace(place) {
      return field.contains(place) ? [`(${place.map(Math.round).join(", ")})`] : [];
    },

    paint(pen, moment) {
      const scenes = fadingScenes(moment);
      field.paint(pen);
      paintTrailsAndBlasts(pen, scenes, moment.names);
      if (moment.seatView) paintSeatView(pen, moment.scene, moment.seatView);
      paintFighters(pen, moment, bounds);
      paintDamage(pen, scenes);
    },
  };
}
