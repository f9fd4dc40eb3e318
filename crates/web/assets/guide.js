// What a newcomer is told: the goal, what the scores count, and how to read the board.

import { find, make, setText } from "botyard/dom.js";

/**
 * @import { PlaybackHeader } from "botyard/messages.js"
 * @import { Painter } from "botyard/painter.js"
 */

/**
 * @param {PlaybackHeader} header
 * @param {Painter<unknown>} painter
 */
export function showGuide({ game, goal, scoreTitle }, { legend = [] }) {
  setText(find("game"), game);
  setText(find("goal"), goal);
  setText(find("score-title"), scoreTitle);
  find("legend").replaceChildren(...legend.map((line) => make("li", {}, line)));
  find("guide").hidden = legend.length === 0;
}
