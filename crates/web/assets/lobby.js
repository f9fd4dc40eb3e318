// A host's page, for a projector. It shows the newest match, and moves on when that has been seen.

import { find, make, setText, sleep } from "botyard/dom.js";
import { loadLobby } from "botyard/source.js";
import { followTheme } from "botyard/theme.js";

/** @import { LobbyMatch, LobbyStanding, LobbyStatus, MatchEnding } from "botyard/messages.js" */

const POLL_MILLIS = 500;
/** A finished match stays for so many polls, so that people can read who won. */
const POLLS_AFTER_ENDING = 10;

/** @param {LobbyStanding} standing */
function describeRating({ rating, high }) {
  if (rating === null || high === null) return "";
  // The space does not break, so a row keeps to one line.
  return `${rating.toFixed(0)}\u00a0±${(high - rating).toFixed(0)}`;
}

/** @param {LobbyStanding} standing */
function makeStandingRow(standing) {
  const { rank, name, wins, draws, losses, percent } = standing;
  const record = `${wins}–${draws}–${losses}`;
  const cells = [`${rank}`, name, describeRating(standing), record, percent.toFixed(0)];
  return make("tr", {}, ...cells.map((cell) => make("td", {}, cell)));
}

/** @param {MatchEnding} ending */
function makeResultItem({ players, reason }) {
  const item = make("li", {});
  for (const { name, rank, score } of players ?? []) {
    if (item.hasChildNodes()) item.append(" · ");
    item.append(make(rank === 1 ? "strong" : "span", {}, `${name} ${score}`));
  }
  if (reason) item.append(make("div", { class: "quiet" }, reason));
  return item;
}

/** @param {LobbyMatch} match */
function makeMatchItem({ number, names }) {
  const link = make("a", { href: `matches/${number}/`, target: "_blank" }, names.join(" · "));
  return make("li", {}, link);
}

/** @param {LobbyStatus} status */
function showStatus({ game, invitation, addresses, waiting, matches, results, standings }) {
  setText(find("game"), game);
  setText(find("invitation"), invitation ?? "");
  setText(find("addresses"), addresses.slice(0, 2).join(" or "));
  setText(find("waiting-count"), `${waiting.length}`);
  find("waiting").replaceChildren(...waiting.map((name) => make("li", {}, name)));
  find("standings").replaceChildren(...standings.map(makeStandingRow));
  find("results").replaceChildren(...results.map(makeResultItem));
  find("matches").replaceChildren(...matches.map(makeMatchItem));
}

async function followLobby() {
  const viewer = find("match", HTMLIFrameElement);
  let shownJson = "";
  let shownMatch = 0;
  let pollsSinceEnding = 0;
  for (;;) {
    const status = await loadLobby();
    if (!status) throw new Error("the host has no lobby");
    const json = JSON.stringify(status);
    if (json !== shownJson) showStatus(status);
    shownJson = json;

    const hasEnded = viewer.contentDocument?.getElementById("ending")?.hidden === false;
    pollsSinceEnding = hasEnded ? pollsSinceEnding + 1 : 0;
    const newestMatch = status.matches[0]?.number ?? 0;
    const isStillKept = status.matches.some((match) => match.number === shownMatch);
    const hasBeenSeen = pollsSinceEnding > POLLS_AFTER_ENDING;
    if (newestMatch > shownMatch && (hasBeenSeen || !isStillKept)) {
      shownMatch = newestMatch;
      viewer.src = `matches/${newestMatch}/`;
      viewer.hidden = false;
      find("notice").hidden = true;
    }
    await sleep(POLL_MILLIS);
  }
}

followTheme(() => {});
followLobby().catch(() => {
  setText(find("invitation"), "The host has closed.");
  setText(find("addresses"), "");
});
