// The list of players, with their scores. Clicking a player chooses it.

import { find, make, setText } from "botyard/dom.js";
import { makeEmblem, makeName } from "botyard/players.js";
import { isDark } from "botyard/theme.js";

/**
 * @import { Frame } from "botyard/messages.js"
 * @import { Painter } from "botyard/painter.js"
 */

/** With more players, each gets only a line, so that all are in sight. */
const MAX_ROOMY_ROWS = 6;
/** With more than these, the lines stand in two columns. */
const MAX_ONE_COLUMN_ROWS = 10;

/**
 * @param {number} seat
 * @param {(seat: number) => void} onClick
 */
function addRow(seat, onClick) {
  const name = make("span", { class: "name" });
  const summary = make("span", { class: "quiet" });
  const score = make("span", { class: "score" });
  const attributes = { type: "button", class: "player" };
  const button = make("button", attributes, makeEmblem(seat), name, summary, score);
  button.addEventListener("click", () => onClick(seat));
  find("scoreboard").append(button);
  return { button, name, summary, score };
}

/** The players stay in seat order, so that a row does not move away from under the pointer. */
export class Scoreboard {
  #wasDark = isDark();
  #painter;
  #rows;

  /**
   * @param {number} seats
   * @param {Painter<unknown>} painter
   * @param {(seat: number) => void} onClick
   */
  constructor(seats, painter, onClick) {
    this.#painter = painter;
    find("scoreboard").classList.toggle("is-compact", seats > MAX_ROOMY_ROWS);
    find("scoreboard").classList.toggle("has-columns", seats > MAX_ONE_COLUMN_ROWS);
    this.#rows = Array.from({ length: seats }, (_, seat) => addRow(seat, onClick));
  }

  /**
   * @param {Frame} frame
   * @param {string[]} names
   * @param {number | null} chosenSeat
   */
  show({ ranks, scores, scene }, names, chosenSeat) {
    const hasNewTheme = this.#wasDark !== isDark();
    this.#wasDark = isDark();
    for (const [seat, row] of this.#rows.entries()) {
      const { text, isOut } = this.#painter.describeSeat(scene, seat);
      if (row.name.textContent !== names[seat]) row.name.replaceChildren(makeName(names[seat]));
      setText(row.summary, text);
      setText(row.score, `${scores[seat]}`);
      const rank = `Rank ${ranks[seat]} if the match ended now`;
      row.button.title = `Seat ${seat}: ${names[seat]}\n${text}\n${rank}`;
      row.button.classList.toggle("leads", ranks[seat] === 1);
      row.button.classList.toggle("out", isOut);
      row.button.setAttribute("aria-pressed", `${seat === chosenSeat}`);
      if (hasNewTheme) row.button.firstChild?.replaceWith(makeEmblem(seat));
    }
  }
}
