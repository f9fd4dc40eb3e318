// The canvas: its camera, and the details of what is under the pointer.

import { find, freshCanvas, make } from "botyard/dom.js";
import { Pen } from "botyard/pen.js";

/**
 * @import { Moment, Painter } from "botyard/painter.js"
 * @import { Point, Spot } from "botyard/pen.js"
 */

const MOST_PIXELS_A_CELL = 260;
const CLICK_PIXELS = 5;

export class Board {
  #canvas = find("board", HTMLCanvasElement);
  #details = find("details");
  #zoom = 1;
  /** @type {Point} */
  #centre = [0, 0];
  #scale = 1;
  /** @type {Spot[]} */
  #spots = [];
  /** @type {Point | null} on the screen */
  #hover = null;
  /** @type {{key: string} | {ground: Point} | null} */
  #pinned = null;
  /** @type {Map<number, Point>} */
  #fingers = new Map();
  #dragged = 0;

  /**
   * @param {Painter<unknown>} painter
   * @param {() => void} onChange
   */
  constructor(painter, onChange) {
    this.painter = painter;
    this.onChange = onChange;
    this.fit();
    const canvas = this.#canvas;
    canvas.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        this.zoomBy(
          Math.exp(-Math.max(-120, Math.min(120, event.deltaY * (event.deltaMode ? 30 : 1))) / 400),
          [event.offsetX, event.offsetY],
        );
      },
      { passive: false },
    );
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#fingers.set(event.pointerId, [event.offsetX, event.offsetY]);
      this.#dragged = 0;
    });
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#release(event));
    canvas.addEventListener("pointercancel", (event) => this.#fingers.delete(event.pointerId));
    canvas.addEventListener("pointerleave", () => {
      this.#hover = null;
      onChange();
    });
    find("zoom-in").addEventListener("click", () => this.zoomBy(1.5));
    find("zoom-out").addEventListener("click", () => this.zoomBy(1 / 1.5));
    find("zoom-fit").addEventListener("click", () => this.fit());
  }

  fit() {
    const { x, y, width, height } = this.painter.bounds;
    [this.#zoom, this.#centre] = [1, [x + width / 2, y + height / 2]];
    this.onChange();
  }

  /**
   * @param {number} factor
   * @param {Point} [around] on the screen
   */
  zoomBy(factor, around = this.#toScreen(this.#centre)) {
    const most = Math.max(1, (MOST_PIXELS_A_CELL * this.#zoom) / (this.#scale * this.painter.cell));
    const [fixed, zoom] = [this.#toBoard(around), Math.min(most, Math.max(1, this.#zoom * factor))];
    this.#scale *= zoom / this.#zoom;
    this.#zoom = zoom;
    const [x, y] = this.#toScreen(fixed);
    this.pan(around[0] - x, around[1] - y);
    if (zoom === 1) this.fit();
  }

  /**
   * @param {number} right in pixels
   * @param {number} down
   */
  pan(right, down) {
    const { x, y, width, height } = this.painter.bounds;
    this.#centre = [
      Math.min(x + width, Math.max(x, this.#centre[0] - right / this.#scale)),
      Math.min(y + height, Math.max(y, this.#centre[1] - down / this.#scale)),
    ];
    this.onChange();
  }

  /** For those who use no pointer. */
  pinNext() {
    const pinned = this.#pinned && "key" in this.#pinned ? this.#pinned.key : null;
    const spot = this.#spots.at(this.#spots.findLastIndex((it) => it.key === pinned) - (pinned ? 1 : 0));
    this.#pinned = spot ? { key: spot.key } : null;
    this.onChange();
  }

  unpin() {
    this.#pinned = null;
    this.onChange();
  }

  /**
   * @param {Moment<unknown>} moment
   * @param {(pen: Pen) => void} overlay
   */
  paint(moment, overlay) {
    const { context, width, height } = freshCanvas(this.#canvas);
    const { bounds } = this.painter;
    this.#scale = Math.min(width / bounds.width, height / bounds.height) * this.#zoom;
    if (!this.#scale) return;
    const [x, y] = this.#toBoard([0, 0]);
    context.scale(this.#scale, this.#scale);
    context.translate(-x, -y);
    const pen = new Pen(context, 1 / this.#scale, {
      x,
      y,
      width: width / this.#scale,
      height: height / this.#scale,
    });
    this.painter.paint(pen, moment);
    overlay(pen);
    this.#spots = pen.spots;
    this.#showDetails(pen, moment);
  }

  /**
   * @param {Pen} pen
   * @param {Moment<unknown>} moment
   */
  #showDetails(pen, moment) {
    const pinned = this.#pinned;
    const ground = pinned
      ? "ground" in pinned
        ? pinned.ground
        : null
      : this.#hover && this.#toBoard(this.#hover);
    const spot =
      pinned && "key" in pinned
        ? this.#spots.find((it) => it.key === pinned.key)
        : ground && this.#spotAt(ground);
    const lines = spot?.lines() ?? (ground ? this.painter.ground(ground, moment) : []);
    /** @type {Point | null} */
    const at = spot ? [spot.x, spot.y] : ground;
    this.#details.hidden = !at || lines.length === 0;
    if (!at || this.#details.hidden) return;
    if (spot) pen.circle(at, spot.radius * 1.15, { stroke: pen.ink, width: 1.5 * pen.pixel });
    if (this.#details.textContent !== lines.join(""))
      this.#details.replaceChildren(...lines.map((it) => make("p", {}, it)));
    const [[x, y], gap] = [this.#toScreen(at), (spot?.radius ?? 0) * this.#scale + 12];
    const { offsetWidth: width, offsetHeight: height } = this.#details;
    const left = x + gap + width < this.#canvas.clientWidth ? x + gap : Math.max(4, x - gap - width);
    this.#details.style.translate = `${left}px ${Math.max(4, Math.min(y - height / 2, this.#canvas.clientHeight - height - 4))}px`;
  }

  /** What was painted last lies on top. */
  #spotAt = (/** @type {Point} */ [x, y]) =>
    this.#spots.findLast((it) => Math.hypot(it.x - x, it.y - y) <= it.radius);

  /** @type {(point: Point) => Point} */
  #toScreen([x, y]) {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    return [
      (x - this.#centre[0]) * this.#scale + width / 2,
      (y - this.#centre[1]) * this.#scale + height / 2,
    ];
  }

  /** @type {(point: Point) => Point} */
  #toBoard([x, y]) {
    const [left, top] = this.#toScreen([0, 0]);
    return [(x - left) / this.#scale, (y - top) / this.#scale];
  }

  /** @param {PointerEvent} event */
  #move({ pointerId, offsetX: x, offsetY: y, pointerType }) {
    const before = this.#fingers.get(pointerId);
    this.#hover = before || pointerType === "touch" ? null : [x, y];
    if (before) {
      this.#fingers.set(pointerId, [x, y]);
      this.#dragged += Math.hypot(x - before[0], y - before[1]);
      const other = [...this.#fingers].find(([id]) => id !== pointerId)?.[1];
      if (other)
        this.zoomBy(
          Math.hypot(x - other[0], y - other[1]) /
            Math.max(1, Math.hypot(before[0] - other[0], before[1] - other[1])),
          other,
        );
      else this.pan(x - before[0], y - before[1]);
    }
    this.onChange();
  }

  /** @param {PointerEvent} event */
  #release({ pointerId, offsetX, offsetY }) {
    if (!this.#fingers.delete(pointerId) || this.#dragged > CLICK_PIXELS) return;
    const ground = this.#toBoard([offsetX, offsetY]);
    const spot = this.#spotAt(ground);
    const isPinned = this.#pinned && (!spot || ("key" in this.#pinned && this.#pinned.key === spot.key));
    this.#pinned = isPinned ? null : spot ? { key: spot.key } : { ground };
    this.onChange();
  }
}
