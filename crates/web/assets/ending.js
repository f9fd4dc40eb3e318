// The card that says who won, and why.

import { find, make } from "botyard/dom.js";
import { makeEmblem } from "botyard/players.js";

/** @import { MatchEnding } from "botyard/messages.js" */

const MAX_EMBLEMS = 4;

/** @param {MatchEnding} ending */
function makeContents({ players, headline, reason }) {
  const winners = (players ?? []).filter((player) => player.rank === 1);
  const emblems = winners.slice(0, MAX_EMBLEMS).map((player) => makeEmblem(player.seat));
  /** @type {HTMLElement[]} */
  const contents = [make("h2", {}, ...emblems, headline)];
  if (reason) contents.push(make("p", {}, reason));
  for (const { detail, output } of players ?? []) {
    if (detail) contents.push(make("p", { class: "quiet" }, detail));
    if (output.length > 0) contents.push(make("pre", { tabindex: "0" }, output.join("\n")));
  }
  return contents;
}

/** A card that was closed stays closed until the viewer leaves the last frame. */
let wasAtEnd = false;

/** @param {MatchEnding | null} ending `null` unless the last frame is on screen */
export function showEnding(ending) {
  const isAtEnd = ending !== null;
  if (isAtEnd === wasAtEnd) return;
  wasAtEnd = isAtEnd;
  const card = find("ending");
  card.hidden = !isAtEnd;
  if (!ending) return;
  const close = make("button", { type: "button", "aria-label": "Close" }, "✕");
  close.addEventListener("click", () => {
    card.hidden = true;
  });
  card.replaceChildren(...makeContents(ending), close);
  // A traceback names its error in its last line.
  for (const output of card.querySelectorAll("pre")) output.scrollTop = output.scrollHeight;
}
