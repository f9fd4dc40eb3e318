// The card that says who won, and why.

import { find, make } from "botyard/dom.js";
import { makeEmblem } from "botyard/players.js";

/** @import { MatchEnding, RankedPlayer } from "botyard/messages.js" */

const MAX_EMBLEMS = 4;

/** @param {RankedPlayer[]} players */
function makeHeadline(players) {
  const winners = players.filter((player) => player.rank === 1);
  const emblems = winners.slice(0, MAX_EMBLEMS).map((player) => makeEmblem(player.seat));
  const names = new Intl.ListFormat("en").format(winners.map((player) => player.name));
  let outcome = winners.length === 1 ? "wins" : "draw";
  if (players.length === 1) outcome = `scores ${players[0].score}`;
  return make("h2", {}, ...emblems, `${names} ${outcome}`);
}

/** @param {MatchEnding} ending */
function makeContents({ players, advantage }) {
  if (!players) return [make("h2", {}, "The match was called off")];
  /** @type {HTMLElement[]} */
  const contents = [makeHeadline(players)];
  if (advantage) contents.push(make("p", {}, `by ${advantage}`));
  for (const { detail } of players) {
    if (detail) contents.push(make("p", { class: "quiet" }, detail));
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
}
