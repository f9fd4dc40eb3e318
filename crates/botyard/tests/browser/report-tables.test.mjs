// A report's bracket, rounds, crosstable and lists of matches against the results, in Chromium.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { cleanUp, closePage, fileUrlOf, openPage, startViewer } from "./harness.mjs";
import {
  ARABIC,
  HEBREW,
  manyBots,
  PHONE,
  playerIn,
  playTournament,
  pointsOf,
  readRows,
  runLeftToRight,
  shownStandings,
  storedStandings,
  WIDE,
} from "./tournaments.mjs";

after(cleanUp);

const openReport = (folder, settings) => openPage(fileUrlOf(`${folder}/report.html`), settings);

/** Each card of a bracket or of the rounds, with its place on the page and its upright line. */
function readCards(page) {
  return page.$$eval("#bracket .table", (cards) =>
    cards.map((card) => {
      const texts = (selector) => [...card.querySelectorAll(selector)].map((e) => e.textContent);
      const cell = card.closest("td") ?? card;
      const { top, bottom, left, right } = cell.getBoundingClientRect();
      const upright = getComputedStyle(cell, "::after");
      return {
        names: texts(":scope > :not(small) bdi"),
        points: texts(":scope > span:nth-of-type(even)"),
        winners: texts(".won bdi"),
        note: texts("small").join(),
        tree: [...document.querySelectorAll(".bracket")].indexOf(card.closest(".bracket")),
        heading: [...(card.closest(".bracket")?.rows[0].cells ?? [])].find(
          (head) => Math.abs(head.getBoundingClientRect().left - left) < 1,
        )?.textContent,
        left,
        right,
        middle: (top + bottom) / 2,
        line: [top + parseFloat(upright.top), bottom - parseFloat(upright.bottom)],
      };
    }),
  );
}

/** Checks that the cards of one round are its tables, with their points. */
function checkRound(cards, records, round) {
  const played = records.filter((record) => record.round === round);
  const tables = played.map((record) => record.players.map((player) => player.name).sort());
  const shown = cards.filter((card) => card.names.length > 1);
  const shownTables = shown.map((card) => card.names.toSorted().join());
  assert.deepEqual(new Set(shownTables), new Set(tables.map(String)));
  for (const { names, points } of shown) {
    assert.deepEqual(
      points,
      names.map((name) => `${pointsOf(played, name)}`),
    );
  }
}

/** Checks that an unbroken line leads to a card from the last table of each of its bots. */
function checkLines(cards, next) {
  const toTheLeft = cards.filter((card) => card.tree === next.tree && card.left < next.left);
  if (toTheLeft.length === 0) return;
  const column = toTheLeft.filter((card) => Math.abs(card.right - next.left) < 1);
  const before = next.names.map((name) =>
    column.find((card) => (card.winners[0] ?? card.names[0]) === name),
  );
  const middles = [next, ...before].map((card) => card.middle);
  let reached = Math.min(...middles);
  for (const card of before) {
    assert.ok(Math.abs(card.line[0] - reached) < 1, `${next.names}`);
    reached = card.line[1];
  }
  assert.ok(Math.abs(reached - Math.max(...middles)) < 1, `${next.names}`);
}

for (const [game, count, seats] of [
  ["ants", 37, 2],
  ["empire", 11, 3],
  ["ao-effect", 2, 2],
]) {
  test(`the bracket of ${count} bots in ${game} leads to the champion`, async () => {
    const flags = ["--format", "knockout", "--seats", `${seats}`];
    const summary = playTournament(game, game, manyBots(count), ...flags);
    const page = await openReport(game);
    const champion = summary.standings[0].name;
    assert.equal(await page.locator("#winner").textContent(), `Champion: ${champion}`);
    assert.deepEqual(await shownStandings(page), storedStandings(summary));

    const cards = await readCards(page);
    const under = (heading) => cards.filter((card) => card.heading === heading);
    assert.deepEqual(under("Champion")[0].names, [champion]);
    const columns = [];
    for (let round = 1; round < summary.records.at(-1).round; round++) {
      columns.push(under(`Round ${round}`));
    }
    columns.push(under("Final"));
    for (const [index, column] of columns.entries()) checkRound(column, summary.records, index + 1);
    for (const card of cards) checkLines(cards, card);
    for (const { round, winner, tie_break: tieBreak, scores } of summary.ties ?? []) {
      const { note } = columns[round - 1].find((card) => card.winners.includes(winner));
      const byScore = `total score, ${scores[0]} to ${Math.max(...scores.slice(1))}`;
      assert.ok(
        note.endsWith(`${winner} won by ${tieBreak.by === "lot" ? "lot" : byScore}.`),
        note,
      );
    }
    const explained = columns.flat().filter((card) => card.note);
    assert.equal(explained.length, summary.ties?.length ?? 0);
    assert.deepEqual(await clippedParts(page), []);
    await closePage(page);
  });
}

