// The page for a projector. It shows the newest match, and moves on when that has been seen.

import { find, followTheme, make, setText, sleep } from "botyard/dom.js";
import { loadLobby } from "botyard/source.js";

/** @import { LobbyStatus } from "botyard/messages.js" */

const POLL_MILLIS = 500;
/** For reading who won. */
const LINGER_POLLS = 10;

/** @param {LobbyStatus} lobby */
function show({ game, invitation, addresses, waiting, matches, results, standings }) {
  setText(find("game"), game);
  setText(find("invitation"), invitation ?? "");
  setText(find("addresses"), addresses.slice(0, 2).join(" or "));
  setText(find("waiting-count"), `${waiting.length}`);
  find("waiting").replaceChildren(...waiting.map((name) => make("li", {}, name)));
  find("standings").replaceChildren(
    ...standings.map(({ rank, name, wins, draws, losses, percent }) => {
      const cells = [`${rank}`, name, `${wins}–${draws}–${losses}`, percent.toFixed(0)];
      return make("tr", {}, ...cells.map((cell) => make("td", {}, cell)));
    }),
  );
  find("results").replaceChildren(
    ...results.map((ranked) => {
      const parts = ranked.map((it) => make(it.rank === 1 ? "strong" : "span", {}, `${it.name} ${it.score}`));
      return make("li", {}, ...parts.flatMap((part, index) => (index ? [" · ", part] : [part])));
    }),
  );
  find("matches").replaceChildren(
    ...matches.map(({ number, names }) =>
      make("li", {}, make("a", { href: `matches/${number}/`, target: "_blank" }, names.join(" · "))),
    ),
  );
}

async function keepShowing() {
  const screen = find("match", HTMLIFrameElement);
  let [shown, onScreen, pollsSinceItEnded] = ["", 0, 0];
  for (;;) {
    const lobby = await loadLobby();
    if (!lobby) throw new Error("the host has no lobby");
    if (shown !== (shown = JSON.stringify(lobby))) show(lobby);
    const hasEnded = screen.contentDocument?.getElementById("ending")?.hidden === false;
    pollsSinceItEnded = hasEnded ? pollsSinceItEnded + 1 : 0;
    const newest = lobby.matches[0]?.number ?? 0;
    const isKept = lobby.matches.some(({ number }) => number === onScreen);
    if (newest > onScreen && (!isKept || pollsSinceItEnded > LINGER_POLLS)) {
      [onScreen, screen.src, screen.hidden, find("notice").hidden] = [
        newest,
        `matches/${newest}/`,
        false,
        true,
      ];
    }
    await sleep(POLL_MILLIS);
  }
}

followTheme(() => {});
keepShowing().catch(() => {
  setText(find("invitation"), "The host has closed.");
  setText(find("addresses"), "");
});
