// What a game's painter draws with, in the board's own units.

import { isDark } from "botyard/dom.js";
import { colourOf, paintEmblem } from "botyard/players.js";

/**
 * @typedef {[x: number, y: number]} Point
 * @typedef {{key: string, x: number, y: number, radius: number, lines: () => string[]}} Spot
 */

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} share
 * @returns {Point}
 */
export const between = ([x, y], [toX, toY], share) => [x + (toX - x) * share, y + (toY - y) * share];

/** The same number from 0 to 1 for the same place, to scatter things by. */
export const noise = (/** @type {number} */ x, /** @type {number} */ y) => {
  const wave = Math.sin(x * 127.1 + y * 311.7) * 43758.5453;
  return wave - Math.floor(wave);
};

export class Pen {
  /** @type {Spot[]} */
  spots = [];
  colourOf = colourOf;

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} pixel the size of a pixel on the screen
   * @param {{x: number, y: number, width: number, height: number}} visible
   */
  constructor(context, pixel, visible) {
    this.context = context;
    this.pixel = pixel;
    this.visible = visible;
    this.ink = this.pick("#20242b", "#f2f4f8");
    this.paper = this.pick("#fffefb", "#14171d");
  }

  /**
   * @param {string} light
   * @param {string} dark
   */
  pick = (light, dark) => (isDark() ? dark : light);

  /**
   * @param {Point} point
   * @param {number} margin
   */
  sees([x, y], margin) {
    const box = this.visible;
    return (
      x > box.x - margin &&
      y > box.y - margin &&
      x < box.x + box.width + margin &&
      y < box.y + box.height + margin
    );
  }

  /**
   * @param {number} opacity
   * @param {() => void} paint
   */
  faded(opacity, paint) {
    this.context.save();
    this.context.globalAlpha *= Math.min(1, Math.max(0, opacity));
    paint();
    this.context.restore();
  }

  /**
   * @param {Path2D} path
   * @param {{fill?: string, stroke?: string, width?: number, dash?: number[]}} style
   */
  shape(path, { fill, stroke, width = this.pixel, dash = [] }) {
    const { context } = this;
    if (fill) {
      context.fillStyle = fill;
      context.fill(path);
    }
    if (stroke) {
      [context.strokeStyle, context.lineWidth] = [stroke, width];
      context.setLineDash(dash);
      context.stroke(path);
      context.setLineDash([]);
    }
  }

  /**
   * @param {Point} centre
   * @param {number} radius
   * @param {Parameters<Pen["shape"]>[1]} style
   */
  circle([x, y], radius, style) {
    const path = new Path2D();
    path.arc(x, y, radius, 0, 2 * Math.PI);
    this.shape(path, style);
  }

  /**
   * @param {Point} centre
   * @param {[width: number, height: number, corner: number]} size
   * @param {Parameters<Pen["shape"]>[1]} style
   */
  box([x, y], [width, height, corner], style) {
    const path = new Path2D();
    path.roundRect(x - width / 2, y - height / 2, width, height, corner);
    this.shape(path, style);
  }

  /**
   * @param {Point[]} points
   * @param {Parameters<Pen["shape"]>[1]} style
   */
  line(points, style) {
    const path = new Path2D();
    for (const [x, y] of points) path.lineTo(x, y);
    this.shape(path, style);
  }

  /**
   * @param {Point} centre
   * @param {number} reach
   * @param {string} stroke
   */
  cross([x, y], reach, stroke) {
    const path = new Path2D(
      `M${x - reach} ${y - reach}L${x + reach} ${y + reach}M${x - reach} ${y + reach}L${x + reach} ${y - reach}`,
    );
    this.shape(path, { stroke, width: reach / 2 });
  }

  /**
   * @param {number} seat
   * @param {Point} centre
   * @param {number} radius
   * @param {{fill?: string, rim?: string}} [style]
   */
  emblem(seat, [x, y], radius, style) {
    paintEmblem(this.context, seat, { x, y, radius, ...style });
  }

  /**
   * Text that would be too small to read is left out.
   * @param {string} text
   * @param {Point} centre
   * @param {number} size
   * @param {{fill?: string, halo?: string | null, weight?: number}} [style]
   */
  text(text, [x, y], size, { fill = this.ink, halo = this.paper, weight = 650 } = {}) {
    const { context } = this;
    if (size / this.pixel < 6) return;
    context.save();
    context.translate(x, y);
    // Browsers round font sizes, so it is set in pixels.
    context.scale(this.pixel, this.pixel);
    context.font = `${weight} ${Math.round(size / this.pixel)}px system-ui, sans-serif`;
    [context.textAlign, context.textBaseline] = ["center", "middle"];
    if (halo) {
      [context.strokeStyle, context.lineWidth] = [halo, size / this.pixel / 3.5];
      context.strokeText(text, 0, 0);
    }
    context.fillStyle = fill;
    context.fillText(text, 0, 0);
    context.restore();
  }

  /**
   * Something that has details. The key follows it from frame to frame.
   * @param {string} key
   * @param {Point} centre
   * @param {number} radius
   * @param {() => string[]} lines
   */
  spot(key, [x, y], radius, lines) {
    this.spots.push({ key, x, y, radius, lines });
  }
}
