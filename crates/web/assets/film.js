// A match as the page knows it. It grows while the match is played or read.

import { sleep } from "botyard/dom.js";
import { loadExchanges, loadFrames, loadTimeline } from "botyard/source.js";

/** @import * as Messages from "botyard/messages.js" */

/**
 * @template Item
 * @typedef {{version: number, data?: Item[], pending?: Promise<Item[] | null | undefined>}} Chunk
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
  /** @type {Messages.FrameTime[]} */
  frames = [];
  /** @type {Messages.ChartRow[]} */
  rows = [];
  /** @type {Messages.TimelineMark[]} */
  marks = [];
  /** @type {string[]} */
  names = [];
  /** @type {Messages.MatchEnding | null} */
  ending = null;
  /** @type {Map<string, Chunk<Messages.Frame>>} */
  #frameChunks = new Map();
  /** @type {Map<string, Chunk<Messages.FrameExchange>>} */
  #exchangeChunks = new Map();

  /**
   * @param {Messages.PlaybackHeader} opening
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
    const news = await loadTimeline(this.frames.length, this.rows.length, this.marks.length);
    if (!news) throw new Error("the host no longer keeps this match");
    for (const frame of news.frames) this.frames.push(frame);
    for (const row of news.rows) this.rows.push(row);
    for (const mark of news.marks) this.marks.push(mark);
    [this.names, this.ending] = [news.names, news.ending ?? null];
    this.onChange();
    return news.hasMore;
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
   * @returns {Messages.Frame | undefined} nothing until it has arrived
   */
  frame(frame) {
    if (frame < 0 || frame > this.last) return undefined;
    return this.#chunk(this.#frameChunks, "scenes", frame, loadFrames).data?.[frame % this.opening.chunkSize];
  }

  /**
   * A seat's exchanges up to a frame, the latest first, as far back as they are at hand.
   * @param {number} seat
   * @param {number} frame
   * @returns {Messages.FrameExchange[] | undefined}
   */
  exchanges(seat, frame) {
    const own = this.#exchangeChunk(seat, frame).data;
    const earlier =
      frame >= this.opening.chunkSize ? this.#exchangeChunk(seat, frame - this.opening.chunkSize).data : [];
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
      frame >= 0 && frame < this.last + this.opening.chunkSize;
      frame += way * this.opening.chunkSize
    ) {
      const chunk = this.#exchangeChunk(seat, Math.min(frame, this.last));
      const frames = (chunk.data ?? (await chunk.pending) ?? []).map(
        (it) => it.frame,
      );
      const found = way > 0 ? frames.find((it) => it > from) : frames.findLast((it) => it < from);
      if (found !== undefined) return found;
    }
    return from;
  }

  /**
   * @param {number} seat
   * @param {number} frame
   */
  #exchangeChunk(seat, frame) {
    return this.#chunk(this.#exchangeChunks, `${seat}`, frame, (chunk) => loadExchanges(seat, chunk));
  }

  /**
   * One near the end of a growing match is fetched again as more becomes known.
   * @template Item
   * @param {Map<string, Chunk<Item>>} chunks
   * @param {string} kind
   * @param {number} frame
   * @param {(chunk: number) => Promise<Item[] | null>} load
   */
  #chunk(chunks, kind, frame, load) {
    const number = Math.floor(frame / this.opening.chunkSize);
    const path = `${kind}/${number}`;
    const version = this.ending ? Infinity : Math.min(this.frames.length, (number + 3) * this.opening.chunkSize);
    const chunk = chunks.get(path) ?? { version: -1 };
    chunks.delete(path);
    chunks.set(path, chunk);
    if (chunk.version < version && !chunk.pending) {
      chunk.version = version;
      // With the server gone, what has arrived can still be watched.
      chunk.pending = load(number)
        .catch(() => chunk.data)
        .then((data) => {
          [chunk.data, chunk.pending] = [data ?? undefined, undefined];
          this.onChange();
          return data;
        });
    }
    if (chunks.size > MOST_CHUNKS) chunks.delete(chunks.keys().next().value ?? "");
    return chunk;
  }
}
