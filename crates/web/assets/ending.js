// The card that says who won, and why.

import { find, make } from "botyard/dom.js";
import { emblem } from "botyard/players.js";

/** @import { MatchEnding } from "botyard/messages.js" */

/**
 * @param {MatchEnding} ending
 * @returns {HTMLElement[]}
 */
function verdict({ players, advantage }) {
  if (!players) return [make("h2", {}, "The match was called off")];
  const firsts = players.filter((player) => player.rank === 1);
  const names = new Intl.ListFormat("en").format(firsts.map((player) => player.name));
  const outcome = players.length === 1 ? `scores ${players[0].score}` : firsts.length === 1 ? "wins" : "draw";
  return [
    make("h2", {}, ...firsts.slice(0, 4).map((player) => emblem(player.seat)), `${names} ${outcome}`),
    ...(advantage ? [make("p", {}, `by ${advantage}`)] : []),
    ...players.flatMap(({ detail }) => (detail ? [make("p", { class: "quiet" }, detail)] : [])),
  ];
}

let isShown = false;

/** @param {MatchEnding | null} ending */
export function showEnding(ending) {
  const card = find("ending");
  if (isShown === (ending !== null)) return;
  [isShown, card.hidden] = [ending !== null, !ending];
  if (!ending) return;
  const close = make("button", { type: "button", "aria-label": "Close" }, "✕");
  close.addEventListener("click", () => (card.hidden = true));
  card.replaceChildren(...verdict(ending), close);
}
