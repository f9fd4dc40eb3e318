// A host's page for the projector, in Chromium, against what the host has stored.

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";

import { cleanUp, closePage, openPage, start, waitForText, writeFile } from "./harness.mjs";
import { RunningHost, SHORT, post } from "./running-host.mjs";

after(cleanUp);

const GAMES = Object.keys(SHORT);
const CLASS = Array.from({ length: 24 }, (_, index) => `student-number-${index + 1}`);

/** Opens the projector's page. Its waits are long, as a shown match takes real time. */
async function openProjector(host, settings) {
  const page = await openPage(host.url, settings);
  page.setDefaultTimeout(120_000);
  return page;
}

/** Runs in the page: notes all that is on screen, many times a second. */
function recordScreen() {
  const texts = (root, selector) => [...root.querySelectorAll(selector)].map((e) => e.textContent);
  window.moments = [];
  setInterval(() => {
    const viewer = document.querySelector("#match");
    const inner = viewer?.contentDocument;
    if (!inner) return;
    const spoilers = [...inner.querySelectorAll("#charts, #marks, #position, #inspector")];
    const records = texts(document, "#standings td.record").filter(Boolean);
    window.moments.push({
      match: Number(viewer.dataset.match),
      frame: Number(inner.querySelector("#board").dataset.frame ?? 0),
      scores: texts(inner, "#scoreboard .score").map(Number),
      ending: inner.querySelector("#ending").hidden ? null : texts(inner, "#ending h2")[0],
      hasSpoiler: spoilers.some((element) => element.checkVisibility()),
      results: [...document.querySelectorAll("#results li")].map((li) => Number(li.dataset.match)),
      seatsCounted: records.flatMap((text) => text.split("–")).reduce((sum, n) => sum + +n, 0),
    });
  }, 30);
}

/** Checks that a match was shown to its true end, and that nothing told of it before. */
function assertShownWhole(number, moments, records) {
  const index = records.findIndex((record) => record.match === number);
  const { players } = records[index];
  const last = moments.findLast((moment) => moment.match === number);
  const scores = players.map((player) => player.score);
  assert.deepEqual(last.scores, scores);
  const winners = players.filter((player) => player.rank === 1);
  for (const { name } of winners) assert.ok(last.ending.includes(name), last.ending);
  assert.match(last.ending, winners.length === 1 ? /wins$/ : /draw$/);

  const end = moments.findIndex(({ match, frame }) => match === number && frame === last.frame);
  const seatsBefore = records.slice(0, index).flatMap((record) => record.players).length;
  for (const moment of moments.slice(0, end)) {
    const isSecret = !moment.results.includes(number) && moment.seatsCounted <= seatsBefore;
    assert.ok(isSecret && !moment.hasSpoiler, `match ${number}: ${JSON.stringify(moment)}`);
  }
}

/** Waits until the page shows the stored standings. */
async function waitForStandings(page, host) {
  const expected = host.standings.map(({ rank, name, rating, wins, draws, losses }) =>
    [rank, name, rating.toFixed(0), `${wins}–${draws}–${losses}`].join(),
  );
  await page.waitForFunction((expected) => {
    const rows = [...document.querySelectorAll("#standings tbody tr")];
    const cellsOf = (row) => [...row.querySelectorAll(".rank, .name, .rating, .record")];
    const shown = rows.map((row) => cellsOf(row).map((cell) => cell.textContent));
    return shown.map((cells) => cells.join()).join("\n") === expected;
  }, expected.join("\n"));
}

function startClass(host, count) {
  if (host.game === "ao-effect") return [host.join("Ada"), host.join("Ben")];
  const levels = { Ada: "champion", Ben: "greedy", Cy: "random", Di: "idle" };
  const bots = Object.entries(levels).slice(0, count);
  return bots.map(([name, level]) => host.join(name, level, "--rejoin"));
}

