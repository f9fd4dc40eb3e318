// A host's page, for a projector. It keeps asking the host for its status, and shows that.

import { find, make, setText, sleep } from "botyard/dom.js";
import { showInvitation, showProblems, showUnreachable } from "botyard/lobby-invitation.js";
import { showRoster } from "botyard/lobby-roster.js";
import { Screen } from "botyard/lobby-screen.js";
import { makeName } from "botyard/players.js";
import { followTheme } from "botyard/theme.js";

/** @import { LobbyResult, LobbyStatus } from "botyard/messages.js" */

const POLL_MILLIS = 400;
const TIMEOUT_MILLIS = 5000;
const MAX_RESULTS = 3;
const MAX_PLAYERS_NAMED = 3;

/** @param {LobbyResult} result */
function makeResultItem({ number, ending }) {
  const label = make("span", { class: "quiet" }, `Match ${number}: `);
  const link = make("a", { href: `matches/${number}/`, target: "_blank" }, label);
  link.title = ending.reason ?? "";
  const players = ending.players ?? [];
  for (const [index, { name, rank, score }] of players.slice(0, MAX_PLAYERS_NAMED).entries()) {
    if (index > 0) link.append(" · ");
    link.append(make(rank === 1 ? "strong" : "span", {}, makeName(name), ` ${score}`));
  }
  if (players.length > MAX_PLAYERS_NAMED)
    link.append(` and ${players.length - MAX_PLAYERS_NAMED} more`);
  return make("li", { "data-match": `${number}` }, link);
}

let shownResults = "";

/** @param {LobbyResult[]} results */
function showResults(results) {
  const shown = results.slice(0, MAX_RESULTS);
  const numbers = shown.map((result) => result.number).join();
  if (numbers === shownResults) return;
  shownResults = numbers;
  find("results-panel").hidden = shown.length === 0;
  find("results").replaceChildren(...shown.map(makeResultItem));
}

/** @param {LobbyStatus} status */
function describeEmptyScreen({ isClosed, countdown, results }) {
  if (isClosed) return "";
  const which = results.length > 0 ? "next" : "first";
  if (countdown) return `The ${which} round will be shown here.`;
  return `The ${which} match will be shown here once it has been played.`;
}

/** @returns {Promise<LobbyStatus | null>} `null` if the host does not answer */
async function loadStatus() {
  try {
    const response = await fetch("lobby", { signal: AbortSignal.timeout(TIMEOUT_MILLIS) });
    return await response.json();
  } catch {
    return null;
  }
}

/**
 * @param {LobbyStatus} status
 * @param {Screen} screen
 */
function showStatus(status, screen) {
  const { standings, results, note } = screen.follow(status);
  find("lobby").classList.toggle("at-prompt", !status.isProjector);
  setText(find("notice"), describeEmptyScreen(status));
  showInvitation(status);
  showProblems(status.isClosed ? [] : status.problems);
  showResults(results);
  // It comes last, as it gets the room that the others leave.
  showRoster(status, standings, note);
}

/**
 * Shows the latest scores that the host has given, with nobody playing or waiting.
 * @param {LobbyStatus} status
 */
function showLastKnown(status) {
  showProblems([]);
  showResults(status.results);
  showRoster({ ...status, isClosed: true }, status.standings, "as last known");
}

async function followHost() {
  const screen = new Screen();
  /** @type {LobbyStatus | null} */
  let latest = null;
  for (;;) {
    const status = await loadStatus();
    if (!status) {
      showUnreachable();
      if (latest) showLastKnown(latest);
    } else if (!latest || status.run === latest.run) {
      latest = status;
      showStatus(status, screen);
    } else {
      // A host that was started again may have another game, and other matches with these numbers.
      location.reload();
      return;
    }
    await sleep(POLL_MILLIS);
  }
}

followTheme(() => {});
followHost();
