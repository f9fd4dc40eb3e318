import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { closeAll, leave, open, path, run, sees, start, write } from "./yard.mjs";

after(closeAll);

const SHORT = { ants: "rounds=200", empire: "rounds=60", "ao-effect": "duration=4min" };

const atFrame = (page, frame) => page.locator(`#board[data-frame="${frame}"]`).waitFor();
const picture = (page) => page.locator("#board").evaluate((canvas) => canvas.toDataURL());

async function changesThePicture(page, act) {
  const before = await picture(page);
  await act();
  await page.waitForFunction((old) => document.getElementById("board").toDataURL() !== old, before);
}

async function tour(url, result, transcript) {
  const page = await open(`${url}#step=5`);
  await sees(page, "#position", `5 of ${result.steps}`);
  await sees(page, "#scoreboard", "greedy");
  await changesThePicture(page, () => page.getByLabel("Position in the match").click());
  await changesThePicture(page, () => page.keyboard.press("+"));
  await page.keyboard.press("i");
  await page.locator("#details").waitFor();

  await page.goto(`${url}#step=5&seat=0`);
  await sees(page, "#position", `5 of`);
  await page.getByLabel("Exact text").check();
  await page.keyboard.press("Shift+ArrowRight");
  await page.waitForFunction(() => /^(round|\d)/.test(document.getElementById("inspector-when").textContent));
  const shown = await page.locator("#request").textContent();
  assert.ok(
    transcript.some((entry) => entry.request === shown),
    shown,
  );
  await page.waitForURL(/frame=\d+&seat=0/);
  await changesThePicture(page, () => page.getByLabel("Its drawings").uncheck());

  await page.getByRole("button", { name: "Play" }).click();
  await page.waitForFunction(() => !document.getElementById("position").textContent.includes(" 5 of"));
  await page.keyboard.press("End");
  await sees(page, "#ending", `${result.players.find((it) => it.rank === 1).name} winsby `);
  await leave(page);
}

for (const [game, length] of Object.entries(SHORT)) {
  test(`${game} can be watched from a server and from an export`, async () => {
    const play = ["play", game, "champion", "greedy", "--seed", "1", "--set", length, "--json"];
    const result = JSON.parse(run(...play, "--replay", "m.replay"));
    const first = run("transcript", "m.replay", "--seat", "0", "--json").split("\n", 900);
    const transcript = first.filter(Boolean).map((line) => JSON.parse(line));
    await tour(`${await start("view", "m.replay").waitFor("watch at ")}matches/1/`, result, transcript);
    run("export", "m.replay");
    await tour(pathToFileURL(path("m.html")).href, result, transcript);
  });
}

test("a live match is followed, and can be scrubbed back while it waits for a bot", async () => {
  const hold = `echo '["H","H","H"]'`;
  write(
    "bot.sh",
    `for n in 1 2 3 4 5; do read -r _; echo "step $n" >&2; ${hold}; done
    until [ -e go ]; do sleep 0.05; done; while read -r _; do ${hold}; done`,
  );
  const match = start(
    "play",
    "ants",
    "stdio:sh bot.sh",
    "idle",
    "--set",
    "rounds=9",
    "--no-timeout",
    "--watch",
  );
  const page = await open(await match.waitFor("watch at "));
  await sees(page, "#position", "round 5 of 5");
  await page.keyboard.press("1");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  await sees(page, "#log", "step 4");
  await page.getByRole("button", { name: "live" }).click();
  write("go", "");
  await sees(page, "#ending", "draw");
  await leave(page);
});

test("names, logs and drawings stay text", async () => {
  const markup = `</script><img src=x onerror=alert(1)>`;
  const drawing = JSON.stringify({ text: markup, at: [0, 0] });
  write(
    "evil.sh",
    `read -r _; printf '%s\\n' '${markup}' '@draw ${drawing}' '@draw ${markup}' >&2; echo '${markup}'`,
  );
  run("play", "ants", "<b id>=stdio:sh evil.sh", "idle", "--replay", "e.replay");
  run("export", "e.replay");
  const page = await open(`${pathToFileURL(path("e.html"))}#frame=0&seat=0`);
  await atFrame(page, 0);
  await Promise.all(["#log", "#reply", "#problems"].map((part) => sees(page, part, markup)));
  await sees(page, "#log", "[not drawn: ");
  await page.keyboard.press("End");
  await sees(page, "#ending", "<b id> was removed");
  assert.equal(await page.locator("img, b").count(), 0);
  await leave(page);
});

test("every control has a name and can be reached by keyboard, also on a phone in the dark", async () => {
  write("ring.json", `{"starts":["A","C"],"edges":[["A","B"],["B","C"],["C","D"],["D","A"]]}`);
  run("play", "empire", "greedy", "random", "--map", "ring.json", "--replay", "r.replay");
  const url = `${await start("view", "r.replay").waitFor("watch at ")}#frame=3&seat=1`;
  const page = await open(url, { viewport: { width: 360, height: 740 }, colorScheme: "dark" });
  await atFrame(page, 3);
  const controls = (await page.locator("body").ariaSnapshot()).match(
    /- (button|slider|combobox|checkbox).*/g,
  );
  assert.ok(controls.length > 12 && controls.every((control) => control.includes('"')), `${controls}`);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await page.getByRole("button", { name: "Step forward" }).focus();
  await page.keyboard.press("Space");
  await atFrame(page, 4);
  await leave(page);
});

test("a host's lobby shows the address, who waits, the match and the results", async () => {
  const host = start("host", "ants", "--listen", "0", "--set", "rounds=10", "--watch");
  const [url, address] = [await host.waitFor("watch at "), await host.waitFor("listening on ")];
  const page = await open(url);
  await sees(page, "#addresses", address);
  const join = (name) => start("bot", "ants", "greedy", "--discovery", address, "--name", name);
  join("<i>Ada");
  await sees(page, "#waiting", "<i>Ada");
  join("Bob");
  await sees(page.frameLocator("#match"), "#scoreboard", "<i>Ada");
  await Promise.all(["#results", "#standings"].map((part) => sees(page, part, "Bob")));
  await leave(page);
});

test("a round at the aos prompt is watched live, with what the process prints", async () => {
  const aos = start("aos", "--watch", "--set", "wait=1s");
  const url = await aos.waitFor("watch at ");
  aos.stdin.write(`Send({ Target = Game, Action = "RequestTokens" })
    Send({ Target = Game, Action = "Transfer", Recipient = Game, Quantity = "1000" })
    Handlers.add("Ping", function() print("pong") Send({ Target = ao.id, Action = "Ping" }) end)
    Send({ Target = ao.id, Action = "Ping" })
    .wait 6s\n`);
  const page = await open(`${url}matches/1/#step=3&seat=1`);
  await sees(page, "#log", "pong");
  await page.locator("#live").waitFor();
  await leave(page);
});
