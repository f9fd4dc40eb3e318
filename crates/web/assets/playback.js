// A match as the page knows it. It grows while the match is played or read.

import { ChunkCache } from "botyard/chunk-cache.js";
import { sleep } from "botyard/dom.js";
import { countWhile, nextIn } from "botyard/numbers.js";
import { loadTimeline } from "botyard/source.js";
import { loadExchanges, loadFrames } from "botyard/unpacking.js";

/** @import * as Messages from "botyard/messages.js" */

const POLL_MILLIS = 200;
const WAIT_MILLIS = 20;

/** One match's whole timeline, and those of its frames that have been asked for lately. */
export class Playback {
  /** @type {Messages.ChartRow[]} */
  rows = [];
  /** @type {Messages.TimelineMark[]} */
  marks = [];
  /** @type {string[]} */
  names = [];
  /** @type {(Messages.LogGap | null)[]} */
  logGaps = [];
  /** @type {Messages.MatchEnding | null} */
  ending = null;
  /** Whether more of the timeline is ready to be fetched. */
  hasMore = true;
  /** @type {Messages.FrameTime[]} */
  #frameTimes = [];
  #revision = 0;
  /** @type {number[]} for each frame, the revision in which it came */
  #frameRevisions = [];
  /** @type {ChunkCache<Messages.Frame>} */
  #frames;
  /** @type {ChunkCache<Messages.FrameExchange>} */
  #exchanges;
  #onChange;

  /**
   * @param {Messages.PlaybackHeader} header
   * @param {() => void} onChange
   */
  constructor(header, onChange) {
    this.header = header;
    this.#onChange = onChange;
    this.#frames = new ChunkCache(onChange);
    this.#exchanges = new ChunkCache(onChange);
  }

  get lastFrame() {
    return this.#frameTimes.length - 1;
  }

  /** The milliseconds that the match so far takes at normal speed. */
  get duration() {
    return this.timeOf(this.lastFrame);
  }

  /** Whether more of the match has been played than the page knows of. */
  get isLoading() {
    return !this.ending && (this.hasMore || !this.header.isLive);
  }

  /**
   * Waits until something is true of the timeline, or until the timeline is whole.
   * @param {() => boolean} holds
   */
  async waitUntil(holds) {
    while (!this.ending && !holds()) await sleep(WAIT_MILLIS);
  }

  /**
   * Waits until the timeline has all of a step, or all that has been played.
   * @param {number} step
   */
  async loadPast(step) {
    await this.waitUntil(() => !this.isLoading || this.stepOf(this.lastFrame) > step);
  }