/** The names in the standings that can be read whole, without scrolling. */
function readWholeNames(page) {
  return page.$$eval("#standings td.name", (cells) => {
    const room = document.querySelector("#standings").getBoundingClientRect();
    const isWhole = (cell) =>
      [cell, ...cell.querySelectorAll("span")].every((e) => e.scrollWidth <= e.clientWidth) &&
      cell.getBoundingClientRect().bottom <= Math.min(room.bottom + 1, innerHeight);
    return cells.filter(isWhole).map((cell) => cell.textContent);
  });
}

async function readClock(page) {
  const [minutes, seconds] = (await page.locator("#clock-time").textContent()).split(":");
  return 60 * Number(minutes) + Number(seconds);
}

/** The seconds until the next round, as the arena tells a client. */
async function askTimeRemaining(socket) {
  socket.sendFrame({ Target: "game", Action: "GetGameState" });
  let received = "";
  for await (const bytes of socket) {
    received += bytes;
    const [, millis] = received.match(/TimeRemaining\D+(\d+),/) ?? [];
    if (millis) return millis / 1000;
  }
}

/** For each game, a wrong call to join and why it is refused. */
const WRONG_CALLS = {
  ants: [
    (host) => host.send(`{"action":"register","type":"hive","ip":"","port":"<b>"}`),
    '`port` must be a number from 1 to 65535, not "<b>"',
  ],
  empire: [
    (host) => host.send(post("/join", `{"port":"<b>"}`)),
    '`port` must be a number from 1 to 65535, not "<b>"',
  ],
  "ao-effect": [
    (host) => host.greet({ name: "Ada", key: "short" }),
    "`key` must have at least 16 characters",
  ],
};

async function watchToEachEnd(game) {
  const hasTables = game !== "ao-effect";
  const flags = [...SHORT[game], "--matches", hasTables ? "9" : "2"];
  const host = await RunningHost.start(game, `ends-${game}`, { flags });
  const page = await openProjector(host, { reducedMotion: "reduce" });
  await page.evaluate(recordScreen);
  if (hasTables) {
    host.join("First", "champion");
    host.join("Second", "random");
    await page.locator("#match").waitFor();
  }
  const bots = startClass(host, 4);
  await host.finished;
  const { records } = host;
  await page.waitForFunction((last) => {
    const { match, ending, results } = window.moments.at(-1) ?? {};
    return match === last && ending && results.includes(last);
  }, records.at(-1).match);

  const moments = await page.evaluate(() => window.moments);
  const shown = new Set(moments.map((moment) => moment.match));
  assert.ok(shown.size > 1 || !hasTables);
  for (const number of shown) assertShownWhole(number, moments, records);
  await waitForStandings(page, host);
  await waitForText(page, "#headline", "No more bots can join");
  assert.equal(await page.locator("#addresses").isVisible(), false);
  if (hasTables) await Promise.all(bots.map((bot) => bot.waitFor("the ")));
  else await Promise.all(bots.map((bot) => bot.stop()));
  await closePage(page);
}

/** At the normal speed, this match would outlast every wait of the test. */
async function watchLongMatch() {
  const rounds = 5000;
  const flags = ["greedy", "--set", `rounds=${rounds}`, "--set", "timeout=30s", "--matches", "1"];
  const host = await RunningHost.start("ants", "long", { flags });
  const page = await openProjector(host);
  await page.evaluate(recordScreen);
  host.join("Ada");
  await host.finished;
  await page.waitForFunction(() => window.moments.at(-1)?.ending);

  const moments = await page.evaluate(() => window.moments);
  assertShownWhole(1, moments, host.records);
  // A page that jumped ahead would have the ending too, but not the middle.
  assert.ok(moments.some(({ frame }) => frame > 0.2 * rounds && frame < 0.7 * rounds));
  await closePage(page);
}

