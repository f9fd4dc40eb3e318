// Playing, pausing, stepping and seeking.

import { find, setText } from "botyard/dom.js";
import { clamp, nextIn } from "botyard/numbers.js";
import { ScrubBar } from "botyard/scrub-bar.js";

/** @import { Playback } from "botyard/playback.js" */

/** A live match is being followed while no more than this is left to show, at normal speed. */
const MAX_LIVE_LAG_MILLIS = 1500;

/** The position in the match, and the controls below the board that change it. */
export class PlaybackControls {
  frame = 0;
  /** How far the position has got towards the next frame, from 0 to 1. */
  blend = 0;
  isPlaying = false;
  /** @type {Promise<number> | null} the search for the frame to go to next */
  #search = null;
  #speed = find("speed", HTMLSelectElement);
  #scrubBar;
  #playback;
  #onChange;

  /**
   * @param {Playback} playback
   * @param {() => void} onChange
   */
  constructor(playback, onChange) {
    this.#playback = playback;
    this.#onChange = onChange;
    this.#scrubBar = new ScrubBar(playback, (frame) => this.seek(frame));
    /** @type {Record<string, () => void>} */
    const buttons = {
      "to-start": () => this.seek(0),
      "to-end": () => this.seekEnd(),
      back: () => this.step(-1),
      forward: () => this.step(1),
      "previous-event": () => this.seekMark(-1),
      "next-event": () => this.seekMark(1),
      play: () => this.togglePlaying(),
      live: () => this.seek(playback.lastFrame, { play: true }),
    };
    for (const [id, action] of Object.entries(buttons)) find(id).addEventListener("click", action);
  }

  /**
   * Goes to a frame, and pauses there unless told to play.
   * @param {number} frame
   * @param {{play?: boolean}} [options]
   */
  seek(frame, { play = false } = {}) {
    this.frame = clamp(frame, 0, this.#playback.lastFrame);
    this.blend = 0;
    this.isPlaying = play;
    this.#search = null;
    this.#onChange();
  }

  /**
   * Pauses, and goes to a frame once it is found. Any seek meanwhile takes its place.
   * @param {Promise<number>} search
   */
  async seekWhenFound(search) {
    this.seek(this.frame);
    this.#search = search;
    const frame = await search;
    if (this.#search === search) this.seek(frame);
  }

  get isSearching() {
    return this.#search !== null;
  }

  /** Whether the position is about to change, so that a move from it would surprise. */
  get isLeaving() {
    return this.isSearching && this.#playback.isLoading;
  }

  async seekEnd() {
    const playback = this.#playback;
    await this.seekWhenFound(playback.loadPast(Infinity).then(() => playback.lastFrame));
  }

  togglePlaying() {
    if (this.isLeaving) return;
    if (this.isPlaying) this.seek(this.frame);
    else this.seek(this.#isAtEnd ? 0 : this.frame, { play: true });
  }

  /**
   * Goes one frame forward or back, passing over frames that take no time.
   * @param {1 | -1} direction
   */
  step(direction) {
    if (this.isLeaving) return;
    const playback = this.#playback;
    const now = playback.timeOf(this.frame);
    if (direction < 0) {
      this.seek(playback.frameAt(now - 1));
    } else {
      const next = Math.min(playback.lastFrame, playback.frameAt(now) + 1);
      this.seek(playback.frameAt(playback.timeOf(next)));
    }
  }

  /** @param {1 | -1} direction */
  seekMark(direction) {
    if (this.isLeaving) return;
    const frames = this.#playback.marks.map(([frame]) => frame);
    this.seek(nextIn(frames, this.frame, direction) ?? this.frame);
  }

  /** @param {1 | -1} direction */
  changeSpeed(direction) {
    const speed = this.#speed;
    speed.selectedIndex = clamp(speed.selectedIndex + direction, 0, speed.length - 1);
  }

  /**
   * Plays on for so many milliseconds. It stays put if the frame to show has not arrived.
   * @param {number} millis
   * @param {(frame: number) => boolean} hasArrived it also fetches what has not
   */
  advance(millis, hasArrived) {
    const playback = this.#playback;
    const before = playback.timeOf(this.frame) + this.blend * this.#frameLength;
    const time = before + millis * Number(this.#speed.value);
    const frame = playback.frameAt(time);
    // Asking for a frame of the next chunk fetches that chunk before it is needed.
    hasArrived(Math.min(playback.lastFrame, frame + playback.header.chunkSize));
    if (!hasArrived(frame)) return;
    this.frame = frame;
    const length = this.#frameLength;
    this.blend = length === 0 ? 0 : (time - playback.timeOf(frame)) / length;
    if (this.#isAtEnd) this.isPlaying = false;
  }

  show() {
    const { marks } = this.#playback;
    const hasEarlierEvent = marks.length > 0 && marks[0][0] < this.frame;
    const hasLaterEvent = marks.length > 0 && marks[marks.length - 1][0] > this.frame;
    find("previous-event").setAttribute("aria-disabled", `${!hasEarlierEvent}`);
    find("next-event").setAttribute("aria-disabled", `${!hasLaterEvent}`);
    find("play").setAttribute("aria-label", this.isPlaying ? "Pause" : "Play");
    this.#showLiveState();
    this.#scrubBar.show(this.frame, this.position);
  }

  /** The position in words: `round 5 of 500`. */
  get position() {
    const playback = this.#playback;
    const title = playback.titleOf(this.frame);
    if (this.#isAtEnd) return title;
    if (playback.isLoading) return `${title} of …`;
    const lastStep = playback.stepOf(playback.lastFrame);
    return `${title} of ${lastStep}${playback.ending ? "" : " so far"}`;
  }

  #showLiveState() {
    const playback = this.#playback;
    const button = find("live");
    const lag = playback.duration - playback.timeOf(this.frame);
    const isFollowing = this.isPlaying && lag <= MAX_LIVE_LAG_MILLIS;
    const otherwise = this.isPlaying ? "Behind · go live" : "Paused · go live";
    button.hidden = !playback.header.isLive || playback.ending !== null;
    button.classList.toggle("is-following", isFollowing);
    setText(button, isFollowing ? "● Live" : otherwise);
  }

  get #isAtEnd() {
    return this.#playback.isEnd(this.frame);
  }

  /** The screen time from this frame to the next. */
  get #frameLength() {
    const playback = this.#playback;
    const next = Math.min(playback.lastFrame, this.frame + 1);
    return playback.timeOf(next) - playback.timeOf(this.frame);
  }
}
