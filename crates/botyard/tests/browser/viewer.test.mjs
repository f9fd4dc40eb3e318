// The viewer, from a server and from disk.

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
import { waitForFrame } from "./viewing.mjs";

after(cleanUp);

const SHORT_MATCH = { ants: "rounds=200", empire: "rounds=60", "ao-effect": "duration=4min" };

async function assertChangesBoard(page, action) {
  const before = await page.locator("#board").evaluate((canvas) => canvas.toDataURL());
  await action();
  await page.waitForFunction((old) => document.getElementById("board").toDataURL() !== old, before);
}

async function useBoard(page, result) {
  await waitForText(page, "#position", `5 of ${result.steps}`);
  await waitForText(page, "#scoreboard", "greedy");
  await assertChangesBoard(page, () => page.getByLabel("Position in the match").click());
  await assertChangesBoard(page, () => page.keyboard.press("+"));
  await page.keyboard.press("i");
  await page.locator("#details").waitFor();
}

async function useInspector(page, transcript) {
  await waitForText(page, "#position", "5 of");
  await page.getByLabel("Exact text").check();
  await page.keyboard.press("f");
  await page.keyboard.press("Shift+ArrowLeft");
  await waitForText(page, "#inspector-when", /^(round|\d)/);
  const shown = await page.locator("#request").textContent();
  const requests = transcript.map((entry) => entry.request);
  assert.ok(requests.includes(shown), shown);
  await page.waitForURL(/frame=\d+&seat=0/);
  await assertChangesBoard(page, () => page.getByLabel("Its drawings").uncheck());
}

async function playToEnd(page, result) {
  await page.getByRole("button", { name: "Play" }).click();
  await page.locator("#position", { hasText: /(\d\d|[6-9]) of/ }).waitFor();
  await page.keyboard.press("End");
  const winner = result.players.find((player) => player.rank === 1);
  await waitForText(page, "#ending", `${winner.name} wins${winner.name} is ahead `);
}

async function useViewer(url, result, transcript) {
  const page = await openPage(`${url}#step=5`);
  await useBoard(page, result);
  await page.goto(`${url}#step=5&seat=0`);
  await useInspector(page, transcript);
  await playToEnd(page, result);
  await closePage(page);
}

for (const [game, length] of Object.entries(SHORT_MATCH)) {
  test(`${game} can be watched from a server and from an export`, async () => {
    const play = ["play", game, "champion", "greedy", "--seed", "1", "--set", length, "--json"];
    const result = JSON.parse(run(...play, "--replay", "m.replay"));
    const firstLines = run("transcript", "m.replay", "--seat", "0", "--json").split("\n", 900);
    const transcript = firstLines.filter(Boolean).map((line) => JSON.parse(line));

    const url = await startViewer("m.replay");
    await useViewer(`${url}matches/1/`, result, transcript);

    run("export", "m.replay", "--include-private");
    await useViewer(fileUrlOf("m.html"), result, transcript);
  });
}

test("a live match is followed, and can be scrubbed back while it waits for a bot", async () => {
  const hold = `echo '["H","H","H"]'`;
  writeFile(
    "bot.sh",
    `for n in 1 2 3 4 5; do read -r _; echo "step $n" >&2; ${hold}; done
    until [ -e go ]; do sleep 0.05; done; while read -r _; do ${hold}; done`,
  );
  const flags = ["--set", "rounds=9", "--no-timeout", "--watch"];
  const match = start("play", "ants", "stdio:sh bot.sh", "idle", ...flags);
  const page = await openPage(await match.waitFor("watch at "));
  await waitForText(page, "#position", "round 6 of 6");
  await page.keyboard.press("1");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  await waitForText(page, "#log", "step 4");
  await page.getByRole("button", { name: "live" }).click();
  writeFile("go", "");
  await waitForText(page, "#ending", "draw");
  await closePage(page);
});

test("names, logs and drawings stay text", async () => {
  const markup = `</script><img src=x onerror=alert(1)>`;
  const drawing = JSON.stringify({ text: markup, at: [0, 0] });
  const log = `'${markup}' '@draw ${drawing}' '@draw ${markup}'`;
  writeFile("evil.sh", `read -r _; printf '%s\\n' ${log} >&2; echo '${markup}'`);
  run("play", "ants", "<b id>=stdio:sh evil.sh", "idle", "--replay", "e.replay");
  run("export", "e.replay", "--include-private");
  const page = await openPage(`${fileUrlOf("e.html")}#frame=0&seat=0`);
  await waitForFrame(page, 0);
  for (const part of ["#log", "#reply", "#problems"]) await waitForText(page, part, markup);
  await waitForText(page, "#log", "[not drawn: ");
  await page.keyboard.press("End");
  await waitForText(page, "#ending", "<b id> was removed");
  assert.equal(await page.locator("img, b").count(), 0);
  await closePage(page);
});

test("every control has a name and works by keyboard, also on a phone in the dark", async () => {
  writeFile("ring.json", `{"starts":["A","C"],"edges":[["A","B"],["B","C"],["C","D"],["D","A"]]}`);
  run("play", "empire", "greedy", "random", "--map", "ring.json", "--replay", "r.replay");
  const url = `${await startViewer("r.replay")}#frame=3&seat=1`;
  const page = await openPage(url, { viewport: { width: 360, height: 740 }, colorScheme: "dark" });
  await waitForFrame(page, 3);
  const snapshot = await page.locator("body").ariaSnapshot();
  const controls = snapshot.match(/- (button|slider|combobox|checkbox).*/g);
  const unnamed = controls.filter((control) => !control.includes('"'));
  assert.ok(controls.length > 12, `${controls}`);
  assert.deepEqual(unnamed, []);
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 360);
  await page.getByRole("button", { name: "Step forward" }).focus();
  await page.keyboard.press("Space");
  await waitForFrame(page, 4);
  await closePage(page);
});

test("a round at the aos prompt is watched live, with what the process prints", async () => {
  const aos = start("aos", "--watch", "--set", "wait=1s");
  const url = await aos.waitFor("watch at ");
  aos.stdin.write(`Send({ Target = Game, Action = "RequestTokens" })
    Send({ Target = Game, Action = "Transfer", Recipient = Game, Quantity = "1000" })
    Handlers.add("Ping", function() print("pong") Send({ Target = ao.id, Action = "Ping" }) end)
    Send({ Target = ao.id, Action = "Ping" })
    .wait 6s\n`);
  const page = await openPage(`${url}matches/1/#step=3&seat=1`);
  await waitForText(page, "#log", "pong");
  await page.locator("#live").waitFor();
  await closePage(page);
});
