// What the lobby page says on joining: where, how, by when, and why someone could not.

import { find, make, setText } from "botyard/dom.js";

/** @import { Invitation, LobbyProblem, LobbyStatus } from "botyard/messages.js" */

/** Only so much is shown at a time, so that the standings keep their room. */
const MAX_PROBLEM_CHARACTERS = 260;
const MAX_PROBLEMS = 3;
const MAX_MACHINES_NAMED = 3;
/** If there are more reasons than fit, they take turns. */
const TURN_MILLIS = 10_000;

/**
 * Sets an element's text, and hides it if there is none.
 * @param {string} id
 * @param {string} text
 */
function showText(id, text) {
  setText(find(id), text);
  find(id).hidden = text === "";
}

/** @param {LobbyStatus} status */
function showCountdown({ countdown, waiting }) {
  find("clock").hidden = !countdown;
  if (!countdown) return;
  const { isRoundOn, seconds, quorum } = countdown;
  const paid = waiting.filter((bot) => bot.hasPaid).length;
  const missing = paid < quorum ? `, of the ${quorum} that it needs` : "";
  const waitWords = paid < quorum ? "This wait ends in" : "The next round starts in";
  setText(find("clock-words"), isRoundOn ? "This round ends in" : waitWords);
  setText(find("clock-note"), isRoundOn ? "at the latest" : `${paid} paid${missing}`);
  setText(find("clock-time"), `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`);
}

/** @param {Invitation} invitation */
function showAddresses({ words, addresses: [first, second], roundEntry }) {
  setText(find("invitation"), words);
  setText(find("student-address"), `http://${first}`);
  const other = second ? ` or ${second}` : "";
  if (find("addresses").textContent !== first + other) {
    find("addresses").replaceChildren(first, make("small", {}, other));
  }
  const entry = find("round-entry");
  if (!entry.hasChildNodes()) {
    entry.append("To enter a round:", ...roundEntry.map((command) => make("code", {}, command)));
  }
}

/** @param {LobbyStatus} status */
function describeWithoutInvitation({ game, isClosed, isProjector }) {
  if (isClosed) return "The host has played its last match. No more bots can join.";
  return isProjector ? "The host is starting…" : game;
}

/** @param {LobbyStatus} status */
export function showInvitation(status) {
  const { invitation, isClosed } = status;
  const isOpen = invitation !== null && !isClosed;
  if (invitation) showAddresses(invitation);
  find("joining").hidden = !isOpen;
  find("visiting").hidden = !invitation;
  find("round-entry").hidden = !isOpen || invitation.roundEntry.length === 0;
  setText(find("headline"), isOpen ? "" : describeWithoutInvitation(status));
  const loopback =
    "Only this machine can reach that address. For a class, start the host on a network, " +
    "with --listen 0.0.0.0";
  showText("warning", invitation?.isLoopback ? loopback : "");
  showCountdown(status);
}

/** Leaves the standings on screen, and invites nobody. */
export function showUnreachable() {
  for (const id of ["joining", "visiting", "round-entry", "clock", "warning"]) {
    find(id).hidden = true;
  }
  setText(find("headline"), "The host is not running. This page goes on when it is back.");
}

/**
 * One line for all who have failed for the same reason.
 * @param {string} reason
 * @param {LobbyProblem[]} problems
 */
function makeProblemItem(reason, problems) {
  const who = make("strong", {});
  for (const [index, { from, name }] of problems.slice(0, MAX_MACHINES_NAMED).entries()) {
    who.append(index > 0 ? ", " : "", make("bdi", {}, name ?? from));
  }
  const others = problems.length - MAX_MACHINES_NAMED;
  if (others > 0) who.append(` and ${others} more`);
  return make("li", {}, who, `: ${reason}`);
}

/**
 * Groups the items into turns that each fit.
 * @param {HTMLElement[]} items
 */
function inTurns(items) {
  /** @type {HTMLElement[][]} */
  const turns = [];
  for (const item of items) {
    const fuller = [...(turns.at(-1) ?? []), item];
    const characters = fuller.map((other) => other.textContent).join("").length;
    const fits = fuller.length <= MAX_PROBLEMS && characters <= MAX_PROBLEM_CHARACTERS;
    if (turns.length > 0 && fits) turns[turns.length - 1] = fuller;
    else turns.push([item]);
  }
  return turns;
}

let newestProblem = "";
let newestProblemAt = 0;

/** @param {LobbyProblem[]} problems the newest first */
export function showProblems(problems) {
  const newest = JSON.stringify(problems[0]);
  if (newest !== newestProblem) newestProblemAt = performance.now();
  newestProblem = newest;
  const byReason = [...Map.groupBy(problems, (problem) => problem.reason)];
  const turns = inTurns(byReason.map(([reason, group]) => makeProblemItem(reason, group)));
  find("problems-panel").hidden = turns.length === 0;
  if (turns.length === 0) return;
  const turn = Math.floor((performance.now() - newestProblemAt) / TURN_MILLIS) % turns.length;
  setText(find("problems-note"), turns.length > 1 ? `page ${turn + 1} of ${turns.length}` : "");
  find("join-problems").replaceChildren(...turns[turn]);
}
