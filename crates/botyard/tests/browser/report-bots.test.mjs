// What a report's section says of a bot that did badly, against the results, in Chromium.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { cleanUp, closePage, fileUrlOf, openPage, run, start, writeFile } from "./harness.mjs";
import { playerIn, playTournament } from "./tournaments.mjs";

after(cleanUp);

/** A hive that holds, and runs `mistake` in place of its answer from round 8, after its trial. */
const hive = (mistake) => `
round=0
while read -r request; do
  round=$((round + 1))
  if [ $round -ge 8 ]; then ${mistake}; else echo '["H","H","H"]'; fi
done`;

/** A player of `empire` that gives `command` and then passes, in each turn. */
const player = (command) => `
read -r request; echo '{"name":"x"}'
while read -r request; do echo '${command}'; read -r request; echo '{"type":"pass"}'; done`;

const FAILING_HANDLERS = `Handlers.add("Tick", function() error("no tick") end)
Handlers.add("Announcement", function(msg) return msg.Missing.Field end)`;
const WRONG_WAY = `Handlers.add("Tick", function()
  Send({ Target = Game, Action = "PlayerMove", Direction = "Sideways" })
  Send({ Target = ao.id, Action = "Tick" })
end)`;
const ONE_STEP = `Handlers.add("Tick", function()
  Send({ Target = Game, Action = "PlayerMove", Direction = "Up" })
end)`;

/** For each game, its bots with their code, and the problems that their sections must list. */
const CASES = {
  ants: {
    holder: [hive(`echo '["H","H","H"]'`), { "Never moved": [/all its ants held/] }],
    illegal: [hive(`echo '["UP"]'`), { "Broke the protocol": [/^in round 8: /] }],
    crasher: [
      hive("echo Traceback >&2; echo '  KeyError' >&2; exit 3"),
      { Crashed: [/^in round 8: .*status 3.*Traceback\n {2}KeyError$/s] },
    ],
  },
  empire: {
    passer: [player('{"type":"pass"}'), { "Never moved": [/no legal command other than pass/] }],
    illegal: [
      player('{"type":"buy_town","nodeid":"nowhere"}'),
      { "Had replies refused": [/^round 1: .*nowhere/], "Never moved": [/other than pass/] },
    ],
  },
  "ao-effect": {
    silent: ["local loaded = true", { "Never moved": [/it sent the game nothing/] }],
    failing: [
      FAILING_HANDLERS,
      {
        "Had Lua errors": [/Announcement.*lua:2: .*Missing/, /Tick.*lua:1: no tick/],
        "Never moved": [/it sent the game nothing/],
      },
    ],
    lost: [WRONG_WAY, { "Never moved": [/refused all its moves.*Sideways.*Invalid direction/] }],
    tired: [ONE_STEP, { "Went silent": [/went silent at 0:00.*PlayerMove/] }],
  },
};

/** Writes a bot's file, and gives its spec. */
function writeBot(game, name, code) {
  const file = game === "ao-effect" ? `./${name}.lua` : `./${game}-${name}.sh`;
  writeFile(file, code);
  return game === "ao-effect" ? file : `stdio:sh ${file}`;
}

const sectionOf = (page, name) =>
  page.locator(".bot", { has: page.locator(`h3 bdi:text-is("${name}")`) });

/** Each problem in a section, with its quotes less the links before them. */
function readProblems(section) {
  return section.locator(".problem").evaluateAll((problems) =>
    problems.map((problem) => ({
      label: problem.querySelector("strong").textContent,
      sentence: problem.querySelector("p").textContent,
      quotes: [...problem.querySelectorAll(".example")].map((quote) =>
        quote.textContent.replace(/^match \d+: /, ""),
      ),
    })),
  );
}