  /** Fetches what is new. */
  async update() {
    const update = await loadTimeline(this.#frameTimes.length, this.rows.length, this.marks.length);
    for (const frameTime of update.frames) {
      this.#frameTimes.push(frameTime);
      this.#frameRevisions.push(update.revision);
    }
    for (const row of update.rows) this.rows.push(row);
    for (const mark of update.marks) this.marks.push(mark);
    this.names = update.names;
    this.logGaps = update.logGaps;
    this.#revision = update.revision;
    this.ending = update.ending;
    this.hasMore = update.hasMore;
    this.#onChange();
  }

  /** Keeps fetching what is new until the match has ended. */
  async follow() {
    while (!this.ending) {
      await this.update();
      if (!this.hasMore && !this.ending) await sleep(POLL_MILLIS);
    }
  }

  /**
   * The millisecond at which a frame appears at normal speed.
   * @param {number} frame
   */
  timeOf(frame) {
    return this.#frameTimes[frame][0];
  }

  /** @param {number} frame */
  stepOf(frame) {
    return this.#frameTimes[frame][1];
  }

  /**
   * Whether a frame shows how the match has ended.
   * @param {number} frame
   */
  isEnd(frame) {
    return this.ending !== null && frame === this.lastFrame;
  }

  /**
   * When a frame is, in the game's words: `round 5`.
   * @param {number} frame
   */
  titleOf(frame) {
    return this.isEnd(frame) ? "the end" : `${this.header.stepName} ${this.stepOf(frame)}`;
  }

  /**
   * Where a frame lies in the match so far, from 0 to 1.
   * @param {number} frame
   */
  progressOf(frame) {
    return this.timeOf(frame) / (this.duration || 1);
  }

  /**
   * The frame that is on screen at this millisecond.
   * @param {number} time
   */
  frameAt(time) {
    const begun = countWhile(this.#frameTimes.length, (frame) => this.timeOf(frame) <= time);
    return Math.max(0, begun - 1);
  }

  /** @param {number} step */
  firstFrameOf(step) {
    const earlier = countWhile(this.#frameTimes.length, (frame) => this.stepOf(frame) < step);
    return Math.min(this.lastFrame, earlier);
  }

  /**
   * A frame, if it has arrived. If not, it is fetched.
   * @param {number} frame
   */
  frame(frame) {
    if (frame < 0 || frame > this.lastFrame) return undefined;
    return this.#frameChunk(this.#chunkNumber(frame)).items?.[frame % this.header.chunkSize];
  }

  /**
   * Fetches a frame, or the last one if the timeline does not reach it yet.
   * @param {number} frame
   */
  async loadFrame(frame) {
    await this.#frameChunk(this.#chunkNumber(Math.min(frame, this.lastFrame))).pending;
  }

  /**
   * What an exported page has no room for, of all that it takes to show a frame.
   * @param {number} frame
   * @param {number | null} seat
   * @returns {"frames" | "exchanges" | null}
   */
  leftOutOf(frame, seat) {
    const number = this.#chunkNumber(frame);
    const next = this.#chunkNumber(Math.min(frame + 1, this.lastFrame));
    if ([number, next].some((each) => this.#frameChunk(each).isLeftOut)) return "frames";
    if (seat === null) return null;
    const recent = [number, Math.max(0, number - 1)];
    return recent.some((each) => this.#exchangeChunk(seat, each).isLeftOut) ? "exchanges" : null;
  }

  /**
   * A seat's recent exchanges up to a frame, the latest first, if they have arrived.
   * @param {number} seat
   * @param {number} frame
   */
  exchanges(seat, frame) {
    const number = this.#chunkNumber(frame);
    const { items, itemsVersion } = this.#exchangeChunk(seat, number);
    const previous = number > 0 ? this.#exchangeChunk(seat, number - 1).items : [];
    if (!items || !previous || itemsVersion < this.#frameRevisions[frame]) return undefined;
    const recent = [...previous, ...items];
    return recent.filter((exchange) => exchange.frame <= frame).reverse();
  }

  /**
   * The nearest frame after `from`, or before it, in which a seat was sent or logged anything.
   * @param {number} seat
   * @param {number} from
   * @param {1 | -1} direction
   * @param {number} [lastFrame] no chunk after this frame's is searched
   */
  async nextExchangeFrame(seat, from, direction, lastFrame = this.lastFrame) {
    let number = this.#chunkNumber(Math.max(0, from));
    while (number >= 0 && number <= this.#chunkNumber(lastFrame)) {
      const chunk = this.#exchangeChunk(seat, number);
      const exchanges = (await chunk.pending) ?? chunk.items ?? [];
      const frames = exchanges.map((exchange) => exchange.frame);
      const found = nextIn(frames, from, direction);
      if (found !== undefined) return found;
      number += direction;
    }
    return from;
  }

  /** @param {number} frame */
  #chunkNumber(frame) {
    return Math.floor(frame / this.header.chunkSize);
  }

  /** @param {number} number */
  #frameChunk(number) {
    return this.#frames.get(`${number}`, this.#version(number), () => loadFrames(number));
  }

  /**
   * @param {number} seat
   * @param {number} number
   */
  #exchangeChunk(seat, number) {
    const load = () => loadExchanges(this.header, seat, number);
    return this.#exchanges.get(`${seat}/${number}`, this.#version(number), load);
  }

  /**
   * A chunk near the end of a growing match is fetched again as more becomes known.
   * @param {number} number
   */
  #version(number) {
    if (this.ending) return Infinity;
    return this.#frameRevisions[(number + 3) * this.header.chunkSize] ?? this.#revision;
  }
}
