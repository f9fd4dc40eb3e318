import { find, isDark, make, setText } from "botyard/dom.js";
import { emblem } from "botyard/players.js";

/**
 * @import { Film } from "botyard/film.js"
 * @import { Frame } from "botyard/messages.js"
 * @import { Painter } from "botyard/painter.js"
 */

/** The players stay in seat order, so that a row does not move away from under the pointer. */
export class Scoreboard {
  #wasDark = isDark();

  /**
   * @param {Film} film
   * @param {Painter<unknown>} painter
   * @param {(seat: number) => void} choose
   */
  constructor(film, painter, choose) {
    this.film = film;
    this.painter = painter;
    this.rows = film.names.map((_, seat) => {
      const [name, figures, score] = ["name", "quiet", "score"].map((kind) => make("span", { class: kind }));
      const button = make(
        "button",
        { type: "button", class: "player", title: `Seat ${seat}` },
        emblem(seat),
        name,
        figures,
        score,
      );
      button.addEventListener("click", () => choose(seat));
      find("scoreboard").append(button);
      return { button, name, figures, score };
    });
  }

  /**
   * @param {Frame} frame
   * @param {number | null} chosen
   */
  show({ ranks, scores, scene }, chosen) {
    const hasNewTheme = this.#wasDark !== (this.#wasDark = isDark());
    this.rows.forEach(({ button, name, figures, score }, seat) => {
      const { text, isOut } = this.painter.figures(scene, seat);
      setText(name, this.film.names[seat]);
      setText(figures, text);
      setText(score, `${scores[seat]}`);
      button.classList.toggle("leads", ranks[seat] === 1);
      button.classList.toggle("out", isOut);
      button.setAttribute("aria-pressed", `${seat === chosen}`);
      if (hasNewTheme) button.firstChild?.replaceWith(emblem(seat));
    });
  }
}
