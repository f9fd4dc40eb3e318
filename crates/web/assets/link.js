// The end of the page's address, such as `#step=5&frame=12&seat=0`, which says what is on screen.

/**
 * @import { Playback } from "botyard/playback.js"
 * @typedef {object} Link
 * @property {number | null} step
 * @property {number | null} frame
 * @property {number | null} seat
 * @property {string | null} fault `first` or `last`, for that one of the seat's faults
 */

/**
 * A step as people type it: `40`, `round 40`, or a time such as `3:07`.
 * @param {string} text
 */
export function parseStep(text) {
  const [, minutes = 0, number] = text.match(/^[a-z ]*(?:(\d+):)?(\d+) *$/i) ?? [];
  return number === undefined ? null : 60 * Number(minutes) + Number(number);
}

/**
 * @param {string} url
 * @returns {Link}
 */
export function parseLink(url) {
  const parameters = new URLSearchParams(new URL(url).hash.slice(1));

  /** @param {string} name */
  function number(name) {
    const text = parameters.get(name) ?? "";
    return /^\d+$/.test(text) ? Number(text) : null;
  }

  return {
    step: parseStep(parameters.get("step") ?? ""),
    frame: number("frame"),
    seat: number("seat"),
    fault: parameters.get("fault"),
  };
}

/** @param {{step: number, frame: number, seat: number | null}} link */
export function formatLink({ step, frame, seat }) {
  const position = `#step=${step}&frame=${frame}`;
  return seat === null ? position : `${position}&seat=${seat}`;
}

/**
 * The first frame of a step, or the first in which a seat was asked in that step.
 * @param {Playback} playback
 * @param {number} step
 * @param {number | null} seat
 */
export async function frameOfStep(playback, step, seat) {
  await playback.loadPast(step);
  const first = playback.firstFrameOf(step);
  if (seat === null) return first;
  const next = playback.firstFrameOf(step + 1);
  const own = await playback.nextExchangeFrame(seat, first - 1, 1, next);
  return own >= first && playback.stepOf(own) === step && !playback.isEnd(own) ? own : first;
}

/**
 * The frame of a seat's first or last timeout, error or elimination.
 * @param {Playback} playback
 * @param {number | null} seat
 * @param {string} which
 */
async function frameOfFault(playback, seat, which) {
  await playback.loadPast(Infinity);
  const own = playback.marks.filter(([, , markedSeat]) => markedSeat === seat);
  const faults = own.filter(([, kind]) => ["timeout", "error", "elimination"].includes(kind));
  return faults.at(which === "last" ? -1 : 0)?.[0] ?? 0;
}

/**
 * The frame that a link leads to, as soon as the match has got that far.
 * @param {Playback} playback
 * @param {Link} link
 */
export async function linkedFrame(playback, { step, frame, seat, fault }) {
  if (fault !== null) return frameOfFault(playback, seat, fault);
  const hasFrame = () => playback.lastFrame >= (frame ?? 0);
  const hasStep = () => playback.stepOf(playback.lastFrame) >= (step ?? 0);
  await playback.waitUntil(() => hasFrame() && hasStep());
  if (step === null) return Math.min(frame ?? 0, playback.lastFrame);
  // A step that was changed by hand wins over the frame beside it.
  const doesFrameAgree = frame !== null && hasFrame() && playback.stepOf(frame) === step;
  return doesFrameAgree ? frame : frameOfStep(playback, step, seat);
}