async function watchSecretMatch() {
  const script = `echo SECRET >&2; until [ -e go ]; do sleep 0.05; done
      while read -r _; do echo SECRET; done`;
  const flags = [`stdio:sh -c '${script}'`, "--no-timeout", ...SHORT.ants, "--matches", "1"];
  const host = await RunningHost.start("ants", "fog", { flags });
  const page = await openProjector(host);
  host.join("Ada");
  await waitForText(page, "#standings [data-state=playing]", "Ada");
  assert.equal(await page.locator("iframe").count(), 0);
  assert.equal((await fetch(`${host.url}matches/1/scenes/0`)).status, 404);

  writeFile("go", "");
  await waitForText(page, "#results", "Ada");
  assert.match(host.records[0].players[0].detail, /SECRET/);
  for (const path of ["lobby", "matches/1/timeline", "matches/1/seats/0/0"]) {
    const response = await fetch(host.url + path);
    assert.ok(response.ok);
    assert.doesNotMatch(await response.text(), /SECRET/, path);
  }
  await closePage(page);
}

async function restartHost() {
  const flags = [...SHORT.empire, "--matches", "4"];
  const first = await RunningHost.start("empire", "again", { flags });
  startClass(first, 3);
  await first.finished;
  const page = await openProjector(first);
  await page.locator("#match").waitFor();
  await first.command.stop();
  await waitForText(page, "#headline", "The host is not running");
  await waitForStandings(page, first);
  await waitForText(page, "#roster-note", "as last known");

  const watchPort = new URL(first.url).port;
  const second = await RunningHost.start("empire", "again", { watchPort });
  await waitForText(page, "#addresses", second.address);
  await waitForText(page, "#warning", "Only this machine can reach that address");
  await waitForStandings(page, second);
  await page.close();
}

async function callWrongly(game, call, reason) {
  const host = await RunningHost.start(game, null);
  await call(host);
  const page = await openProjector(host);
  await waitForText(page, "#join-problems", "127.0.0.1: ");
  await waitForText(page, "#join-problems", reason);
  await closePage(page);
  const ownPage = await openPage(`http://${host.address}/`);
  await waitForText(ownPage, "#problems", reason);
  await closePage(ownPage);
}

async function fillArena() {
  const flags = ["--players", "3", "--set", "wait=30min"];
  const host = await RunningHost.start("ao-effect", null, { flags });
  const [client] = await Promise.all(CLASS.map((name) => host.greet({ name })));
  await host.greet({ key: "short" });
  const page = await openProjector(host);
  await waitForText(page, "#roster-legend", "24 not paid");
  await waitForText(page, "#join-problems", "`key`");
  assert.deepEqual((await readWholeNames(page)).sort(), CLASS.toSorted());

  // A student types what the page says. Ada's process may be open in another test.
  const commands = await page.locator("#round-entry code").allTextContents();
  const zoe = start("aos", "Zoe", "--fresh", "--connect", host.address);
  zoe.stdin.write(`${commands.join("\n")}\n`);
  await waitForText(page, "#standings [data-state=paid]", "Zoe");
  await waitForText(page, "#clock", "1 paid, of the 3 that it needs");

  // The arena's own answer lies between what the page shows before and after it.
  const before = await readClock(page);
  const remaining = await askTimeRemaining(client);
  await page.waitForFunction((limit) => {
    const [minutes, seconds] = document.querySelector("#clock-time").textContent.split(":");
    return 60 * minutes + +seconds < limit;
  }, remaining);
  assert.ok(remaining <= before && before <= 1800, `${remaining} ${before}`);
  await zoe.stop();
  await closePage(page);
}

describe("the projector", { concurrency: 3 }, () => {
  test("plays a long match faster, so that it ends in time", watchLongMatch);

  for (const game of GAMES) {
    test(`plays ${game} to each end, with reduced motion, and gives no end away`, () =>
      watchToEachEnd(game));
  }

  test("shows no match while it is played, and no bot's log after it", watchSecretMatch);

  test("has the standings again when its host is started again", restartHost);

  for (const [game, [call, reason]] of Object.entries(WRONG_CALLS)) {
    test(`says why a bot cannot join ${game}, and so does its owner's page`, () =>
      callWrongly(game, call, reason));
  }

  test("has room for 24 names, and says how and by when to enter a round", fillArena);
});
