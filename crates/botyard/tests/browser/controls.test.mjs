// The viewer's controls and notices, as a newcomer uses them.

import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { after, test } from "node:test";

import {
  cleanUp,
  closePage,
  openPage,
  pathOf,
  run,
  start,
  startViewer,
  waitForText,
  writeFile,
} from "./harness.mjs";
import {
  boardTexts,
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

const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true };

const ants = play("ants.replay", "ants", "champion", "greedy");
const antsUrl = await startViewer("ants.replay");

const scoresOf = async (page) => (await page.locator(".score").allTextContents()).map(Number);

/** Closes a page whose only problems are requests that have failed. */
async function closeDisconnected(page) {
  page.problems = page.problems.filter((problem) => !problem.includes("Failed to load resource"));
  await closePage(page);
}

/** Opens a long match of which the page gets only the start, until `release` is called. */
async function openLoading(url, hash) {
  const page = await openPage(url);
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const isLaterPart = ({ searchParams }) => Number(searchParams.get("frames")) > 0;
  await page.route(isLaterPart, (route) => released.then(() => route.continue()));
  await page.goto("about:blank");
  page.problems = [];
  await page.goto(`${url}matches/1/${hash}`);
  await page.locator(".player").first().waitFor({ state: "attached" });
  return { page, release };
}

test("a jump in a match that still loads goes to the moment that was asked for", async () => {
  play("long.replay", "ants", "idle", "idle", "--set", "rounds=5000");
  const url = await startViewer("long.replay");
  const cases = [
    ["#step=1", ["End"], "the end"],
    ["#step=1", ["g", ..."4500", "Enter"], "round 4500 of 5000"],
    ["#step=4500", ["Space", "ArrowRight", "n"], "round 4500 of 5000"],
    ["#step=4500", ["Home"], "round 1 of 5000"],
  ];
  for (const [hash, keys, position] of cases) {
    const { page, release } = await openLoading(url, hash);
    for (const key of keys) await page.keyboard.press(key);
    release();
    await waitForText(page, "#position", position);
    await settle(page);
    assert.equal(await textOf(page, "#position"), position);
    await closePage(page);
  }
});

