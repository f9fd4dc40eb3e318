// What the viewer shows of a moment is what the transcript and the result say.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import {
  cleanUp,
  closePage,
  fileUrlOf,
  openPage,
  run,
  start,
  startViewer,
  waitForText,
  writeFile,
} from "./harness.mjs";
import {
  boardDetails,
  boardTexts,
  goTo,
  HOLD,
  overlap,
  play,
  settle,
  shownFrame,
  textOf,
  transcriptOf,
  waitForFrame,
} from "./viewing.mjs";

after(cleanUp);

/** Opens a replay at a step and a seat, with the exact text of its messages. */
async function openExact(replay, step, seat) {
  const page = await openPage(`${await startViewer(replay)}#step=${step}&seat=${seat}`);
  await page.getByLabel("Exact text").check();
  await settle(page);
  return page;
}

async function assertShowsEntry(page, entry) {
  assert.ok((await textOf(page, "#inspector-when")).startsWith(entry.title), entry.title);
  assert.equal(await textOf(page, "#request"), entry.request);
  assert.equal(await textOf(page, "#reply"), entry.exact_reply ?? entry.reply ?? "");
}

/** What shows through the fog, apart from plain land and water. */
async function shownTiles(page) {
  const details = await boardDetails(page);
  const tiles = details.filter(([first]) => first.startsWith("It was sent"));
  return new Set(tiles.map((lines) => lines.join(" ")));
}

function sentTiles(request) {
  const tiles = new Set();
  for (const { xcoord, ycoord, area } of JSON.parse(request).ants) {
    for (const [index, tile] of area.entries()) {
      const at = `(${xcoord + (index % 5) - 2}, ${ycoord + 2 - Math.floor(index / 5)})`;
      if (tile !== "empty" && tile !== "water") tiles.add(`It was sent "${tile}" at ${at}`);
    }
  }
  return tiles;
}

const SHORT_MATCHES = { ants: "rounds=70", empire: "rounds=9", "ao-effect": "duration=20s" };

for (const [game, length] of Object.entries(SHORT_MATCHES)) {
  test(`a step of ${game} shows the request that the transcript has for it`, async () => {
    const { steps } = play("step.replay", game, "champion", "greedy", "--set", length);
    const page = await openExact("step.replay", 2, 0);
    for (const seat of [1, 0]) {
      const transcript = transcriptOf("step.replay", seat);
      for (const step of [1, 7, steps - 1, steps]) {
        await goTo(page, step, seat);
        const entry = transcript.find((each) => each.step === step);
        if (entry) await assertShowsEntry(page, entry);
        assert.ok(entry || game === "ao-effect", `step ${step}`);
      }
    }
    await closePage(page);
  });
}

test("a round's fog and log are that round's, also in the last one", async () => {
  writeFile(
    "counts.sh",
    `n=0; while read -r _; do n=$((n + 1)); echo "thinking in $n" >&2; echo '["N","E","S"]'; done`,
  );
  play("fog.replay", "ants", "stdio:sh counts.sh", "idle", "--set", "rounds=4", "--set=max_ants=3");
  const transcript = transcriptOf("fog.replay", 0);
  const page = await openExact("fog.replay", 2, 0);
  for (const entry of transcript.filter(({ step }) => step)) {
    await goTo(page, entry.step, 0);
    assert.equal(await textOf(page, "#caption"), entry.title);
    assert.equal(await textOf(page, "#log"), entry.log.trim());
    assert.deepEqual(await shownTiles(page), sentTiles(entry.request));
  }
  await page.keyboard.press("End");
  await waitForText(page, "#position", "the end");
  await assertShowsEntry(page, transcript.at(-1));
  assert.ok((await shownTiles(page)).size > 0);
  await closePage(page);
});

test("the caption of empire names the command of the reply beside it", async () => {
  play("caption.replay", "empire", "greedy", "random", "--set", "rounds=6");
  const entries = transcriptOf("caption.replay", 0).filter(({ step }) => step > 0);
  const page = await openExact("caption.replay", 1, 0);
  const kinds = new Set();
  for (const entry of entries) {
    await assertShowsEntry(page, entry);
    const { type, ...fields } = JSON.parse(entry.reply);
    const words = { move: "moves|attacks", buy_town: "builds", pass: "turn ends" }[type] ?? "buys";
    const caption = await textOf(page, "#caption");
    assert.match(caption, new RegExp(`^${entry.title} · greedy.*(${words})`));
    if (fields.nodeid) assert.ok(caption.split(/[ ,]/).includes(fields.nodeid), caption);
    kinds.add(type);
    const frame = await shownFrame(page);
    await page.keyboard.press("Shift+ArrowRight");
    await page.locator(`#board:not([data-frame="${frame}"])`).waitFor();
  }
  assert.ok(kinds.size >= 3, `${[...kinds]}`);
  await closePage(page);
});

