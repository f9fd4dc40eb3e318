// For matches ten times the usual length: the time from the command to the first frame, and of a seek.

import { closeAll, open, run, start } from "./yard.mjs";

const MATCHES = {
  ants: ["champion", "champion", "--set", "rounds=5000"],
  empire: ["random", "random", "random", "random", "--set", "rounds=600"],
  "ao-effect": ["champion", "random", "--set", "duration=200min", "--set", "energy_interval=100s"],
};

/** Runs in the page. Each seek is to a chunk that it has not loaded, with a bot's view open. */
async function seekTimes() {
  const [scrub, board] = ["scrub", "board"].map((id) => document.getElementById(id));
  const times = [];
  for (const percent of [90, 10, 70, 30, 50, 97, 20, 80, 40, 60]) {
    const [before, started] = [board.dataset.frame, performance.now()];
    scrub.value = Math.round((scrub.max * percent) / 100);
    scrub.dispatchEvent(new Event("input"));
    while (board.dataset.frame === before) await new Promise(requestAnimationFrame);
    times.push(performance.now() - started);
  }
  return times.sort((a, b) => a - b);
}

for (const [game, match] of Object.entries(MATCHES)) {
  const { steps } = JSON.parse(run("play", game, ...match, "--seed", "1", "--replay", "m.replay", "--json"));
  const [page, started] = [await open("about:blank"), performance.now()];
  await page.goto(`${await start("view", "m.replay").waitFor("watch at ")}#frame=0&seat=0`);
  await page.waitForFunction(() => document.getElementById("board").dataset.frame);
  const first = performance.now() - started;
  await page.locator("#live").waitFor({ state: "hidden" });
  const times = (await page.evaluate(seekTimes)).map(Math.round);
  const what = `${game}: the viewer, on ${steps} steps`;
  console.log(
    `  ${what.padEnd(64)} first frame ${Math.round(first)} ms, seeks ${times[5]} ms (at most ${times.at(-1)})`,
  );
  await page.close();
}
await closeAll();