test("with the server gone or replaced, the page says so and shows nothing false", async () => {
  const first = start("view", "ants.replay");
  const url = await first.waitFor("watch at ");
  const page = await openPage(`${url}#step=3&seat=0`);
  await waitForText(page, "#position", `round 3 of ${ants.steps}`);
  await page.getByLabel("Exact text").check();
  const { request } = transcriptOf("ants.replay", 0).find(({ step }) => step === 3);

  async function assertStillAtRound3() {
    assert.equal(await textOf(page, "#position"), `round 3 of ${ants.steps}`);
    assert.equal(await textOf(page, "#caption"), "round 3");
    assert.equal(await textOf(page, "#request"), request);
    await page.locator("#copy-link").click();
    assert.match(page.url(), /#step=3&/);
  }

  await first.stop();
  await page.keyboard.press("End");
  await waitForText(page, "#problem", "Botyard does not answer");
  await assertStillAtRound3();

  const other = play("other.replay", "ants", "random", "greedy");
  await start("view", "other.replay", "--listen", new URL(url).port).waitFor("watch at ");
  await waitForText(page, "#problem", "another match");
  await assertStillAtRound3();

  await page.getByRole("button", { name: "Reload" }).click();
  await waitForText(page, "#scoreboard", "random");
  await waitForText(page, "#position", `of ${other.steps}`);
  await page.keyboard.press("End");
  await waitForText(page, "#position", "the end");
  assert.deepEqual(
    await scoresOf(page),
    other.players.map(({ score }) => score),
  );
  await closeDisconnected(page);
});

test("a page does not go on with the match of a tournament that was made anew", async () => {
  const playCup = (bot) => run("tournament", "ants", bot, "idle", "--games", "1", "--out", "cup");
  playCup("greedy");
  const page = await openPage(`${await startViewer("cup")}matches/1/#step=3`);
  await waitForText(page, "#scoreboard", "greedy");
  rmSync(pathOf("cup"), { recursive: true });
  playCup("champion");
  await page.keyboard.press("End");
  await waitForText(page, "#problem", "another match");
  assert.match(await textOf(page, "#position"), /^round 3 of/);

  await page.reload();
  await waitForText(page, "#scoreboard", "champion");
  await page.keyboard.press("End");
  await waitForText(page, "#position", "the end");
  const [firstReplay] = readdirSync(pathOf("cup/replays")).sort();
  const { players } = JSON.parse(run("verify", `cup/replays/${firstReplay}`, "--json"));
  assert.deepEqual(
    await scoresOf(page),
    players.map(({ score }) => score),
  );
  await closeDisconnected(page);
});

test("after a click on any control, Space plays and pauses", async () => {
  const page = await openPage(`${antsUrl}#step=3`);
  await waitForFrame(page, 2);
  const controls = [".player >> nth=1", "#show-exact", "#forward", "#zoom-in", "#play", "summary"];
  for (const control of controls) {
    await page.locator(control).first().click();
    await settle(page);
    const wasPlaying = (await page.locator("#play").getAttribute("aria-label")) === "Pause";
    for (const label of wasPlaying ? ["Play"] : ["Pause", "Play"]) {
      await page.keyboard.press("Space");
      await page.locator(`#play[aria-label=${label}]`).waitFor();
    }
  }
  await settle(page);
  assert.equal(await textOf(page, "[aria-pressed=true] .name"), ants.players[1].name);
  const step = (await shownFrame(page)) + 1;
  const entry = transcriptOf("ants.replay", 1).find((each) => each.step === step);
  assert.equal(await textOf(page, "#request"), entry.request);
  await closePage(page);
});

test("a newcomer is told the goal, what the score counts and what a label means", async () => {
  const expected = {
    ants: ["most food", "Food delivered", "A number counts the ants"],
    empire: ["most towns", "Towns", "H Harcos, F Falanx, L Lovas"],
    "ao-effect": ["Stay in longest", "Kills", "green bar for its health"],
  };
  for (const [game, [goal, scoreTitle, legend]] of Object.entries(expected)) {
    const { players } = play("guide.replay", game, "greedy", "idle");
    const page = await openPage(`${await startViewer("guide.replay")}#step=99999`);
    await waitForText(page, "#position", "the end");
    await waitForText(page, "#goal", goal);
    await waitForText(page, "#legend", legend);
    assert.equal(await textOf(page, "#score-title"), scoreTitle);
    assert.deepEqual(
      await scoresOf(page),
      players.map(({ score }) => score),
    );
    await closePage(page);
  }
});

test("a mark, the buttons for events and the field all lead to the round meant", async () => {
  writeFile(
    "errs.sh",
    `read -r _; echo '{"name":"errs"}'; n=0
    while read -r _; do
      n=$((n + 1)); case $n in 23|61|137) echo oops;; *) echo '{"type":"pass"}';; esac
    done`,
  );
  play("marks.replay", "empire", "stdio:sh errs.sh", "idle", "--set", "rounds=200");
  const errors = transcriptOf("marks.replay", 0).filter(({ step, problem }) => step && problem);
  assert.equal(errors.length, 3);
  const page = await openPage(`${await startViewer("marks.replay")}#step=1&seat=0`);
  await waitForText(page, "#position", "round 1 of 200");

  async function assertShows({ title, problem }) {
    await waitForText(page, "#position", `${title} of 200`);
    assert.equal(await textOf(page, "#problems"), problem);
    assert.equal(await textOf(page, "#caption"), `${title} · errs's command is refused`);
  }

  const bar = await page.locator("#marks").boundingBox();
  for (const error of errors) {
    await page.getByRole("button", { name: "Next event" }).click();
    await assertShows(error);
    const progress = await page.locator("#scrub").evaluate(({ value, max }) => value / max);
    for (const offset of [-5, 0, 5]) {
      await page.keyboard.press("Home");
      await waitForFrame(page, 0);
      await page.mouse.click(bar.x + 8 + (bar.width - 16) * progress + offset, bar.y + 12);
      await assertShows(error);
    }
  }
  await page.getByRole("button", { name: "Previous event" }).click();
  await assertShows(errors[1]);
  await page.getByLabel("Go to round").fill(`${errors[0].step}`);
  await page.keyboard.press("Enter");
  await assertShows(errors[0]);
  await page.getByLabel("Go to round").fill("-3");
  await page.keyboard.press("Enter");
  await page.locator("#go-to-step[aria-invalid=true]").waitFor();
  await assertShows(errors[0]);
  await closePage(page);
});

test("a live match says whether it is being followed", async () => {
  writeFile("waits.sh", `for n in 1 2 3; do read -r _; ${HOLD}; done; sleep 600`);
  const match = start("play", "ants", "stdio:sh waits.sh", "idle", "--no-timeout", "--watch");
  const page = await openPage(await match.waitFor("watch at "));
  await waitForText(page, "#position", "round 4 of 4 so far");
  await waitForText(page, "#live", "● Live");
  await page.keyboard.press("ArrowLeft");
  await waitForText(page, "#live", "Paused");
  await waitForText(page, "#position", "round 3 of 4 so far");
  await page.waitForURL(/#step=3&/);
  await page.locator("#live").click();
  await waitForText(page, "#live", "● Live");
  await waitForText(page, "#position", "round 4 of 4 so far");
  await closePage(page);
});

test("copying a link gives a sign, and the theme holds for the next viewer", async () => {
  const page = await openPage(`${antsUrl}#step=40&seat=1`, { colorScheme: "light" });
  await waitForText(page, "#position", "round 40 of");
  await page.evaluate(() => {
    navigator.clipboard.writeText = async (text) => (window.clipboardText = text);
  });
  await page.getByRole("button", { name: "Copy link" }).click();
  await waitForText(page, "#copied", "Link copied");
  assert.match(await page.evaluate(() => window.clipboardText), /#step=40&frame=39&seat=1$/);

  await page.getByRole("button", { name: "Switch between" }).click();
  const nextPage = await page.context().newPage();
  await nextPage.goto(await startViewer("ants.replay"));
  await nextPage.locator("html[data-theme=dark]").waitFor();
  await closePage(page);
});

test("on a phone, no labels overlap and a swipe leaves the board in place", async () => {
  for (const game of ["ants", "empire", "ao-effect"]) {
    play("phone.replay", game, "champion", "greedy", "greedy", "random");
    const page = await openPage(`${await startViewer("phone.replay")}#step=12`, PHONE);
    await waitForText(page, "#position", " 12 of");
    const texts = await boardTexts(page);
    for (const one of texts) {
      const covered = texts.filter((other) => other !== one && overlap(one.box, other.box));
      assert.deepEqual(covered, [], `${game}: ${one.text}`);
    }
    await page.mouse.move(200, 200);
    await page.mouse.down();
    await page.mouse.move(60, 380, { steps: 3 });
    await page.mouse.up();
    await page.mouse.move(0, 0);
    const picture = () => page.locator("#board").evaluate((canvas) => canvas.toDataURL());
    await settle(page);
    const swiped = await picture();
    await page.keyboard.press("f");
    await settle(page);
    assert.ok(swiped === (await picture()), "the board has moved");
    const styleOf = (element) => getComputedStyle(element).touchAction;
    assert.equal(await page.locator("#board").evaluate(styleOf), "pan-y");
    assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 390);
    await closePage(page);
  }
});

test("all of 16 players are in sight, with their scores", async () => {
  const bots = Array.from({ length: 16 }, (_, seat) => `student${seat}=greedy`);
  const { players } = play("many.replay", "ao-effect", ...bots, "--set", "duration=30s");
  const page = await openPage(`${await startViewer("many.replay")}#step=999`);
  await waitForText(page, "#position", "the end");
  assert.deepEqual(
    await scoresOf(page),
    players.map(({ score }) => score),
  );
  const side = await page.locator("aside").boundingBox();
  for (const name of await page.locator(".player .name span").all()) {
    const { y, height } = await name.boundingBox();
    assert.ok(y + height <= side.y + side.height);
    assert.ok(await name.evaluate((element) => element.scrollWidth <= element.clientWidth));
  }
  await closePage(page);
});
