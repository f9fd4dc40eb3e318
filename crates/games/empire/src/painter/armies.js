// The units. Those of one player on one node are an army, and are painted as one label.

import { interpolate } from "botyard/geometry.js";
import { counted } from "botyard/numbers.js";

/**
 * @import { Point } from "botyard/geometry.js"
 * @import { Moment } from "botyard/painter.js"
 * @import { Pen } from "botyard/pen.js"
 * @import { EmpireScene, SceneUnit, UnitType } from "./scenes.js"
 * @import { Terrain } from "./terrain.js"
 */

const MAX_LISTED_UNITS = 12;

/**
 * How much of the way to its goal a moving unit has gone. An attacker lunges and falls back.
 * @param {number} blend
 * @param {boolean} isAttack
 */
function shareOfWay(blend, isAttack) {
  if (isAttack) return 0.72 * Math.sin(Math.min(1, blend * 1.15) * Math.PI);
  return blend * blend * (3 - 2 * blend);
}

/** @param {UnitType} type */
export const initialOf = ({ name }) => [...name][0] ?? "?";

/** Paints the armies of a match. */
export class Armies {
  #terrain;
  #unitTypes;

  /**
   * @param {Terrain} terrain
   * @param {UnitType[]} unitTypes
   */
  constructor(terrain, unitTypes) {
    this.#terrain = terrain;
    this.#unitTypes = unitTypes;
  }

  /**
   * @param {Pen} pen
   * @param {Moment<EmpireScene>} moment
   */
  paint(pen, { scene, next, blend, names }) {
    const command = blend > 0 ? next.command : null;
    const move = command?.action.kind === "move" ? command.action : null;
    for (const [seat, { units }] of scene.players.entries()) {
      const movingSerial = command?.seat === seat ? move?.serial : undefined;
      const moving = units.find(([serial]) => serial === movingSerial);
      const staying = units.filter((unit) => unit !== moving);
      for (const [node, army] of Map.groupBy(staying, ([, , node]) => node)) {
        const at = this.#labelPoint(node);
        if (pen.isVisible(this.#terrain.points[node], 1)) this.#paintLabel(pen, seat, army, at);
        pen.addHitArea(`army ${node}`, at, 0.22, () => this.#describe(names, seat, node, army));
      }
      if (moving && command && move) {
        const share = shareOfWay(blend, command.fight !== null);
        const at = interpolate(this.#labelPoint(move.from), this.#labelPoint(move.to), share);
        this.#paintLabel(pen, seat, [moving], at);
      }
    }
  }

  /**
   * @param {number} node
   * @returns {Point}
   */
  #labelPoint(node) {
    const [x, y] = this.#terrain.points[node];
    return [x, y + 0.3];
  }

  /** @param {SceneUnit[]} army */
  #countByType(army) {
    const counts = this.#unitTypes.map((type) => {
      const units = army.filter(([, typeId]) => typeId === type.unitid);
      return { type, count: units.length };
    });
    return counts.filter(({ count }) => count > 0);
  }

  /**
   * Close up, a label has the count and the initial of each type. From afar it has only the total.
   * @param {Pen} pen
   * @param {SceneUnit[]} army
   */
  #labelText(pen, army) {
    if (pen.pixel >= 0.016) return `${army.length}`;
    const parts = this.#countByType(army).map(({ type, count }) => `${count}${initialOf(type)}`);
    return parts.join(" ");
  }

  /**
   * @param {Pen} pen
   * @param {number} seat
   * @param {SceneUnit[]} army
   * @param {Point} centre
   */
  #paintLabel(pen, seat, army, [x, y]) {
    const text = this.#labelText(pen, army);
    const size = Math.max(0.165, Math.min(0.26, 9 * pen.pixel));
    const width = size * (1.5 + 0.56 * text.length);
    const style = { fill: pen.background, stroke: pen.colourOf(seat), width: 0.028 };
    pen.box([x, y], [width, size * 1.45, size * 0.72], style);
    pen.emblem(seat, [x - width / 2 + size * 0.7, y], size * 0.3);
    pen.text(text, [x + size * 0.36, y + size * 0.04], size, { halo: null, weight: 700 });
  }

  /**
   * @param {string[]} names
   * @param {number} seat
   * @param {number} node
   * @param {SceneUnit[]} army
   */
  #describe(names, seat, node, army) {
    const nodeName = this.#terrain.nodeNames[node];
    const lines = [`${names[seat]}: ${counted(army.length, "unit")} on ${nodeName}`];
    for (const { type, count } of this.#countByType(army)) {
      const strength = `attack ${type.attack_power}, defence ${type.defense_level}`;
      lines.push(`${count} × ${type.name} (${strength}, speed ${type.speed})`);
    }
    const listed = army.slice(0, MAX_LISTED_UNITS);
    const ids = listed.map(([serial, typeId]) => `${seat + 1}_${typeId}_${serial}`);
    lines.push(ids.join(", "));
    return lines;
  }
}
