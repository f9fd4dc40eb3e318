// A match as the page knows it. It grows while the match is played or read.

import { sleep } from "botyard/dom.js";
import { load } from "botyard/source.js";

/**
 * @typedef {{game: string, seed: string, step: string, charts: string[], chunk: number, backdrop: any}} Opening
 * @typedef {{standings: [rank: number, score: number][], scene: any}} Frame
 * @typedef {{frame: number, scores: number[], gauges: number[], micros: (number | null)[]}} Row
 * @typedef {"fight" | "capture" | "elimination" | "timeout" | "error"} MarkKind
 * @typedef {[frame: number, kind: MarkKind, seat: number]} Mark
 * @typedef {{seat: number, name: string, rank: number, score: number, detail: string | null}} Player
 * @typedef {{result: {players: Player[]} | null, advantage: string | null}} Ending
 * @typedef {object} Exchange
 * @property {number} frame
 * @property {string | null} title when it was asked, in the game's words
 * @property {string | null} request
 * @property {string | null} reply
 * @property {number | null} micros
 * @property {string[]} problems
 * @property {string} log
 * @property {import("botyard/drawings.js").Drawing[]} drawings
 */

const POLL_MILLIS = 200;
const MOST_CHUNKS = 60;

/**
 * The number of items, from the start, that hold.
 * @param {number} length
 * @param {(index: number) => boolean} holds
 */
export function countWhile(length, holds) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class Film {
  /** @type {[time: number, step: number][]} */
  frames = [];
  /** @type {Row[]} */
  rows = [];
  /** @type {Mark[]} */
  marks = [];
  /** @type {string[]} */
  names = [];
  /** @type {Ending | null} */
  ending = null;
  /** @type {Map<string, {version: number, data?: any[], pending?: Promise<any[]>}>} */
  #chunks = new Map();

  /**
   * @param {Opening} opening
   * @param {() => void} onChange
   */
  constructor(opening, onChange) {
    this.opening = opening;
    this.onChange = onChange;
  }

  get last() {
    return this.frames.length - 1;
  }

  /** Fetches what is new, and says whether there is more at once. */
  async catchUp() {
    const news = await load(
      `timeline?frames=${this.frames.length}&rows=${this.rows.length}&marks=${this.marks.length}`,
    );
    if (!news) throw new Error("the host no longer keeps this match");
    for (const frame of news.frames) this.frames.push(frame);
    for (const row of news.rows) this.rows.push(row);
    for (const mark of news.marks) this.marks.push(mark);
    [this.names, this.ending] = [news.names, news.ending ?? null];
    this.onChange();
    return /** @type {boolean} */ (news.hasMore);
  }

  async follow() {
    while (!this.ending) {
      if (!(await this.catchUp()) && !this.ending) await sleep(POLL_MILLIS);
    }
  }

  /** @param {number} frame */
  timeOf = (frame) => this.frames[frame][0];

  /** @param {number} frame */
  stepOf = (frame) => this.frames[frame][1];

  /** @param {number} time */
  frameAt = (time) => Math.max(0, countWhile(this.frames.length, (frame) => this.timeOf(frame) <= time) - 1);

  /** @param {number} step */
  firstFrameOf = (step) =>
    Math.min(
      this.last,
      countWhile(this.frames.length, (frame) => this.stepOf(frame) < step),
    );

  /**
   * @param {number} frame
   * @returns {Frame | undefined} nothing until it has arrived
   */
  frame(frame) {
    if (frame < 0 || frame > this.last) return undefined;
    return this.#chunk("scenes", frame).data?.[frame % this.opening.chunk];
  }

  /**
   * A seat's exchanges up to a frame, the latest first, as far back as they are at hand.
   * @param {number} seat
   * @param {number} frame
   * @returns {Exchange[] | undefined}
   */
  exchanges(seat, frame) {
    const own = this.#chunk(`seats/${seat}`, frame).data;
    const earlier =
      frame >= this.opening.chunk ? this.#chunk(`seats/${seat}`, frame - this.opening.chunk).data : [];
    return own && [...(earlier ?? []), ...own].filter((it) => it.frame <= frame).reverse();
  }

  /**
   * The nearest frame, one way or the other, in which a seat was sent or logged anything.
   * @param {number} seat
   * @param {number} from
   * @param {1 | -1} way
   */
  async nextExchange(seat, from, way) {
    for (
      let frame = from;
      frame >= 0 && frame < this.last + this.opening.chunk;
      frame += way * this.opening.chunk
    ) {
      const chunk = this.#chunk(`seats/${seat}`, Math.min(frame, this.last));
      const frames = (chunk.data ?? (await chunk.pending) ?? []).map(
        (it) => /** @type {number} */ (it.frame),
      );
      const found = way > 0 ? frames.find((it) => it > from) : frames.findLast((it) => it < from);
      if (found !== undefined) return found;
    }
    return from;
  }

  /**
   * One near the end of a growing match is fetched again as more becomes known.
   * @param {string} kind
   * @param {number} frame
   */
  #chunk(kind, frame) {
    const number = Math.floor(frame / this.opening.chunk);
    const path = `${kind}/${number}`;
    const version = this.ending ? Infinity : Math.min(this.frames.length, (number + 3) * this.opening.chunk);
    const chunk = this.#chunks.get(path) ?? { version: -1 };
    this.#chunks.delete(path);
    this.#chunks.set(path, chunk);
    if (chunk.version < version && !chunk.pending) {
      chunk.version = version;
      // With the server gone, what has arrived can still be watched.
      chunk.pending = load(path)
        .catch(() => chunk.data)
        .then((data) => {
          [chunk.data, chunk.pending] = [data ?? undefined, undefined];
          this.onChange();
          return data;
        });
    }
    if (this.#chunks.size > MOST_CHUNKS) this.#chunks.delete(this.#chunks.keys().next().value ?? "");
    return chunk;
  }
}
