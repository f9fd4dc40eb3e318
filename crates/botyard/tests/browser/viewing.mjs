// What the viewer's tests share: playing a match, and reading what its page shows.

import { run, waitForText } from "./harness.mjs";

/** Settings under which no bot misses a reply on a busy machine. */
export const NO_HURRY = ["--set", "timeout=60s", "--set", "startup=180s"];
export const HOLD = `echo '["H","H","H"]'`;

/** Plays a match into a replay of this name, and gives its result. */
export function play(replay, ...args) {
  return JSON.parse(run("play", ...args, ...NO_HURRY, "--seed", "1", "--json", "--replay", replay));
}

export function transcriptOf(replay, seat) {
  const lines = run("transcript", replay, "--seat", `${seat}`, "--json").trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

export const textOf = (page, selector) => page.locator(selector).textContent();

export const waitForFrame = (page, frame) =>
  page.locator(`#board[data-frame="${frame}"]`).waitFor();

export const shownFrame = async (page) =>
  Number(await page.locator("#board").getAttribute("data-frame"));

/** Waits until the page has painted what has happened so far. */
export async function settle(page) {
  const nextPainting = () => page.evaluate(() => new Promise(requestAnimationFrame));
  await nextPainting();
  await nextPainting();
  await page.locator("#viewer:not(.is-waiting)").waitFor();
}

/** Follows a link to a step and a seat within the open page. */
export async function goTo(page, step, seat) {
  await page.evaluate((hash) => (location.hash = hash), `step=${step}&seat=${seat}`);
  await waitForText(page, "#position", ` ${step} of `);
  await page.locator(".player").nth(seat).and(page.locator("[aria-pressed=true]")).waitFor();
}

/** The lines of the tooltip of each thing on the board. */
export async function boardDetails(page) {
  const all = [];
  for (;;) {
    await page.keyboard.press("i");
    await settle(page);
    if (await page.locator("#details").isHidden()) return all;
    const lines = await page.locator("#details p").allTextContents();
    if (all.length > 0 && `${lines}` === `${all[0]}`) break;
    all.push(lines);
  }
  await page.keyboard.press("Escape");
  return all;
}

/** Paints the board again, and gives each text on it with its box. */
export function boardTexts(page) {
  return page.evaluate(async () => {
    const context = document.getElementById("board").getContext("2d");
    const texts = new Map();
    context.fillText = (text) => {
      const { e: x, f: y } = context.getTransform();
      const halfWidth = context.measureText(text).width / 2;
      const halfHeight = Number(context.font.match(/(\d+)px/)[1]) / 2;
      const box = [x - halfWidth, y - halfHeight, x + halfWidth, y + halfHeight];
      texts.set(`${text} ${box}`, { text, box });
    };
    dispatchEvent(new KeyboardEvent("keydown", { key: "f" }));
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    delete context.fillText;
    return [...texts.values()];
  });
}

/** Whether two boxes of the form `[left, top, right, bottom]` overlap. */
export const overlap = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
