// Frames and requests travel in short forms. What a page makes of them must be exactly what was
// played, from a server and from an exported file.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";

import * as harness from "./harness.mjs";

const { closePage, fileUrlOf, openPage, pathOf, run, startViewer, waitForText, writeFile } =
  harness;

after(harness.cleanUp);

/** Its messages have all that is hard to write as JSON in the same way twice. */
const ODD_LUA = String.raw`
Handlers.add("odd", function(message) return message.Event == "Started-Game" end, function()
  local tags = { ["7"] = "x", __proto__ = "y", Cron = "z", Action = 'a"\\\1\127 é😀' }
  Send({ Target = ao.id, Tags = tags, Data = '}{"a":{}}\n}' })
  Send({ Target = ao.id, Data = "" })
  Send({ Target = ao.id })
end)`;

/** It is refused in every turn, so its requests have a status with quotes in it. */
const REFUSED_PLAYER = `
import { createInterface } from "node:readline";
for await (const line of createInterface({ input: process.stdin })) {
  if (line.includes("yourid")) console.log('{"name":"odd"}');
  else if (line.includes("ERROR")) console.log('{"type":"pass"}');
  else console.log('{"type":"buy_town","nodeid":"\\\\"é"}');
}`;

writeFile("odd.lua", ODD_LUA);
writeFile("refused.mjs", REFUSED_PLAYER);

/** More players and settings for the games that have something odd to show. */
const EXTRAS = {
  ants: ["random", "--set", "rounds=200"],
  empire: ["stdio:node refused.mjs", "--no-timeout"],
  "ao-effect": ["odd.lua", "--set", "duration=90s", "--no-timeout"],
};

/** Runs in the page. Gives every frame, and each seat's requests, as the viewer unpacks them. */
async function unpackAll() {
  const { loadHeader, loadTimeline } = await import("botyard/source.js");
  const { loadExchanges, loadFrames } = await import("botyard/unpacking.js");
  const header = await loadHeader();
  let timeline = await loadTimeline(0, 0, 0);
  while (!timeline.ending) timeline = await loadTimeline(0, 0, 0);
  const frames = [];
  const seats = timeline.names.map(() => []);
  for (let chunk = 0; chunk * header.chunkSize < timeline.frames.length; chunk++) {
    frames.push(...(await loadFrames(chunk)));
    for (const [seat, requests] of seats.entries()) {
      for (const { request } of await loadExchanges(header, seat, chunk)) {
        if (request !== null) requests.push(request);
      }
    }
  }
  return JSON.stringify({ frames, seats });
}

function transcribedRequests(replay, seat) {
  const lines = run("transcript", replay, "--seat", `${seat}`, "--json").trim().split("\n");
  const entries = lines.map((line) => JSON.parse(line));
  return entries.map(({ request }) => request).filter((request) => request !== null);
}

const games = run("games", "--json")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
for (const { game } of games) {
  test(`${game}: a server's page and an exported one have the transcript's requests`, async () => {
    const replay = `${game}.replay`;
    const match = ["champion", "greedy", ...(EXTRAS[game] ?? []), "--seed", "3"];
    const { players } = JSON.parse(run("play", game, ...match, "--replay", replay, "--json"));
    run("export", replay, "--include-private");

    const unpacked = [];
    for (const url of [await startViewer(replay), fileUrlOf(`${game}.html`)]) {
      // The page's policy lets only its own scripts import its modules.
      const page = await openPage(`${url}#frame=0`, { bypassCSP: true });
      unpacked.push(await page.evaluate(unpackAll));
      await closePage(page);
    }
    assert.ok(unpacked[0] === unpacked[1], "the export differs from the server");

    const { frames, seats } = JSON.parse(unpacked[0]);
    assert.deepEqual(
      frames.at(-1).scores,
      players.map(({ score }) => score),
    );
    assert.deepEqual(
      frames.at(-1).ranks,
      players.map(({ rank }) => rank),
    );
    for (const [seat, exchanges] of seats.entries()) {
      const requests = transcribedRequests(replay, seat);
      assert.ok(requests.length > 0);
      assert.equal(exchanges.length, requests.length);
      for (const [index, request] of exchanges.entries()) assert.equal(request, requests[index]);
    }
  });
}

test("an exported page says what it had no room for, and shows the rest", async () => {
  run("play", "ants", "greedy", "idle", "--set", "rounds=200", "--replay", "full.replay");
  run("export", "full.replay");
  // A full page lacks just such elements.
  const lacking = /<script type="text\/plain" id="(seats\/[123]|scenes\/3)">[^<]*<\/script>/g;
  writeFile("full.html", readFileSync(pathOf("full.html"), "utf8").replace(lacking, ""));

  const page = await openPage(`${fileUrlOf("full.html")}#step=100&seat=0`);
  await waitForText(page, "#notice", "no room for the bots' views of round 100");
  await page.keyboard.press("0");
  await waitForText(page, "#caption", /round 100/i);
  await page.keyboard.press("End");
  await waitForText(page, "#notice", "no room for the end");
  await waitForText(page, "#caption", /round 100/i);
  await closePage(page);
});
