// The bar that shows the position in the match, and where things happen.

import { find, resetCanvas } from "botyard/dom.js";
import { distance } from "botyard/geometry.js";
import { colourOf } from "botyard/players.js";
import { themeColour } from "botyard/theme.js";

/**
 * @import { Point } from "botyard/geometry.js"
 * @import { MarkKind, TimelineMark } from "botyard/messages.js"
 * @import { Playback } from "botyard/playback.js"
 */

/** Half the width of the slider's thumb. The thumb stops this far short of each end. */
const INSET = 8;
/** Marks that are fewer pixels apart than this cannot be told apart. */
const MARK_PIXELS = 4;
/** A pointer that is no farther from a mark than this means that mark. */
const REACH_PIXELS = 12;
/** How far the track and the marks are from the top. The slider covers only the track. */
const TRACK_Y = 31;
const MARKS_Y = 11;
/**
 * How each kind of mark looks, and how far it lies below the others. Later kinds are painted over
 * earlier ones.
 * @type {Record<MarkKind, {path: Path2D, isFilled?: boolean, drop?: number}>}
 */
const MARK_SHAPES = {
  fight: { path: new Path2D("M0-2v4"), drop: 9 },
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
    this.#canvas.addEventListener("pointermove", (event) => {
      const mark = this.#markAt(event);
      this.#canvas.title = mark ? this.#describe(mark) : "";
    });
    this.#canvas.addEventListener("pointerdown", (event) => {
      const progress = (event.offsetX - INSET) / (this.#width - 2 * INSET);
      seek(this.#markAt(event)?.[0] ?? playback.frameAt(progress * playback.duration));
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
    const { context, width } = resetCanvas(this.#canvas);
    this.#width = width;
    this.#chooseMarks();
    this.#paintTrack(context, this.#xOf(frame), TRACK_Y);
    for (const mark of this.#shownMarks) this.#paintMark(context, mark);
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

  /** @type {(mark: TimelineMark) => Point} */
  #centreOf = ([frame, kind]) => [this.#xOf(frame), MARKS_Y + (MARK_SHAPES[kind].drop ?? 0)];

  /**
   * The mark that is nearest to the pointer. Of several as near, it is the topmost.
   * @param {PointerEvent} event
   */
  #markAt({ offsetX, offsetY }) {
    let nearest;
    let nearestDistance = REACH_PIXELS;
    for (const mark of this.#shownMarks) {
      const markDistance = distance(this.#centreOf(mark), [offsetX, offsetY]);
      if (markDistance > nearestDistance) continue;
      nearest = mark;
      nearestDistance = markDistance;
    }
    return nearest;
  }

  /** @param {TimelineMark} mark */
  #describe([frame, kind, seat]) {
    return `${this.#playback.titleOf(frame)}: ${kind}, ${this.#playback.names[seat]}`;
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
   */
  #paintMark(context, mark) {
    const [, kind, seat] = mark;
    const { path, isFilled } = MARK_SHAPES[kind];
    context.save();
    context.translate(...this.#centreOf(mark));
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
