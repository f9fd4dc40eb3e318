// What the page says when it cannot show what was asked for.

import { find, setText } from "botyard/dom.js";

/** @param {string | null} problem `null` once all is well again */
export function showProblem(problem) {
  find("problem").hidden = problem === null;
  setText(find("problem-text"), problem ?? "");
}

/**
 * Says what the page is waiting for. Meanwhile it dims the frame that is still on screen.
 * @param {string | null} text `null` once that has come
 */
export function showWaiting(text) {
  find("viewer").classList.toggle("is-waiting", text !== null);
  setText(find("notice"), text ?? "");
}

/**
 * @param {string} title when the frame is, such as `round 5`
 * @param {"frames" | "exchanges" | null} leftOut what an exported page has no room for
 */
export function whyNotShown(title, leftOut) {
  if (leftOut === null) return `Loading ${title}…`;
  const missing = leftOut === "frames" ? title : `the bots' views of ${title}`;
  return `This file had no room for ${missing}. Open the replay with botyard view.`;
}
