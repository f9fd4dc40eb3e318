// Times the viewer on matches of ten times the usual length: its first frame, and a seek.

import { cleanUp, openPage, run, startViewer } from "./harness.mjs";

const MATCHES = {
  ants: ["champion", "champion", "--set", "rounds=5000"],
  empire: ["random", "random", "random", "random", "--set", "rounds=600"],
  "ao-effect": ["champion", "random", "--set", "duration=200min", "--set", "energy_interval=100s"],
};

/** Runs in the page. Each seek is to a chunk that it has not loaded, with a bot's view open. */
async function timeSeeks() {
  const scrub = document.getElementById("scrub");
  const board = document.getElementById("board");
  const times = [];
  for (const percent of [90, 10, 70, 30, 50, 97, 20, 80, 40, 60]) {
    const frameBefore = board.dataset.frame;
    const started = performance.now();
    scrub.value = Math.round((scrub.max * percent) / 100);
    scrub.dispatchEvent(new Event("input"));
    while (board.dataset.frame === frameBefore) await new Promise(requestAnimationFrame);
    times.push(Math.round(performance.now() - started));
  }
  return times.sort((a, b) => a - b);
}

for (const [game, match] of Object.entries(MATCHES)) {
  const output = run("play", game, ...match, "--seed", "1", "--replay", "m.replay", "--json");
  const { steps } = JSON.parse(output);
  const page = await openPage("about:blank");

  const started = performance.now();
  const url = await startViewer("m.replay");
  await page.goto(`${url}#frame=0&seat=0`);
  await page.waitForFunction(() => document.getElementById("board").dataset.frame);
  const firstFrameMillis = Math.round(performance.now() - started);

  await page.locator("#live").waitFor({ state: "hidden" });
  const seekMillis = await page.evaluate(timeSeeks);
  const title = `${game}: the viewer, on ${steps} steps`;
  const seeks = `seeks ${seekMillis[5]} ms (at most ${seekMillis.at(-1)})`;
  console.log(`  ${title.padEnd(64)} first frame ${firstFrameMillis} ms, ${seeks}`);
  await page.close();
}
await cleanUp();
