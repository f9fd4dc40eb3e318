// Where a page's data comes from: the server, or an exported page itself.

import { fetchAnswer } from "botyard/connection.js";

/** @import { Answers } from "botyard/messages.js" */

const isExported = document.getElementById("header") !== null;

/** An exported page had no room for a chunk. */
export class LeftOutError extends Error {}

/**
 * An exported page holds each answer in an element whose id is the path, as gzip in Base64.
 * @param {string} path
 */
function unpack(path) {
  const element = document.getElementById(path);
  if (!element) throw new LeftOutError(`this page does not hold ${path}`);
  const binary = atob(element.textContent ?? "");
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  const packed = new Blob([bytes]).stream();
  return new Response(packed.pipeThrough(new DecompressionStream("gzip")));
}

/**
 * @template {keyof Answers} Question
 * @param {Question} question the start of the path
 * @param {string} [rest] the rest of the path
 * @returns {Promise<Answers[Question]>}
 */
async function load(question, rest = "") {
  const path = question + rest;
  if (isExported) return unpack(path).json();
  const answer = await fetchAnswer(path, { mayBeNull: question === "header" });
  return /** @type {Answers[Question]} */ (answer);
}

/** @type {() => Promise<Answers["header"] | null>} `null` until the match has begun */
export const loadHeader = () => load("header");

/**
 * The part of the timeline that comes after so many frames, rows and marks.
 * @param {number} frames
 * @param {number} rows
 * @param {number} marks
 */
export const loadTimeline = (frames, rows, marks) =>
  load("timeline", `?frames=${frames}&rows=${rows}&marks=${marks}`);

/** @param {number} chunk */
export const loadPackedFrames = (chunk) => load("scenes", `/${chunk}`);

/**
 * A seat's exchanges in a chunk. An exported page has those of all seats together.
 * @param {number} seat
 * @param {number} chunk
 */
export const loadPackedExchanges = (seat, chunk) =>
  load("seats", isExported ? `/${chunk}` : `/${seat}/${chunk}`);
