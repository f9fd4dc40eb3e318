// The bar that shows the position in the match, and where things happen.

import { find, resetCanvas } from "botyard/dom.js";
import { colourOf } from "botyard/players.js";
import { themeColour } from "botyard/theme.js";

/**
 * @import { MarkKind, TimelineMark } from "botyard/messages.js"
 * @import { Playback } from "botyard/playback.js"
 */

/** Half the width of the slider's thumb. The thumb stops this far short of each end. */
const INSET = 8;
/** Marks that are fewer pixels apart than this cannot be told apart. */
const MARK_PIXELS = 4;
const MAX_TOOLTIP_LINES = 6;
/**
 * How each kind of mark looks. Later kinds are painted over earlier ones.
 * @type {Record<MarkKind, {path: Path2D, isFilled?: boolean}>}
 */
const MARK_SHAPES = {
  fight: { path: new Path2D("M0 6v3") },
  capture: { path: new Path2D("M0-4l3.2 6.5h-6.4z"), isFilled: true },
  timeout: { path: new Path2D("M-3 1a3 3 0 1 0 6 0a3 3 0 1 0-6 0") },
  error: { path: new Path2D("M0-3l4 4-4 4-4-4z"), isFilled: true },
  elimination: { path: new Path2D("M-4.5-4l9 9M-4.5 5l9-9") },
};

/** An invisible slider, over a canvas on which its track, its thumb and the marks are painted. */
export class ScrubBar {
  #slider = find("scrub", HTMLInputElement);
  #canvas = find("marks", HTMLCanvasElement);
  #width = 0;
  /** @type {TimelineMark[]} at most one of each kind for every few pixels */
  #shownMarks = [];
  /** The width and the length of the match for which the shown marks were chosen. */
  #shownMarksKey = "";
  #playback;

  /**
   * @param {Playback} playback
   * @param {(frame: number) => void} seek
   */
  constructor(playback, seek) {
    this.#playback = playback;
    const slider = this.#slider;
    slider.addEventListener("input", () => seek(playback.frameAt(slider.valueAsNumber)));
    slider.addEventListener("pointermove", (event) => {
      slider.title = this.#describeMarksNear(event.offsetX);
    });
  }

  /**
   * @param {number} frame
   * @param {string} position the same in words, for a screen reader
   */
  show(frame, position) {
    this.#slider.max = `${this.#playback.duration}`;
    this.#slider.value = `${this.#playback.timeOf(frame)}`;
    this.#slider.setAttribute("aria-valuetext", position);
    const { context, width, height } = resetCanvas(this.#canvas);
    const y = height * 0.68;
    this.#width = width;
    this.#chooseMarks();
    this.#paintTrack(context, this.#xOf(frame), y);
    for (const mark of this.#shownMarks) this.#paintMark(context, mark, y - 17);
  }

  /** @param {number} frame */
  #xOf(frame) {
    return INSET + (this.#width - 2 * INSET) * this.#playback.progressOf(frame);
  }

  #chooseMarks() {
    const key = `${this.#width} ${this.#playback.lastFrame}`;
    if (key === this.#shownMarksKey) return;
    this.#shownMarksKey = key;
    /** @type {Map<string, TimelineMark>} */
    const distinct = new Map();
    for (const mark of this.#playback.marks) {
      const [frame, kind] = mark;
      distinct.set(`${Math.round(this.#xOf(frame) / MARK_PIXELS)} ${kind}`, mark);
    }
    const kinds = Object.keys(MARK_SHAPES);
    const layerOf = (/** @type {TimelineMark} */ [, kind]) => kinds.indexOf(kind);
    this.#shownMarks = [...distinct.values()].sort((a, b) => layerOf(a) - layerOf(b));
  }

  /** @param {number} x */
  #describeMarksNear(x) {
    const playback = this.#playback;
    const near = this.#shownMarks.filter(([frame]) => Math.abs(this.#xOf(frame) - x) < MARK_PIXELS);
    const lines = near.slice(-MAX_TOOLTIP_LINES).map(([frame, kind, seat]) => {
      const step = `${playback.header.stepName} ${playback.stepOf(frame)}`;
      return `${step}: ${kind}, ${playback.names[seat]}`;
    });
    return lines.join("\n");
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} thumbX
   * @param {number} y
   */
  #paintTrack(context, thumbX, y) {
    context.lineWidth = 5;
    context.strokeStyle = themeColour("line");
    context.stroke(new Path2D(`M${INSET} ${y}H${this.#width - INSET}`));
    const ink = themeColour("ink");
    context.strokeStyle = ink;
    context.stroke(new Path2D(`M${INSET} ${y}H${thumbX}`));
    context.fillStyle = ink;
    context.fill(new Path2D(`M${thumbX - 7} ${y}a7 7 0 1 0 14 0a7 7 0 1 0-14 0`));
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {TimelineMark} mark
   * @param {number} y
   */
  #paintMark(context, [frame, kind, seat], y) {
    const { path, isFilled } = MARK_SHAPES[kind];
    context.save();
    context.translate(this.#xOf(frame), y);
    if (isFilled) {
      context.fillStyle = colourOf(seat);
      context.fill(path);
    } else {
      context.strokeStyle = colourOf(seat);
      context.lineWidth = kind === "elimination" ? 2.6 : 1.4;
      context.stroke(path);
    }
    context.restore();
  }
}