/** Checks a section's figures, and that its reasons account for each loss. */
async function checkResults(section, { standings, records }, name) {
  const row = standings.find((standing) => standing.name === name);
  const played = records.filter((record) => playerIn(record, name));
  const mean = (players) => players.reduce((sum, { score }) => sum + score, 0) / players.length;
  const own = played.map((record) => playerIn(record, name));
  const others = played.flatMap((record) => record.players).filter((each) => !own.includes(each));
  const [rating, tally, ...means] = await section.locator("dd").allTextContents();
  assert.ok(Math.abs(rating - row.rating) <= 0.5);
  assert.equal(tally, `${row.wins}–${row.draws}–${row.losses}`);
  assert.ok(Math.abs(means[0] - mean(own)) < 0.06 && Math.abs(means[1] - mean(others)) < 0.06);
  assert.match(await section.locator("h3").textContent(), new RegExp(`rank ${row.rank} of`));

  let losses = 0;
  for (const sentence of await section.locator(".losses").allTextContents()) {
    const [, count, reason, number] = sentence.match(/^It lost (\d+) \w+ (.*)[:,] .*match (\d+)/);
    const record = records[number - 1];
    const loser = playerIn(record, name);
    const winner = record.players.find((each) => each.rank === 1);
    const { by } = record.ranked_by.find(
      ({ values }) => values[winner.seat] !== values[loser.seat],
    );
    const fate = loser.status === "eliminated" ? "eliminated" : "removed";
    const wasRemoved = ({ status }) => status !== "finished" && status !== "eliminated";
    const both = [loser, winner].every(wasRemoved)
      ? " after both it and the winner were removed"
      : "";
    assert.equal(reason, by === "survival" ? `because it was ${fate}` : `by ${by}${both}`);
    losses += Number(count);
  }
  assert.equal(losses, row.losses);
}

for (const [game, cases] of Object.entries(CASES)) {
  test(`in ${game}, a bot's section has its folder, its results and each fault once`, async () => {
    const specs = Object.entries(cases).map(([name, [code]]) => [name, writeBot(game, name, code)]);
    const bots = ["greedy", ...specs.map(([name, spec]) => `${name}=${spec}`)];
    const summary = playTournament(game, game, bots, "--format", "gauntlet", "--no-timeout");
    const page = await openPage(fileUrlOf(`${game}/report.html`));
    await checkResults(sectionOf(page, "greedy"), summary, "greedy");
    assert.deepEqual(await readProblems(sectionOf(page, "greedy")), []);

    for (const [name, spec] of specs) {
      const section = sectionOf(page, name);
      assert.ok((await section.locator(".origin").textContent()).includes(spec));
      await checkResults(section, summary, name);
      const expected = cases[name][1];
      const problems = await readProblems(section);
      assert.deepEqual(
        problems.map(({ label }) => label),
        Object.keys(expected),
        name,
      );
      for (const { label, sentence, quotes } of problems) {
        assert.ok(sentence.startsWith(`${label} in 2 of 2 matches.`), sentence);
        assert.equal(quotes.length, expected[label].length, `${quotes}`);
        for (const [index, quote] of quotes.entries()) assert.match(quote, expected[label][index]);
      }
      const row = page.locator("#standings tr", { has: page.getByRole("link", { name }) });
      assert.equal(await row.locator(".badge").textContent(), problems[0].label);
    }
    await closePage(page);

    const viewer = start("view", game, "--public");
    const publicPage = await (await fetch(await viewer.waitFor("watch at "))).text();
    assert.match(publicPage, /Never moved/);
    assert.doesNotMatch(publicPage, /\.sh\b|\.lua|KeyError|nowhere|Sideways|no tick/);
    await viewer.stop();
  });
}

test("a bot that stops answering has one fault, which its replay bears out", async () => {
  const spec = writeBot("ants", "sleeper", hive(":"));
  const flags = ["--set", "timeout=300ms"];
  const summary = playTournament("late", "ants", [`sleeper=${spec}`, "idle"], ...flags);
  const page = await openPage(fileUrlOf("late/report.html"));
  const section = sectionOf(page, "sleeper");
  await checkResults(section, summary, "sleeper");
  const [problem, ...others] = await readProblems(section);
  assert.deepEqual(others, []);
  assert.match(problem.sentence, /^Timed out in 2 of 2 matches\./);
  const result = JSON.parse(run("verify", "late/replays/match-000001.replay", "--json"));
  assert.equal(`sleeper was removed ${problem.quotes[0]}`, playerIn(result, "sleeper").detail);
  await closePage(page);
});
