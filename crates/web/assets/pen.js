// What a game's painter draws with, in the board's own units.

import { clamp } from "botyard/numbers.js";
import { colourOf, paintEmblem } from "botyard/players.js";
import { isDark } from "botyard/theme.js";

/**
 * @import { Point, Rectangle } from "botyard/geometry.js"
 * @typedef {{fill?: string, stroke?: string, width?: number, dash?: number[]}} ShapeStyle
 */

/**
 * @typedef {object} HitArea A round part of the board that has details to show in the tooltip.
 * @property {string} key identifies it from frame to frame
 * @property {Point} centre
 * @property {number} radius
 * @property {() => string[]} describe gives the tooltip's lines
 */

/** Text that is fewer pixels high than this is left out. */
const MIN_TEXT_PIXELS = 6;
const BOLD = 650;

/** @type {(weight: number, pixels: number) => string} */
const fontOf = (weight, pixels) => `${weight} ${Math.round(pixels)}px system-ui, sans-serif`;

/** Paints the board once, and collects the hit areas of what it has painted. */
export class Pen {
  /** @type {HitArea[]} */
  hitAreas = [];
  colourOf = colourOf;

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} pixel the size of a pixel of the screen
   * @param {Rectangle} visible the part of the board that is on the screen
   */
  constructor(context, pixel, visible) {
    this.context = context;
    this.pixel = pixel;
    this.visible = visible;
    this.foreground = this.themed("#20242b", "#f2f4f8");
    this.background = this.themed("#fffefb", "#14171d");
  }

  /**
   * The colour for the current theme.
   * @param {string} light
   * @param {string} dark
   */
  themed(light, dark) {
    return isDark() ? dark : light;
  }

  /**
   * Whether a point is on the screen, or within a margin of it.
   * @param {Point} point
   * @param {number} margin
   */
  isVisible([x, y], margin) {
    const { x: left, y: top, width, height } = this.visible;
    const fitsAcross = x > left - margin && x < left + width + margin;
    const fitsDown = y > top - margin && y < top + height + margin;
    return fitsAcross && fitsDown;
  }

  /**
   * @param {number} opacity from 0 to 1
   * @param {() => void} paint
   */
  withOpacity(opacity, paint) {
    this.context.save();
    this.context.globalAlpha *= clamp(opacity, 0, 1);
    paint();
    this.context.restore();
  }

  /**
   * Fills all that is on the screen.
   * @param {string} fill
   */
  fillScreen(fill) {
    const { x, y, width, height } = this.visible;
    this.box([x + width / 2, y + height / 2], [width, height, 0], { fill });
  }

  /**
   * @param {Path2D} path
   * @param {ShapeStyle} style
   */
  shape(path, { fill, stroke, width = this.pixel, dash = [] }) {
    const { context } = this;
    if (fill) {
      context.fillStyle = fill;
      context.fill(path);
    }
    if (stroke) {
      context.strokeStyle = stroke;
      context.lineWidth = width;
      context.setLineDash(dash);
      context.stroke(path);
      context.setLineDash([]);
    }
  }

  /**
   * @param {Point} centre
   * @param {number} radius
   * @param {ShapeStyle} style
   */
  circle([x, y], radius, style) {
    const path = new Path2D();
    path.arc(x, y, radius, 0, 2 * Math.PI);
    this.shape(path, style);
  }

  /**
   * @param {Point} centre
   * @param {[width: number, height: number, cornerRadius: number]} size
   * @param {ShapeStyle} style
   */
  box([x, y], [width, height, cornerRadius], style) {
    const path = new Path2D();
    path.roundRect(x - width / 2, y - height / 2, width, height, cornerRadius);
    this.shape(path, style);
  }

  /**
   * @param {Point[]} points
   * @param {ShapeStyle} style
   */
  line(points, style) {
    const path = new Path2D();
    for (const [x, y] of points) path.lineTo(x, y);
    this.shape(path, style);
  }

  /**
   * @param {Point} centre
   * @param {number} halfWidth
   * @param {string} stroke
   */
  cross([x, y], halfWidth, stroke) {
    const falling = `M${x - halfWidth} ${y - halfWidth}L${x + halfWidth} ${y + halfWidth}`;
    const rising = `M${x - halfWidth} ${y + halfWidth}L${x + halfWidth} ${y - halfWidth}`;
    this.shape(new Path2D(falling + rising), { stroke, width: halfWidth / 2 });
  }

  /**
   * Paints a seat's own shape, in its own colour unless told otherwise.
   * @param {number} seat
   * @param {Point} centre
   * @param {number} radius
   * @param {{fill?: string, outline?: string}} [style]
   */
  emblem(seat, [x, y], radius, style) {
    paintEmblem(this.context, seat, { x, y, radius, ...style });
  }

  /**
   * Paints a line of text, unless it would be too small to read.
   * @param {string} text
   * @param {Point} centre
   * @param {number} size
   * @param {{fill?: string, halo?: string | null, weight?: number}} [style]
   */
  text(text, [x, y], size, { fill = this.foreground, halo = this.background, weight = BOLD } = {}) {
    const { context } = this;
    const sizeInPixels = size / this.pixel;
    if (sizeInPixels < MIN_TEXT_PIXELS) return;
    context.save();
    context.translate(x, y);
    // Browsers round font sizes, so the text is set in pixels.
    context.scale(this.pixel, this.pixel);
    context.font = fontOf(weight, sizeInPixels);
    context.textAlign = "center";
    context.textBaseline = "middle";
    if (halo) {
      context.strokeStyle = halo;
      context.lineWidth = sizeInPixels / 3.5;
      context.strokeText(text, 0, 0);
    }
    context.fillStyle = fill;
    context.fillText(text, 0, 0);
    context.restore();
  }

  /**
   * How wide a line of text of the usual weight is.
   * @param {string} text
   * @param {number} size
   */
  textWidth(text, size) {
    if (size / this.pixel < MIN_TEXT_PIXELS) return 0;
    this.context.font = fontOf(BOLD, size / this.pixel);
    return this.context.measureText(text).width * this.pixel;
  }

  /**
   * Gives something on the board a tooltip.
   * @param {string} key identifies it from frame to frame
   * @param {Point} centre
   * @param {number} radius
   * @param {() => string[]} describe gives the tooltip's lines
   */
  addHitArea(key, centre, radius, describe) {
    this.hitAreas.push({ key, centre, radius, describe });
  }
}
