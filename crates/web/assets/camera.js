// Which part of the board is on the screen.

import { clamp } from "botyard/numbers.js";

/** @import { Point, Rectangle } from "botyard/geometry.js" */

const MAX_CELL_PIXELS = 260;

/** Pans and zooms, and converts between the board's units and the canvas's pixels. */
export class Camera {
  /** The pixels that one unit of the board takes. */
  scale = 1;
  /** At 1 the whole board just fits. */
  #zoom = 1;
  /** @type {Point} on the board */
  #centre = [0, 0];
  #canvas;
  #bounds;
  #cellSize;
  #onChange;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {{bounds: Rectangle, cellSize: number}} board
   * @param {() => void} onChange
   */
  constructor(canvas, { bounds, cellSize }, onChange) {
    this.#canvas = canvas;
    this.#bounds = bounds;
    this.#cellSize = cellSize;
    this.#onChange = onChange;
    this.fit();
  }

  get isZoomedIn() {
    return this.#zoom > 1;
  }

  /** Shows the whole board. */
  fit() {
    const { x, y, width, height } = this.#bounds;
    this.#zoom = 1;
    this.#centre = [x + width / 2, y + height / 2];
    this.#onChange();
  }

  /**
   * Adapts the scale to the canvas's size.
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    this.scale = Math.min(width / this.#bounds.width, height / this.#bounds.height) * this.#zoom;
  }

  /**
   * @param {number} factor
   * @param {Point} [around] the point of the screen that stays where it is
   */
  zoomBy(factor, around = this.toScreen(this.#centre)) {
    const maxZoom = (MAX_CELL_PIXELS * this.#zoom) / (this.scale * this.#cellSize);
    const zoom = clamp(this.#zoom * factor, 1, maxZoom);
    const fixed = this.toBoard(around);
    this.scale *= zoom / this.#zoom;
    this.#zoom = zoom;
    const [x, y] = this.toScreen(fixed);
    this.pan(around[0] - x, around[1] - y);
    if (zoom === 1) this.fit();
  }

  /**
   * Moves the board by so many pixels.
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    const { x, y, width, height } = this.#bounds;
    // A board that fits stays put. A larger one can be pulled a little past its edges.
    const inset = 1 / (2 * this.#zoom ** 2);
    this.#centre = [
      clamp(this.#centre[0] - right / this.scale, x + inset * width, x + (1 - inset) * width),
      clamp(this.#centre[1] - down / this.scale, y + inset * height, y + (1 - inset) * height),
    ];
    this.#onChange();
  }

  /**
   * @param {Point} point on the board
   * @returns {Point}
   */
  toScreen([x, y]) {
    return [
      (x - this.#centre[0]) * this.scale + this.#canvas.clientWidth / 2,
      (y - this.#centre[1]) * this.scale + this.#canvas.clientHeight / 2,
    ];
  }

  /**
   * @param {Point} point on the screen
   * @returns {Point}
   */
  toBoard([x, y]) {
    const [left, top] = this.toScreen([0, 0]);
    return [(x - left) / this.scale, (y - top) / this.scale];
  }
}
