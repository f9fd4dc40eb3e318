// Where a page's data comes from: the server, or an exported page itself.

import { fetchAnswer } from "botyard/connection.js";

/** @import { Answers } from "botyard/messages.js" */

const isExported = document.getElementById("header") !== null;

/**
 * An exported page holds each answer in an element whose id is the path, as gzip in Base64.
 * @param {string} path
 */
function unpack(path) {
  const binary = atob(document.getElementById(path)?.textContent ?? "");
  const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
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
export const loadFrames = (chunk) => load("scenes", `/${chunk}`);

/**
 * @param {number} seat
 * @param {number} chunk
 */
export const loadExchanges = (seat, chunk) => load("seats", `/${seat}/${chunk}`);