const FIRST_REPLIES = { ants: '["H","H","H"]', empire: '{"name":"mine"}', "ao-effect": "[]" };

for (const [game, reply] of Object.entries(FIRST_REPLIES)) {
  test(`a bot of ${game} at a breakpoint shows its request and its latest print`, async () => {
    const gate = (name) => `until [ -e ${game}-${name} ]; do sleep 0.05; done`;
    writeFile(
      "stops.sh",
      `read -r _; echo '${reply}'; read -r _; echo before >&2; ${gate("print")}
      printf later >&2; ${gate("exit")}`,
    );
    const flags = ["--no-timeout", "--watch", "--replay", "live.replay"];
    const match = start("play", game, "stdio:sh stops.sh", "idle", ...flags);
    const page = await openPage(`${await match.waitFor("watch at ")}#seat=0`);
    await waitForText(page, "#inspector-when", "thinking…");
    await waitForText(page, "#log", "before");
    await page.getByLabel("Exact text").check();
    writeFile(`${game}-print`, "");
    await waitForText(page, "#log", "later");
    const pending = await textOf(page, "#request");
    if (game === "ants") assert.deepEqual(await shownTiles(page), sentTiles(pending));
    assert.equal(await textOf(page, "#reply"), "");

    writeFile(`${game}-exit`, "");
    await match.waitFor("the viewer stays open");
    const entries = transcriptOf("live.replay", 0);
    const entry = entries.find(({ log }) => log?.startsWith("before\nlater"));
    assert.ok(entry.request.split("\n").includes(pending), pending);
    await closePage(page);
  });
}

test("a bot that did not start is shown no request", async () => {
  play("absent.replay", "ants", "run:false", "idle");
  assert.ok(transcriptOf("absent.replay", 0).every(({ request }) => request === null));
  const page = await openExact("absent.replay", 1, 0);
  await waitForText(page, "#problems", "It did not start");
  assert.equal(await textOf(page, "#request"), "");
  await closePage(page);
});

test("a time of ao-effect leads to its second, in a link and in a rerun", async () => {
  play("time.replay", "ao-effect", "random", "idle", "--set", "duration=70s");
  const page = await openPage(`${await startViewer("time.replay")}#step=1:05`);
  await waitForText(page, "#position", "second 65 of");
  assert.equal(await textOf(page, "#caption"), "1:05");
  const rerun = ["rerun", "time.replay", "--seat", "0", "random", "--stop-at", "1:05", "--json"];
  assert.equal(JSON.parse(run(...rerun)).step, 65);
  await closePage(page);
});

test("exact text is what the bot sent, and says so if that was not kept", async () => {
  const pass = '{ "why": "nincs több pénz",  "type" : "pass" }';
  const replies = {
    ants: ['[ "H", "H",\t"H" ]', "rounds=3"],
    empire: [pass, "rounds=3"],
    "ao-effect": ["[   ]", "duration=5s"],
  };
  for (const [game, [reply, length]] of Object.entries(replies)) {
    const greeting = game === "empire" ? `read -r _; echo '{"name":"mine"}';` : "";
    writeFile("spells.sh", `${greeting} while read -r _; do echo '${reply}'; done`);
    play("exact.replay", game, "stdio:sh spells.sh", "idle", "--set", length);
    const entry = transcriptOf("exact.replay", 0).find(({ step }) => step > 0);
    assert.equal(entry.exact_reply.split("\n")[0], reply);
    const page = await openExact("exact.replay", entry.step, 0);
    await assertShowsEntry(page, entry);
    assert.ok(await page.locator("#rebuilt").isHidden());
    await closePage(page);

    run("export", "exact.replay");
    const publicPage = await openPage(`${fileUrlOf("exact.html")}#step=${entry.step}&seat=0`);
    await publicPage.getByLabel("Exact text").check();
    await publicPage.locator("#rebuilt").waitFor();
    assert.equal(await textOf(publicPage, "#reply"), entry.reply);
    assert.match(await publicPage.locator("#log").getAttribute("data-when-empty"), /private/);
    await closePage(publicPage);
  }
});

