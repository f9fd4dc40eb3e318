// The lobby page's standings, which have a row for everyone who is there, and say what each does.

import { find, make, setText } from "botyard/dom.js";
import { makeName } from "botyard/players.js";

/**
 * @import { LobbyStanding, LobbyStatus } from "botyard/messages.js"
 * @typedef {"playing" | "waiting" | "paid" | "unpaid" | "away" | "none"} State
 * @typedef {{name: string, state: State, standing?: LobbyStanding}} Row
 */

/** A bot is in no list for a moment between its match and its next registration. */
const REJOIN_MILLIS = 2000;
/** A class that does not fit is shown page by page. */
const PAGE_MILLIS = 8000;
/** The least and the greatest height of a row, and the least width of a table. */
const ROW_REMS = 1.45;
const TALL_ROW_REMS = 2;
const TABLE_REMS = 14;
/** A longer name, such as the address of a bot without one, is set smaller. */
const LONG_NAME = 14;

/** @type {Map<string, {state: State, at: number}>} what each bot has lately been seen to do */
const lastSeen = new Map();
let shownJson = "";

/** @param {LobbyStatus} status */
function noteStates({ waiting, playing, countdown, isClosed }) {
  const at = performance.now();
  for (const { name, hasPaid } of waiting) {
    const inArena = hasPaid ? "paid" : "unpaid";
    lastSeen.set(name, { state: countdown ? inArena : "waiting", at });
  }
  for (const name of playing) lastSeen.set(name, { state: "playing", at });
  for (const [name, seen] of lastSeen) {
    if (isClosed || at - seen.at > REJOIN_MILLIS) lastSeen.delete(name);
  }
}

/**
 * Those in the standings, and then those who are not there yet.
 * @param {LobbyStatus} status
 * @param {LobbyStanding[]} standings
 * @returns {Row[]}
 */
function listRows({ ownBots, isClosed, standings: latest }, standings) {
  /** @type {(name: string) => State} */
  const stateOf = (name) =>
    lastSeen.get(name)?.state ?? (isClosed || ownBots.includes(name) ? "none" : "away");
  const ranked = new Map(standings.map((standing) => [standing.name, standing]));
  const everyone = new Set([...lastSeen.keys(), ...latest.map((standing) => standing.name)]);
  const newcomers = [...everyone].filter((name) => !ranked.has(name)).sort();
  const names = [...ranked.keys(), ...newcomers];
  return names.map((name) => ({ name, state: stateOf(name), standing: ranked.get(name) }));
}

/**
 * The cells after a bot's name, by their classes.
 * @param {LobbyStanding | undefined} standing
 * @returns {Record<string, string>}
 */
function describe(standing) {
  if (!standing) return {};
  const { rating, high, wins, draws, losses, percent } = standing;
  const figures = { record: `${wins}–${draws}–${losses}`, percent: `${percent.toFixed(0)}%` };
  if (rating === null || high === null) return figures;
  return { ...figures, rating: rating.toFixed(0), margin: `±${(high - rating).toFixed(0)}` };
}

const WIDE_COLUMNS = { rating: "Rating", margin: "95%", record: "W–D–L", percent: "Beaten" };
const NARROW_COLUMNS = { rating: "Rating" };

/**
 * @param {Row[]} rows
 * @param {Record<string, string>} columns the title of each column after the name, by its class
 */
function makeTable(rows, columns) {
  const titles = Object.entries({ rank: "#", name: "Name", ...columns });
  const heads = titles.map(([kind, title]) => make("th", { class: kind, scope: "col" }, title));
  const body = make("tbody", {});
  for (const { name, state, standing } of rows) {
    const figures = describe(standing);
    const mark = make("span", { class: "state" });
    const label = makeName(name);
    label.classList.toggle("long", name.length > LONG_NAME);
    const cells = [
      make("td", { class: "rank" }, `${standing?.rank ?? ""}`),
      make("td", { class: "name", title: name }, mark, label),
      ...Object.keys(columns).map((kind) => make("td", { class: kind }, figures[kind] ?? "")),
    ];
    body.append(make("tr", { "data-state": state }, ...cells));
  }
  return make("table", {}, make("thead", {}, make("tr", {}, ...heads)), body);
}

/** @param {Row[]} rows */
function makeLegend(rows) {
  const words = { playing: "playing", waiting: "waiting", paid: "paid", unpaid: "not paid" };
  return Object.entries(words).flatMap(([state, word]) => {
    const count = rows.filter((row) => row.state === state).length;
    const mark = make("span", { class: "state" });
    return count > 0 ? [make("span", { "data-state": state }, mark, `${count} ${word}`)] : [];
  });
}

/** How many rows and tables there is room for, and whether one table has room for all columns. */
function measureRoom() {
  const { clientWidth, clientHeight } = find("standings");
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  return {
    height: clientHeight / rem,
    rows: Math.max(1, Math.floor(clientHeight / (ROW_REMS * rem)) - 1),
    tables: Math.max(1, Math.floor(clientWidth / (TABLE_REMS * rem))),
    isWide: clientWidth > 1.5 * TABLE_REMS * rem,
  };
}

/**
 * @param {LobbyStatus} status
 * @param {LobbyStanding[]} standings
 * @param {string} note what the standings do not count, if anything
 */
export function showRoster(status, standings, note) {
  noteStates(status);
  const rows = listRows(status, standings);
  find("roster-legend").replaceChildren(...makeLegend(rows));
  // The results give way to a class that would not fit beside them.
  find("lobby").classList.remove("crowded");
  let room = measureRoom();
  if (rows.length > room.rows * room.tables) {
    find("lobby").classList.add("crowded");
    room = measureRoom();
  }
  const pages = Math.max(1, Math.ceil(rows.length / (room.rows * room.tables)));
  const page = Math.floor(performance.now() / PAGE_MILLIS) % pages;
  const perPage = Math.ceil(rows.length / pages);
  const shown = rows.slice(page * perPage, (page + 1) * perPage);

  const notes = note ? [note] : [];
  if (pages > 1) notes.push(`page ${page + 1} of ${pages}`);
  setText(find("roster-note"), notes.join(", "));

  const json = JSON.stringify([shown, room]);
  if (json === shownJson) return;
  shownJson = json;
  const count = Math.ceil(shown.length / room.rows);
  const perTable = Math.ceil(shown.length / count);
  const columns = count === 1 && room.isWide ? WIDE_COLUMNS : NARROW_COLUMNS;
  const tables = Array.from({ length: count }, (_, index) =>
    makeTable(shown.slice(index * perTable, (index + 1) * perTable), columns),
  );
  const rowRems = Math.min(TALL_ROW_REMS, room.height / (perTable + 1));
  find("standings").style.setProperty("--row-height", `${rowRems}rem`);
  find("standings").replaceChildren(...tables);
}
