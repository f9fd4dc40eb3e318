// Times the viewer's first frame and its seeks. The arguments are names and replays, by turns.

import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";

import { cleanUp, openPage, start } from "./harness.mjs";

const TAB_START_MILLIS = 1000;
const RUNS = 5;

const medianOf = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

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
  return times;
}

/** Opens an empty tab, and waits until the browser has finished starting it. */
async function openIdleTab() {
  const page = await openPage("about:blank");
  await page.addInitScript(noteFirstFrame);
  await setTimeout(TAB_START_MILLIS);
  return page;
}

/** Runs in the page, before its own scripts. */
function noteFirstFrame() {
  window.firstFrameMillis = new Promise((resolve) => {
    const observer = new MutationObserver(() => resolve(Math.round(performance.now())));
    observer.observe(document, { subtree: true, attributeFilter: ["data-frame"] });
  });
}

/** Opens a match, and gives the milliseconds until its first frame is painted. */
async function timeFirstFrame(page, url) {
  await page.goto(`${url}#frame=0`, { waitUntil: "commit" });
  // Asking at once would have the driver set itself up in the page while that loads.
  await setTimeout(TAB_START_MILLIS);
  return page.evaluate(() => window.firstFrameMillis);
}

async function measureServed(replay) {
  const page = await openIdleTab();
  const started = performance.now();
  const viewer = start("view", replay);
  const url = await viewer.waitFor("watch at ");
  const ready = Math.round(performance.now() - started);
  const served = await timeFirstFrame(page, url);

  await viewer.waitFor("the viewer stays open");
  await page.goto(`${url}matches/1/#frame=999999999&seat=0`);
  await page.locator("#inspector").waitFor();
  const seek = medianOf(await page.evaluate(timeSeeks));
  await page.context().close();
  await viewer.stop();
  return { ready, served, seek };
}

async function measureExported(replay) {
  const page = await openIdleTab();
  const exported = await timeFirstFrame(page, pathToFileURL(replay.replace(/replay$/, "html")));
  await page.context().close();
  return { exported };
}

async function measure(name, replay) {
  const runs = [];
  while (runs.length < RUNS) {
    runs.push({ ...(await measureServed(replay)), ...(await measureExported(replay)) });
  }
  const median = (figure) => `${medianOf(runs.map((run) => run[figure]))} ms`;
  const firstFrame = `first frame ${median("served")} (exported ${median("exported")})`;
  console.log(
    `  ${name.padEnd(32)} serving after ${median("ready")}, ${firstFrame}, seek ${median("seek")}`,
  );
}

const words = process.argv.slice(2);
while (words.length > 0) await measure(...words.splice(0, 2));
await cleanUp();
