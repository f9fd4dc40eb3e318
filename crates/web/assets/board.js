// The canvas on which the game is painted, and what the pointer does there.

import { Camera } from "botyard/camera.js";
import { find, resetCanvas } from "botyard/dom.js";
import { distance } from "botyard/geometry.js";
import { clamp } from "botyard/numbers.js";
import { Pen } from "botyard/pen.js";
import { Tooltip } from "botyard/tooltip.js";

/**
 * @import { Point } from "botyard/geometry.js"
 * @import { Moment, Painter } from "botyard/painter.js"
 */

/** The factor by which a button or a key zooms. */
export const ZOOM_STEP = 1.5;
/** A pointer that moves farther than this while it is down drags, and does not click. */
const CLICK_PIXELS = 5;

/** @type {(event: MouseEvent) => Point} */
const pointOf = (event) => [event.offsetX, event.offsetY];

/** The board, with its camera and its tooltip. */
export class Board {
  #canvas = find("board", HTMLCanvasElement);
  /** @type {Map<number, Point>} where each pointer that is down was last, by its id */
  #pressed = new Map();
  #draggedPixels = 0;
  #painter;
  #onChange;

  /**
   * @param {Painter<unknown>} painter
   * @param {() => void} onChange
   */
  constructor(painter, onChange) {
    const canvas = this.#canvas;
    this.#painter = painter;
    this.#onChange = onChange;
    this.camera = new Camera(canvas, painter, onChange);
    this.tooltip = new Tooltip(canvas, this.camera, onChange);
    canvas.addEventListener("wheel", (event) => this.#turnWheel(event), { passive: false });
    canvas.addEventListener("pointerdown", (event) => this.#press(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#release(event));
    canvas.addEventListener("pointercancel", (event) => this.#pressed.delete(event.pointerId));
    canvas.addEventListener("pointerleave", () => this.#leave());
    find("zoom-in").addEventListener("click", () => this.camera.zoomBy(ZOOM_STEP));
    find("zoom-out").addEventListener("click", () => this.camera.zoomBy(1 / ZOOM_STEP));
    find("zoom-fit").addEventListener("click", () => this.camera.fit());
  }

  /**
   * @param {Moment<unknown>} moment
   * @param {(pen: Pen) => void} paintOverlay
   */
  paint(moment, paintOverlay) {
    const { context, width, height } = resetCanvas(this.#canvas);
    this.camera.resize(width, height);
    const { scale, isZoomedIn } = this.camera;
    this.#canvas.classList.toggle("is-zoomed-in", isZoomedIn);
    if (!scale) return;
    const [x, y] = this.camera.toBoard([0, 0]);
    context.scale(scale, scale);
    context.translate(-x, -y);
    const visible = { x, y, width: width / scale, height: height / scale };
    const pen = new Pen(context, 1 / scale, visible);
    this.#painter.paint(pen, moment);
    paintOverlay(pen);
    this.tooltip.show(pen, (place) => this.#painter.describePlace(place, moment));
  }

  /** @param {WheelEvent} event */
  #turnWheel(event) {
    event.preventDefault();
    const isInPixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL;
    const pixels = isInPixels ? event.deltaY : event.deltaY * 30;
    this.camera.zoomBy(Math.exp(-clamp(pixels, -120, 120) / 400), pointOf(event));
  }

  /** @param {PointerEvent} event */
  #press(event) {
    this.#canvas.setPointerCapture(event.pointerId);
    this.#pressed.set(event.pointerId, pointOf(event));
    this.#draggedPixels = 0;
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const from = this.#pressed.get(event.pointerId);
    const to = pointOf(event);
    const isHovering = !from && event.pointerType !== "touch";
    this.tooltip.hover = isHovering ? to : null;
    if (from) this.#drag(event.pointerId, from, to);
    this.#onChange();
  }

  /**
   * One pointer pans, and two zoom.
   * @param {number} pointerId
   * @param {Point} from
   * @param {Point} to
   */
  #drag(pointerId, from, to) {
    this.#pressed.set(pointerId, to);
    this.#draggedPixels += distance(from, to);
    const other = [...this.#pressed].find(([id]) => id !== pointerId);
    if (other) {
      const [, anchor] = other;
      this.camera.zoomBy(distance(to, anchor) / Math.max(1, distance(from, anchor)), anchor);
    } else {
      this.camera.pan(to[0] - from[0], to[1] - from[1]);
    }
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const wasPressed = this.#pressed.delete(event.pointerId);
    if (wasPressed && this.#draggedPixels <= CLICK_PIXELS) {
      this.tooltip.click(this.camera.toBoard(pointOf(event)));
    }
  }

  #leave() {
    this.tooltip.hover = null;
    this.#onChange();
  }
}
