// A grading's overview and its students' pages, opened from disk.

import assert from "node:assert/strict";
import { copyFileSync, mkdirSync } from "node:fs";
import { after, before, test } from "node:test";

import { cleanUp, closePage, fileUrlOf, openPage, pathOf, run, writeFile } from "./harness.mjs";
import { PHONE, readRows } from "./tournaments.mjs";
import { HOLD, NO_HURRY } from "./viewing.mjs";

const QUICK = ["--games", "1", "--max-games", "1", "--seed", "1", "--no-sandbox", ...NO_HURRY];
const ODD_NAME = "Zoë #1 50% & co";

before(() => {
  const crash = `for round in $(seq 39); do read -r request; ${HOLD}; done
    read -r request; echo my last words >&2; exit 3`;
  mkdirSync(pathOf(ODD_NAME));
  writeFile(`${ODD_NAME}/hive.sh`, crash);
  writeFile(`${ODD_NAME}/bot.toml`, "run = 'sh hive.sh'\nprotocol = 'stdio'");
  writeFile("paul.pdf", "");
  const students = [ODD_NAME, "paul.pdf", "Ada=greedy"];
  run("grade", "ants", ...students, ...QUICK, "--set", "rounds=150", "--out", "grades");
});
after(cleanUp);

/** Opens the match of a button, and gives its frame once that shows the board. */
async function watch(page, title) {
  await page.locator(".watch", { hasText: title }).locator("button").click();
  const frame = page.frameLocator("iframe");
  await frame.locator("#board[data-frame]").waitFor();
  return frame;
}

test("the overview leads to a page that opens its crash at the moment of the crash", async () => {
  const page = await openPage(fileUrlOf("grades/overview.html"));
  const rows = await readRows(page, "#students tbody tr");
  assert.deepEqual(
    rows.map(([name]) => name),
    ["Ada", "paul", ODD_NAME],
  );
  assert.match(rows[1][4], /holds no bot, only paul.pdf/);
  await page.getByRole("link", { name: ODD_NAME }).click();
  const frame = await watch(page, "Crashed");
  await frame.locator("#position", { hasText: "round 40 of 150" }).waitFor();
  await frame.locator("#log", { hasText: "my last words" }).waitFor();
  await closePage(page);
});

test("a page that was sent by itself plays one match after another in every game", async () => {
  const settings = {
    ants: ["--set", "rounds=60"],
    empire: [],
    "ao-effect": ["--set", "wait=2s", "--set", "duration=60s"],
  };
  for (const [game, flags] of Object.entries(settings)) {
    run("grade", game, "Ada=greedy", ...QUICK, ...flags, "--out", game);
    copyFileSync(pathOf(`${game}/feedback/Ada.html`), pathOf("mailed.html"));
    const page = await openPage(fileUrlOf("mailed.html"));
    for (const title of ["The worst loss", "The best win"]) {
      const frame = await watch(page, title);
      await frame.locator("#inspector-title", { hasText: "your bot" }).waitFor();
      await frame.locator("#to-end").click();
      await frame.locator("#ending", { hasText: "wins" }).waitFor();
      const hasWon = (await frame.locator("#ending").textContent()).includes("your bot wins");
      assert.equal(hasWon, title === "The best win", game);
    }
    assert.equal(await page.locator("iframe").count(), 1);
    await closePage(page);
  }
});

test("the pages fit a phone", async () => {
  for (const name of ["overview.html", "feedback/Ada.html", "feedback/paul.html"]) {
    const page = await openPage(fileUrlOf(`grades/${name}`), PHONE);
    const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    assert.ok(overflow <= 0, name);
    await closePage(page);
  }
});
