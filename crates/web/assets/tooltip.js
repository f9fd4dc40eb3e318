// The box with the details of what is under the pointer, or of what was clicked.

import { find, make } from "botyard/dom.js";
import { distance } from "botyard/geometry.js";
import { clamp } from "botyard/numbers.js";

/**
 * @import { Camera } from "botyard/camera.js"
 * @import { Point } from "botyard/geometry.js"
 * @import { HitArea, Pen } from "botyard/pen.js"
 */

/** The pixels between the box and what it describes. */
const GAP = 12;
/** The pixels between the box and the edge of the board. */
const MARGIN = 4;

/** It follows the pointer, unless it is pinned to a hit area or to a place. */
export class Tooltip {
  /** @type {Point | null} where the pointer is on the screen */
  hover = null;
  #box = find("details");
  /** @type {HitArea[]} those of the latest painting */
  #areas = [];
  /** @type {string | null} */
  #pinnedKey = null;
  /** @type {Point | null} on the board */
  #pinnedPlace = null;
  #canvas;
  #camera;
  #onChange;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   * @param {() => void} onChange
   */
  constructor(canvas, camera, onChange) {
    this.#canvas = canvas;
    this.#camera = camera;
    this.#onChange = onChange;
  }

  /**
   * Pins what was clicked. A click on what is pinned, or on an empty place, unpins.
   * @param {Point} place on the board
   */
  click(place) {
    const area = this.#areaAt(place);
    const isPinned = this.#pinnedKey !== null || this.#pinnedPlace !== null;
    if (area && area.key !== this.#pinnedKey) this.#pin(area.key, null);
    else if (isPinned) this.unpin();
    else this.#pin(null, place);
  }

  /** Pins each hit area in turn, from the top down, for those who use no pointer. */
  pinNext() {
    const pinnedIndex = this.#areas.findLastIndex((area) => area.key === this.#pinnedKey);
    const next = this.#areas.at(this.#pinnedKey === null ? -1 : pinnedIndex - 1);
    this.#pin(next?.key ?? null, null);
  }

  unpin() {
    this.#pin(null, null);
  }

  /**
   * @param {Pen} pen the pen that has just painted the board
   * @param {(place: Point) => string[]} describePlace
   */
  show(pen, describePlace) {
    this.#areas = pen.hitAreas;
    const { area, place } = this.#target();
    const lines = area?.describe() ?? (place ? describePlace(place) : []);
    this.#box.hidden = lines.length === 0;
    if (!place || this.#box.hidden) return;
    if (area) {
      pen.circle(place, area.radius * 1.15, { stroke: pen.foreground, width: 1.5 * pen.pixel });
    }
    if (this.#box.textContent !== lines.join("")) {
      this.#box.replaceChildren(...lines.map((line) => make("p", {}, line)));
    }
    this.#moveBeside(place, area?.radius ?? 0);
  }

  /**
   * What to describe, and where that is on the board.
   * @returns {{area?: HitArea, place?: Point}}
   */
  #target() {
    if (this.#pinnedKey !== null) {
      const pinned = this.#areas.find((area) => area.key === this.#pinnedKey);
      return { area: pinned, place: pinned?.centre };
    }
    const place = this.#pinnedPlace ?? (this.hover && this.#camera.toBoard(this.hover));
    if (!place) return {};
    const area = this.#areaAt(place);
    return { area, place: area?.centre ?? place };
  }

  /**
   * @param {string | null} key
   * @param {Point | null} place
   */
  #pin(key, place) {
    this.#pinnedKey = key;
    this.#pinnedPlace = place;
    this.#onChange();
  }

  /**
   * The topmost hit area at a place, which is the one that was painted last.
   * @param {Point} place
   */
  #areaAt(place) {
    return this.#areas.findLast((area) => distance(area.centre, place) <= area.radius);
  }

  /**
   * @param {Point} place
   * @param {number} radius
   */
  #moveBeside(place, radius) {
    const [x, y] = this.#camera.toScreen(place);
    const gap = radius * this.#camera.scale + GAP;
    const { offsetWidth: width, offsetHeight: height } = this.#box;
    const fitsOnRight = x + gap + width < this.#canvas.clientWidth;
    const left = fitsOnRight ? x + gap : Math.max(MARGIN, x - gap - width);
    const top = clamp(y - height / 2, MARGIN, this.#canvas.clientHeight - height - MARGIN);
    this.#box.style.translate = `${left}px ${top}px`;
  }
}
