// Which match the lobby page shows, and which standings and results may be shown beside it.

import { find, make } from "botyard/dom.js";

/**
 * @import { FeaturedMatch, LobbyResult, LobbyStanding, LobbyStatus } from "botyard/messages.js"
 * @typedef {{standings: LobbyStanding[], results: LobbyResult[]}} Scores
 */

/** A match stays for so long after its end, so that people can read who won. */
const ENDING_MILLIS = 5000;
/** A viewer that takes longer over a match that is over has failed, and the page moves on. */
const PATIENCE_MILLIS = 60_000;

/** One match in a viewer of its own. */
class Showing {
  /** @type {number | null} when its end was reached on screen */
  #endedAt = null;
  #givesUpAt = performance.now() + PATIENCE_MILLIS;

  /**
   * @param {FeaturedMatch} match
   * @param {LobbyStatus} status
   */
  constructor({ number, standingsBefore }, { results, isProjector }) {
    this.number = number;
    /** @type {Scores} */
    this.before = {
      standings: standingsBefore,
      results: results.filter((result) => result.number !== number),
    };
    /** The scores with this match, and with none that has finished later. */
    this.after = this.before;
    const src = `matches/${number}/${isProjector ? "?projected" : ""}`;
    this.viewer = make("iframe", { src, title: `Match ${number}`, "data-match": `${number}` });
    // Nobody can pause it, or close its ending, by a slip of the hand.
    this.viewer.inert = isProjector;
    this.viewer.classList.toggle("loading", isProjector);
  }

  /** @param {unknown} message what projected.js has said */
  hear(message) {
    if (message === "ended") this.#endedAt = performance.now();
    this.allowTime();
    this.reveal();
  }

  allowTime() {
    this.#givesUpAt = performance.now() + PATIENCE_MILLIS;
  }

  /** Takes the place of the match before, which has stayed on screen while this one loaded. */
  reveal() {
    this.viewer.classList.remove("loading");
    this.viewer.id = "match";
    for (const viewer of document.querySelectorAll("iframe")) {
      if (viewer !== this.viewer) viewer.remove();
    }
  }

  get hasEnded() {
    return this.#endedAt !== null || performance.now() > this.#givesUpAt;
  }

  get hasBeenSeen() {
    return this.hasEnded && performance.now() - (this.#endedAt ?? -Infinity) > ENDING_MILLIS;
  }
}

/** Shows one match after another, each to its end. */
export class Screen {
  /** @type {Showing | null} */
  #showing = null;

  constructor() {
    addEventListener("message", ({ source, data }) => {
      if (source === this.#showing?.viewer.contentWindow) this.#showing.hear(data);
    });
  }

  /**
   * Moves on if it is time to, and gives the scores that give nothing away: neither the end of the
   * match on screen, nor that of one that may be shown next.
   * @param {LobbyStatus} status
   * @returns {Scores & {note: string}} the note says what they do not count
   */
  follow(status) {
    const { featured, standings, results, countdown, isProjector } = status;
    // A live round may go on for any time.
    if (countdown?.isRoundOn && featured?.number === this.#showing?.number) {
      this.#showing?.allowTime();
    }
    const isFree = !isProjector || (this.#showing?.hasBeenSeen ?? true);
    if (featured && featured.number !== this.#showing?.number && isFree) {
      this.#showing = new Showing(featured, status);
      find("notice").after(this.#showing.viewer);
      if (!isProjector) this.#showing.reveal();
    }
    const showing = this.#showing;
    if (!showing || !isProjector) return { standings, results, note: "" };
    if (results[0]?.number === showing.number) showing.after = { standings, results };
    const ended = `match ${showing.number} ended`;
    if (!showing.hasEnded) return { ...showing.before, note: `before ${ended}` };
    const isCurrent = showing.after.results[0]?.number === results[0]?.number;
    return { ...showing.after, note: isCurrent ? "" : `when ${ended}` };
  }
}
