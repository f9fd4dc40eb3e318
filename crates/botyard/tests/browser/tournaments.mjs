// Plays tournaments for the tests of the report, and reads what their folders and pages hold.

import { readFileSync } from "node:fs";

import { pathOf, run } from "./harness.mjs";

export const HEBREW = "נמלים";
export const ARABIC = "فريق النمل";
export const PHONE = { viewport: { width: 390, height: 844 } };
export const WIDE = { viewport: { width: 1920, height: 1080 } };

/** The settings that make a match of each game short. */
export const SHORT = {
  ants: ["--set", "rounds=30"],
  empire: ["--set", "rounds=5"],
  "ao-effect": ["--set", "wait=2s", "--set", "duration=8s"],
};

/** Plays a tournament of short matches into `folder`, and gives its JSON with its `records`. */
export function playTournament(folder, game, bots, ...flags) {
  const usual = [...SHORT[game], "--games", "1", "--seed", "1", "--no-sandbox", "--json"];
  const summary = JSON.parse(run("tournament", game, ...bots, ...usual, ...flags, "--out", folder));
  return { ...summary, records: readRecords(folder) };
}

/** The lines of a folder's `results.jsonl`, in the order of the matches. */
export function readRecords(folder) {
  const lines = readFileSync(pathOf(`${folder}/results.jsonl`), "utf8").split("\n");
  const records = lines.filter(Boolean).map((line) => JSON.parse(line));
  return records.sort((one, other) => one.match - other.match);
}

/** So many built-in bots of different strengths, called `b0`, `b1` and so on. */
export function manyBots(count) {
  const levels = ["greedy", "idle", "random"];
  return Array.from({ length: count }, (_, index) => `b${index}=${levels[index % levels.length]}`);
}

export const playerIn = (record, name) => record.players.find((player) => player.name === name);

/** A bot's points in these matches: one for each opponent behind it, and half for a tie. */
export function pointsOf(records, name) {
  let points = 0;
  for (const record of records) {
    const own = playerIn(record, name);
    for (const other of own ? record.players : []) {
      if (other !== own) points += (1 + Math.sign(other.rank - own.rank)) / 2;
    }
  }
  return points;
}

/** The text of each cell in each of these rows. */
export function readRows(page, selector) {
  return page.$$eval(selector, (rows) =>
    rows.map((row) => [...row.cells].map((cell) => cell.textContent.trim())),
  );
}

/** The rank, name, wins, draws and losses in each row of the page's standings. */
export async function shownStandings(page) {
  const rows = await readRows(page, "#standings tbody tr");
  return rows.map(([rank, name, , , , ...counts]) => [rank, name, ...counts.slice(0, 3)].join());
}

/** The same of a tournament's JSON. */
export function storedStandings({ standings }) {
  return standings.map((row) => [row.rank, row.name, row.wins, row.draws, row.losses].join());
}

/** Whether the words are on the screen in this order, from left to right. */
export function runLeftToRight(locator, words) {
  return locator.evaluate((element, wanted) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const edges = [];
    let node = walker.nextNode();
    let from = 0;
    for (const word of wanted) {
      while (!node.data.includes(word, from)) [node, from] = [walker.nextNode(), 0];
      const range = new Range();
      range.setStart(node, node.data.indexOf(word, from));
      from = range.startOffset + word.length;
      range.setEnd(node, from);
      edges.push(range.getBoundingClientRect().left);
    }
    return edges.every((edge, index) => index === 0 || edge > edges[index - 1]);
  }, words);
}
