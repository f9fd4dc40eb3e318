// Times the viewer's first frame and its seeks. The arguments are names and replays, by turns.

import { pathToFileURL } from "node:url";

import { cleanUp, openPage, start } from "./harness.mjs";

/** Runs in the page. Each seek is to a chunk that it has not loaded, with a bot's view open. */
async function timeSeeks() {
  const scrub = document.getElementById("scrub");
  const board = document.getElementById("board");
  const times = [];
  for (const percent of [10, 70, 30, 50, 90]) {
    const frameBefore = board.dataset.frame;
    const started = performance.now();
    scrub.value = Math.round((scrub.max * percent) / 100);
    scrub.dispatchEvent(new Event("input"));
    while (board.dataset.frame === frameBefore) await new Promise(requestAnimationFrame);
    times.push(Math.round(performance.now() - started));
  }
  return times.sort((a, b) => a - b);
}

/** Opens a match in an empty tab, and gives the milliseconds until its first frame is painted. */
async function timeFirstFrame(page, url) {
  await page.goto(`${url}#frame=0`, { waitUntil: "commit" });
  const painted = () => document.getElementById("board")?.dataset.frame && performance.now();
  return Math.round(await (await page.waitForFunction(painted)).jsonValue());
}

async function measure(name, replay) {
  const page = await openPage("about:blank");
  const started = performance.now();
  const viewer = start("view", replay);
  const url = await viewer.waitFor("watch at ");
  const readyMillis = Math.round(performance.now() - started);
  const servedMillis = await timeFirstFrame(page, url);

  await viewer.waitFor("the viewer stays open");
  await page.goto(`${url}matches/1/#frame=999999999&seat=0`);
  await page.locator("#inspector").waitFor();
  const seekMillis = (await page.evaluate(timeSeeks))[2];
  await page.context().close();
  await viewer.stop();

  const exported = await openPage("about:blank");
  const fileMillis = await timeFirstFrame(
    exported,
    pathToFileURL(replay.replace(/replay$/, "html")),
  );
  await exported.context().close();
  const firstFrame = `first frame ${servedMillis} ms (exported ${fileMillis} ms)`;
  console.log(
    `  ${name.padEnd(32)} serving after ${readyMillis} ms, ${firstFrame}, seek ${seekMillis} ms`,
  );
}

const words = process.argv.slice(2);
while (words.length > 0) await measure(...words.splice(0, 2));
await cleanUp();