/** The ids of the sections in which something has to be scrolled sideways. */
function clippedParts(page) {
  return page.$$eval("html, section, .scrolls", (parts) =>
    parts
      .filter((part) => part.scrollWidth > part.clientWidth)
      .map((part) => part.closest("section")?.id ?? "the page"),
  );
}

test("a large Swiss tournament fits a wide screen, and keeps its names on a phone", async () => {
  const summary = playTournament(
    "swiss",
    "ants",
    manyBots(45),
    "--format",
    "swiss",
    "--rounds",
    "3",
  );
  const page = await openReport("swiss", WIDE);
  assert.deepEqual(await clippedParts(page), []);
  const cards = await readCards(page);
  for (const round of [1, 2, 3]) {
    checkRound(cards.slice(23 * (round - 1), 23 * round), summary.records, round);
  }

  await page.setViewportSize(PHONE.viewport);
  const clipped = await clippedParts(page);
  assert.ok(!clipped.includes("the page") && !clipped.includes("bracket"), `${clipped}`);
  const losses = await page.locator("#standings td:nth-last-child(2)").first().boundingBox();
  assert.ok(losses.x + losses.width < PHONE.viewport.width);
  for (const section of ["#standings", "#crosstable"]) {
    const name = page.locator(`${section} tbody bdi`).nth(7);
    await name.scrollIntoViewIfNeeded();
    await page.locator(`${section} .scrolls`).evaluate((box) => box.scrollBy(5000, 0));
    const { x, y } = await name.boundingBox();
    const seen = await page.evaluate(
      (at) => document.elementFromPoint(...at)?.textContent,
      [x + 3, y + 5],
    );
    assert.equal(seen, summary.standings[7].name);
  }
  await closePage(page);
});

/** What a row of a pair's list must say of a match. */
function expectedRow(record, names) {
  const sides = names.map((name) => playerIn(record, name));
  const scores = sides.map(({ score, seat, rank }) => `${score} seat ${seat}, rank ${rank} of 3`);
  const [ahead, behind] = sides.toSorted((one, other) => one.rank - other.rank);
  const deciding = record.ranked_by.find(
    ({ values }) => values[ahead.seat] !== values[behind.seat],
  );
  let outcome = "Level";
  if (deciding?.by === "survival") {
    outcome = `${ahead.name} is ahead because ${behind.name} was eliminated`;
  } else if (deciding) {
    const values = `${deciding.values[ahead.seat]} to ${deciding.values[behind.seat]}`;
    outcome = `${ahead.name} is ahead by ${deciding.by}, ${values}`;
  }
  return [`match ${record.match}`, ...scores, outcome];
}

for (const [game, format] of [
  ["ants", "round-robin"],
  ["empire", "gauntlet"],
  ["ao-effect", "round-robin"],
]) {
  test(`each cell of a ${format} in ${game} has the pair's share and matches`, async () => {
    const bots = ["Ada=idle", "Ben=champion", "Cy=greedy", "Di=idle"];
    const flags = ["--format", format, "--seats", "3"];
    const { standings, records } = playTournament(`pairs-${game}`, game, bots, ...flags);
    const page = await openPage(await startViewer(`pairs-${game}`));
    const names = standings.map((row) => row.name);
    const cells = await page.$$eval("#crosstable td a", (links) =>
      links.map((link) => [
        link.closest("tr").rowIndex,
        link.parentNode.cellIndex,
        link.text,
        link.href,
      ]),
    );
    assert.equal(cells.length, 12);
    for (const [row, column, percent, target] of cells) {
      const pair = [names[row - 1], names[column - 1]];
      const met = records.filter((record) => pair.every((name) => playerIn(record, name)));
      const duels = met.map((record) => ({ players: pair.map((name) => playerIn(record, name)) }));
      assert.equal(percent, `${Math.round((100 * pointsOf(duels, pair[0])) / met.length)}`);
      await page.goto(target);
      const [head, ...rows] = await readRows(page, "#pair tr");
      assert.deepEqual(
        head.slice(1, 3),
        pair.map((name) => `Score of ${name}`),
      );
      assert.deepEqual(
        rows,
        met.map((record) => expectedRow(record, pair)),
      );
    }
    await closePage(page);
  });
}

test("names from right to left reorder neither numbers nor each other", async () => {
  const bots = [`${HEBREW}=idle`, `${ARABIC}=idle`];
  const summary = playTournament("rtl", "ants", bots, "--format", "knockout");
  const page = await openReport("rtl");
  const [{ winner, losers }] = summary.ties;
  const note = page.locator("#standings p", { hasText: "was level with" });
  assert.ok(await runLeftToRight(note, ["round", "1", winner, losers[0], "points"]));
  assert.ok(
    await runLeftToRight(page.locator("#cross-0 th"), [`${winner === HEBREW ? 1 : 2}`, HEBREW]),
  );
  await page.locator("#crosstable td a").first().click();
  assert.ok(await runLeftToRight(page.locator(":target h2"), [HEBREW, "and", ARABIC]));
  assert.ok(await runLeftToRight(page.locator(":target .tally"), [HEBREW, "0", ARABIC, "0", "2"]));
  await closePage(page);
});
