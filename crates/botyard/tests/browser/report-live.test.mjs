// How a tournament's report follows its folder, and how it leads to the matches, in Chromium.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";

import {
  cleanUp,
  closePage,
  fileUrlOf,
  openPage,
  pathOf,
  run,
  start,
  startViewer,
  waitForText,
  writeFile,
} from "./harness.mjs";
import { playTournament, readRecords, shownStandings, storedStandings } from "./tournaments.mjs";

after(cleanUp);

/** A hive that holds. Its trial and each match start it once, and it waits for `go-N` each time. */
const GATED_HIVE = `
echo >> starts
until [ -e go-$(wc -l < starts) ] || [ -e go-all ]; do sleep 0.02; done
while read -r request; do echo '["H","H","H"]'; done`;

/** A hive that outlives its trial, and no match. */
const DYING_HIVE = `
for round in 1 2 3 4 5 6 7; do read -r request; echo '["H","H","H"]'; done
echo SECRETLOG >&2; exit 1`;

/** Waits until the viewer shows a match of these players. */
async function waitForMatch(page, record) {
  await page.locator("#board[data-frame]").waitFor();
  for (const { name } of record.players) await waitForText(page, "#scoreboard", name);
}

test("an open page follows a run through an interruption to its end", async () => {
  writeFile("hive.sh", GATED_HIVE);
  const bots = ["slow=stdio:sh hive.sh", "greedy"];
  const flags = "--games 2 --jobs 1 --set rounds=20 --no-timeout --out live".split(" ");
  const first = start("tournament", "ants", ...bots, ...flags);
  while (!existsSync(pathOf("starts"))) await setTimeout(20);
  const page = await openPage(await startViewer("live"));
  await waitForText(page, "#progress", "Botyard is getting the bots ready.");
  for (const name of ["go-1", "go-2"]) writeFile(name, "");
  await waitForText(page, "#progress", "Running. Matches played: 1 of 4.");
  writeFile("go-3", "");
  await waitForText(page, "#progress", "Running. Matches played: 2 of 4.");

  await first.stop();
  await waitForText(page, "#progress", "Interrupted. Matches played: 2 of 4.");
  assert.equal(readRecords("live").length, 2);

  writeFile("go-all", "");
  const summary = JSON.parse(run("tournament", "ants", ...bots, ...flags, "--json"));
  await waitForText(page, "#progress", "Over. All 4 matches have been played.");
  assert.deepEqual(await shownStandings(page), storedStandings(summary));
  await closePage(page);
});

test("a page follows a folder that is made anew, and says when its server has gone", async () => {
  playTournament("anew", "ants", ["Ada=greedy", "Ben=idle"]);
  const viewer = start("view", "anew", "--public");
  const url = await viewer.waitFor("watch at ");
  const page = await openPage(url);
  await waitForText(page, "#standings", "Ada");
  rmSync(pathOf("anew"), { recursive: true });
  await waitForText(page, "#progress", "The folder has no tournament now.");

  const summary = playTournament("anew", "empire", ["Cy=idle", "Di=greedy", "Ed=random"]);
  await waitForText(page, "#progress", "Over.");
  assert.equal(await page.title(), "empire tournament · Botyard");
  assert.deepEqual(await shownStandings(page), storedStandings(summary));
  const match = await openPage(`${url}matches/1/`);
  await waitForMatch(match, summary.records[0]);
  assert.match(await match.title(), /empire/);
  await closePage(match);

  await viewer.stop();
  await waitForText(page, "#stale", "The server cannot be reached.");
  page.problems = page.problems.filter((problem) => !problem.startsWith("Failed to load"));
  await closePage(page);
});

test("from disk, a match gives a command that plays it, also after a move", async () => {
  const { records } = playTournament("cup", "ao-effect", ["Ada=greedy", "Ben=idle", "Cy=random"]);
  renameSync(pathOf("cup"), pathOf("Ada's cup"));
  const page = await openPage(fileUrlOf("Ada's cup/report.html"));
  await page.locator("#crosstable td a").last().click();
  const link = page.locator(":target a.match").last();
  const name = await link.textContent();
  await link.click();
  await waitForText(page, "dialog[open] h2", `Watch ${name}`);

  const command = await page.locator("dialog pre").first().textContent();
  const path = command.match(/^botyard view '(.*)'$/)[1].replaceAll("'\\''", "'");
  const record = records.find((each) => `match ${each.match}` === name);
  assert.equal(JSON.parse(run("verify", path, "--json")).digest, record.digest);
  await closePage(page);
  const match = await openPage(await startViewer(path));
  await waitForMatch(match, record);
  await closePage(match);
});

test("an exported tournament plays each match from disk, and has nothing private", async () => {
  writeFile("SECRET.sh", DYING_HIVE);
  const { records } = playTournament("mail", "ants", ["stdio:sh SECRET.sh", "Ada=greedy"]);
  run("export", "mail", "--include-private");
  assert.match(readFileSync(pathOf("mail-pages/report.html"), "utf8"), /SECRETLOG/);
  run("export", "mail");
  assert.doesNotMatch(readFileSync(pathOf("mail-pages/report.html"), "utf8"), /SECRET/);
  assert.equal(readdirSync(pathOf("mail-pages")).length, records.length + 1);
  assert.throws(() => run("export", "mail", "-o", "mail"), /it has other files in it/);

  rmSync(pathOf("mail"), { recursive: true });
  const page = await openPage(fileUrlOf("mail-pages/report.html"));
  await waitForText(page, "#bot-0", "Crashed in 2 of 2 matches.");
  await page.locator("#crosstable td a").first().click();
  await page.locator(":target").getByRole("link", { name: "match 2" }).click();
  await waitForMatch(page, { players: [{ name: "bot-1" }, { name: "Ada" }] });
  await closePage(page);
});

test("a match whose replay is missing is no link, and a folder without any says so", async () => {
  const bots = ["Ada=greedy", "Ben=idle"];
  playTournament("bare", "empire", bots);
  rmSync(pathOf("bare/replays/match-000001.replay"));
  const url = await startViewer("bare");
  const page = await openPage(`${url}?bot=0&opponent=1`);
  const names = await page.locator(".match").allTextContents();
  assert.deepEqual(names, ["match 1 (no replay)", "match 2"]);
  assert.deepEqual(await page.locator("a.match").allTextContents(), ["match 2"]);
  await closePage(page);

  rmSync(pathOf("bare/replays"), { recursive: true });
  playTournament("bare", "empire", bots);
  for (const place of [url, fileUrlOf("bare/report.html")]) {
    const report = await openPage(place);
    await waitForText(report, "#no-replays", "has no replays");
    assert.equal(await report.locator("a.match").count(), 0);
    await closePage(report);
  }
});