test("the ending says that the leader crashed, with its traceback in lines", async () => {
  const traceback = ["Traceback (most recent call last):", "File hive.py, line 3", "KeyError: 7"];
  const lines = traceback.map((line) => `'${line}'`).join(" ");
  // The hive plays as the champion did in a first match, until it crashes.
  play("lead.replay", "ants", "champion", "random", "idle", "--set", "rounds=120");
  const replies = transcriptOf("lead.replay", 0).filter(({ step }) => step && step < 115);
  const answers = replies.map(({ reply }) => `read -r _; echo '${reply}'`).join("\n");
  writeFile("leader.sh", `${answers}\nread -r _; printf '%s\\n' ${lines} >&2; exit 1`);
  const match = ["ants", "leader=stdio:sh leader.sh", "random", "idle", "--set", "rounds=120"];
  const { players } = play("crash.replay", ...match);
  assert.ok(players[0].score > players[1].score && players[0].rank === 3);

  const page = await openPage(`${await startViewer("crash.replay")}#step=999`);
  await waitForText(page, "#ending", "leader was removed with a higher score.");
  const [, reason] = run("verify", "crash.replay").split("\n");
  assert.equal(await page.locator("#ending p").first().textContent(), reason);
  assert.equal(await textOf(page, "#ending pre"), traceback.join("\n"));
  const leaders = players.filter(({ rank }) => rank === 1).map(({ name }) => name);
  assert.deepEqual(await page.locator(".leads .name").allTextContents(), leaders);
  await page.getByRole("button", { name: "Previous event" }).click();
  await waitForText(page, "#position", "round 115 of");
  assert.match(players[0].detail, /removed in round 115:/);
  await closePage(page);
});

test("fighters on one cell can each be seen and named", async () => {
  writeFile(
    "huddle.lua",
    `local health = 100
    function playerInitState()
      health = health - 20
      return { x = 20, y = 20, health = health, energy = 0 }
    end`,
  );
  const names = ["ada", "ben", "cy", "dan"];
  const bots = names.map((name) => `${name}=idle`);
  play("cell.replay", "ao-effect", ...bots, "--arena", "huddle.lua", "--set", "duration=9s");
  const page = await openPage(`${await startViewer("cell.replay")}#step=999`);
  await page.getByRole("button", { name: "Close" }).click();

  const tags = (await boardTexts(page)).filter(({ text }) => names.includes(text));
  assert.deepEqual(tags.map(({ text }) => text).sort(), names);
  for (const tag of tags)
    assert.ok(!tags.some((other) => other !== tag && overlap(tag.box, other.box)));

  const summaries = await page.locator(".player .quiet").allTextContents();
  assert.equal(new Set(summaries).size, 4);
  const board = await page.locator("#board").boundingBox();
  const scale = Math.min(board.width / 44, board.height / 43.6);
  const middle = [board.x + board.width / 2 - scale / 2, board.y + board.height / 2 - 0.6 * scale];
  const directions = [
    [-1, 0],
    [0, -1],
    [1, 0],
    [0, 1],
  ];
  for (const [seat, [right, down]] of directions.entries()) {
    await page.mouse.move(middle[0] + (right * scale) / 2, middle[1] + (down * scale) / 2);
    await waitForText(page, "#details", `${names[seat]}${summaries[seat]} · at (20, 20)`);
  }
  await closePage(page);
});

test("a drawing that cannot be shown says why", async () => {
  const wrong = {
    empire: [
      ['{"circle":"Nowhere"}', 'no point "Nowhere"; a point is the name of a node'],
      ['{"line":[[0,0],[1,1]]}', "no point [0,0]; a point is the name of a node"],
    ],
    ants: [
      ['{"circle":"A1"}', 'no point "A1"; a point is [x, y]'],
      ['{"circle":[900,900]}', "[900,900] is off the board"],
      ['{"circle":[0,0],"color":"reed"}', 'no colour "reed"'],
    ],
    "ao-effect": [['{"cells":[[1,1],"A1"]}', 'no point "A1"; a point is [x, y]']],
  };
  for (const [game, cases] of Object.entries(wrong)) {
    const prints = cases.map(([json]) => `echo '@draw ${json}' >&2;`).join(" ");
    writeFile("draws.sh", `read -r _; ${prints} echo '${FIRST_REPLIES[game]}'`);
    play("draw.replay", game, "stdio:sh draws.sh", "idle");
    const { step } = transcriptOf("draw.replay", 0).find(({ log }) => log?.includes("@draw"));
    const page = await openPage(`${await startViewer("draw.replay")}#step=${step}&seat=0`);
    for (const [, reason] of cases) await waitForText(page, "#log", reason);
    await closePage(page);
  }
});

test("past the log's limit, the panel says that the log has ended", async () => {
  writeFile("floods.sh", `while read -r _; do printf '%65000s\\n' x >&2; ${HOLD}; done`);
  play("flood.replay", "ants", "stdio:sh floods.sh", "idle", "--set", "rounds=70");
  const last = transcriptOf("flood.replay", 0).findLast(({ log }) => log);
  const page = await openPage(`${await startViewer("flood.replay")}#step=${last.step}&seat=0`);
  await waitForText(page, "#log", "[the log ends here: a match keeps 4 MiB]");
  await page.keyboard.press("ArrowRight");
  await waitForFrame(page, last.step);
  const said = await page.locator("#log:empty").getAttribute("data-when-empty");
  assert.equal(said, "The log has ended earlier: a match keeps 4 MiB.");
  await closePage(page);
});
