// Where a match's data comes from: the server, or an exported page itself.

/** @import { Answers } from "botyard/messages.js" */

const isExported = document.getElementById("header") !== null;

/**
 * @template {keyof Answers} Question
 * @param {Question} question
 * @param {string} [rest] the rest of the path
 * @returns {Promise<Answers[Question] | null>} `null` for a match that is not there
 */
async function load(question, rest = "") {
  const path = question + rest;
  if (!isExported) return (await fetch(path)).json();
  const packed = atob(document.getElementById(path)?.textContent ?? "");
  const bytes = new Blob([Uint8Array.from(packed, (character) => character.charCodeAt(0))]);
  return new Response(bytes.stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

export const loadHeader = () => load("header");

export const loadLobby = () => load("lobby");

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
