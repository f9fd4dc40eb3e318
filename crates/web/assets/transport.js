// Playing, pausing and scrubbing, and the bar that shows where things happen.

import { find, freshCanvas, setText, themeColour } from "botyard/dom.js";
import { colourOf } from "botyard/players.js";

/**
 * @import { Film } from "botyard/film.js"
 * @import { MarkKind, TimelineMark } from "botyard/messages.js"
 */

/** Half the width of the slider's thumb, which its travel stops short of each end. */
const INSET = 8;
/** @type {Record<MarkKind, {path: Path2D, isFilled?: boolean}>} */
const MARKS = {
  fight: { path: new Path2D("M0 6v3") },
  capture: { path: new Path2D("M0-4l3.2 6.5h-6.4z"), isFilled: true },
  timeout: { path: new Path2D("M-3 1a3 3 0 1 0 6 0a3 3 0 1 0-6 0") },
  error: { path: new Path2D("M0-3l4 4-4 4-4-4z"), isFilled: true },
  elimination: { path: new Path2D("M-4.5-4l9 9M-4.5 5l9-9") },
};

export class Transport {
  frame = 0;
  /** How far it has got towards the next frame. */
  blend = 0;
  isPlaying = false;
  #scrub = find("scrub", HTMLInputElement);
  #speed = find("speed", HTMLSelectElement);
  /** @type {TimelineMark[]} at most one of a kind for each pixel */
  #shownMarks = [];
  #shownFor = "";

  /**
   * @param {Film} film
   * @param {() => void} onChange
   */
  constructor(film, onChange) {
    this.film = film;
    this.onChange = onChange;
    /** @type {Record<string, () => void>} */
    const buttons = {
      "to-start": () => this.seek(0),
      "to-end": () => this.seek(film.last),
      back: () => this.step(-1),
      forward: () => this.step(1),
      play: () => this.toggle(),
      live: () => this.seek(film.last, true),
    };
    for (const [id, act] of Object.entries(buttons)) find(id).addEventListener("click", act);
    this.#scrub.addEventListener("input", () => this.seek(film.frameAt(this.#scrub.valueAsNumber)));
    this.#scrub.addEventListener(
      "pointermove",
      (event) => (this.#scrub.title = this.#marksNear(event.offsetX)),
    );
  }

  /**
   * @param {number} frame
   * @param {boolean} [thenPlay]
   */
  seek(frame, thenPlay = false) {
    [this.frame, this.blend, this.isPlaying] = [Math.max(0, Math.min(this.film.last, frame)), 0, thenPlay];
    this.onChange();
  }

  toggle() {
    const isOver = this.film.ending && this.frame === this.film.last;
    this.seek(isOver && !this.isPlaying ? 0 : this.frame, !this.isPlaying);
  }

  /**
   * Passes over frames that take no time.
   * @param {1 | -1} way
   */
  step(way) {
    const { film, frame } = this;
    this.seek(
      way > 0
        ? film.frameAt(film.timeOf(Math.min(film.last, film.frameAt(film.timeOf(frame)) + 1)))
        : film.frameAt(film.timeOf(frame) - 1),
    );
  }

  /** @param {1 | -1} way */
  toMark(way) {
    const frames = this.film.marks.map(([frame]) => frame).sort((a, b) => a - b);
    this.seek(
      (way > 0 ? frames.find((it) => it > this.frame) : frames.findLast((it) => it < this.frame)) ??
        this.frame,
    );
  }

  /** @param {1 | -1} way */
  changeSpeed(way) {
    this.#speed.selectedIndex = Math.max(
      0,
      Math.min(this.#speed.length - 1, this.#speed.selectedIndex + way),
    );
  }

  /** The screen time from this frame to the next. */
  get #length() {
    return this.film.timeOf(Math.min(this.film.last, this.frame + 1)) - this.film.timeOf(this.frame);
  }

  /**
   * It waits for a frame that has not arrived.
   * @param {number} millis
   */
  advance(millis) {
    const { film } = this;
    const time = film.timeOf(this.frame) + this.blend * this.#length + millis * Number(this.#speed.value);
    const frame = film.frameAt(time);
    film.frame(Math.min(film.last, frame + film.opening.chunkSize));
    if (!film.frame(frame)) return;
    this.frame = frame;
    this.blend = this.#length && (time - film.timeOf(frame)) / this.#length;
    if (frame === film.last && film.ending) this.isPlaying = false;
  }

  show() {
    const { film, frame } = this;
    const position = `${film.opening.stepName} ${film.stepOf(frame)} of ${film.stepOf(film.last)}`;
    setText(find("position"), position);
    find("play").setAttribute("aria-label", this.isPlaying ? "Pause" : "Play");
    find("live").hidden = film.ending !== null;
    [this.#scrub.max, this.#scrub.value] = [film.timeOf(film.last), film.timeOf(frame)].map(String);
    this.#scrub.setAttribute("aria-valuetext", position);
    this.#paintBar();
  }

  /** @param {number} frame */
  #pixelOf(frame) {
    return (
      INSET +
      ((this.#scrub.clientWidth - 2 * INSET) * this.film.timeOf(frame)) /
        (this.film.timeOf(this.film.last) || 1)
    );
  }

  /** @param {number} x */
  #marksNear(x) {
    const { film } = this;
    const near = this.#shownMarks.filter(([frame]) => Math.abs(this.#pixelOf(frame) - x) < 4).slice(-6);
    return near
      .map(
        ([frame, kind, seat]) => `${film.opening.stepName} ${film.stepOf(frame)}: ${kind}, ${film.names[seat]}`,
      )
      .join("\n");
  }

  #paintBar() {
    const { context, width, height } = freshCanvas(find("marks", HTMLCanvasElement));
    const [y, thumb, total] = [
      height * 0.68,
      this.#pixelOf(this.frame),
      this.film.timeOf(this.film.last) || 1,
    ];
    const pixelOf = (/** @type {number} */ frame) =>
      INSET + ((width - 2 * INSET) * this.film.timeOf(frame)) / total;
    if (this.#shownFor !== (this.#shownFor = `${width} ${this.film.last}`)) {
      const kinds = Object.keys(MARKS);
      const distinct = new Map(
        this.film.marks.map((mark) => [`${Math.round(pixelOf(mark[0]) / 4)} ${mark[1]}`, mark]),
      );
      this.#shownMarks = [...distinct.values()].sort((a, b) => kinds.indexOf(a[1]) - kinds.indexOf(b[1]));
    }
    context.lineWidth = 5;
    context.strokeStyle = themeColour("line");
    context.stroke(new Path2D(`M${INSET} ${y}H${width - INSET}`));
    context.fillStyle = context.strokeStyle = themeColour("ink");
    context.stroke(new Path2D(`M${INSET} ${y}H${thumb}`));
    context.fill(new Path2D(`M${thumb - 7} ${y}a7 7 0 1 0 14 0a7 7 0 1 0-14 0`));
    for (const [frame, kind, seat] of this.#shownMarks) {
      context.save();
      context.translate(pixelOf(frame), y - 17);
      context.fillStyle = context.strokeStyle = colourOf(seat);
      context.lineWidth = kind === "elimination" ? 2.6 : 1.4;
      context[MARKS[kind].isFilled ? "fill" : "stroke"](MARKS[kind].path);
      context.restore();
    }
  }
}
