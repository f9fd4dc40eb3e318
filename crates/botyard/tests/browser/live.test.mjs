// How a contest's pages refresh themselves, and how they show times and names, in Chromium.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { cleanUp, closePage, waitForText } from "./harness.mjs";
import { PHONE, RunningContest, SHORT_MATCHES } from "./running-contest.mjs";

after(cleanUp);

const HEBREW = "קבוצת הנמלים 7";
const LONGEST = "W".repeat(100);
const LADDER = "/ladders/ao-effect";

const config = `deadline = 2100-01-01T12:00:00Z\nmatches_per_bot = 2\n${SHORT_MATCHES}`;
const contest = await RunningContest.start("live", config);
const ada = await contest.addPlayingTeam("Ada", "greedy");
await contest.addPlayingTeam(HEBREW, "random");
await contest.addPlayingTeam(LONGEST, "random");
await contest.waitForRest(2);

/** Has each refresh of a page answered with its body as `change` makes it. */
function changeRefreshes(page, change) {
  return page.route(page.url(), async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: change(await response.text()) });
  });
}

/** Turns the ladder upside down, and changes its heading to show that. */
function withLadderReversed(html) {
  const reverse = (rows) =>
    rows
      .split(/(?=<tr)/)
      .reverse()
      .join("");
  const reversed = html.replace(/(?<=<tbody>).*?(?=<\/tbody>)/, reverse);
  return reversed.replace("rated matches:", "reversed:");
}

const rowIds = (page) => page.$$eval("#ladder tbody tr", (rows) => rows.map((row) => row.id));

test("a refresh that moves the rows keeps the focus and the scroll positions", async () => {
  const page = await contest.open(LADDER, { viewport: { width: 320, height: 500 } });
  await page.locator("#ladder").getByRole("link", { name: "Ada" }).focus();
  const readPlace = () =>
    page.evaluate(() => ({
      focus: document.activeElement.textContent,
      down: scrollY,
      right: document.querySelector("#ladder-table").scrollLeft,
    }));
  await page.evaluate(() => {
    document.querySelector("#ladder tbody").scrollIntoView();
    document.querySelector("#ladder-table").scrollLeft = 60;
  });
  const place = await readPlace();
  assert.ok(place.down > 0 && place.right === 60, JSON.stringify(place));
  const order = await rowIds(page);

  await changeRefreshes(page, withLadderReversed);
  await waitForText(page, "#ladder h2", "reversed");
  assert.deepEqual(await rowIds(page), order.toReversed());
  assert.deepEqual(await readPlace(), place);
  await closePage(page);
});

test("a refresh keeps open details and what was typed", async () => {
  const page = await contest.open(LADDER);
  const extras = (word) => `<details><summary>More</summary>${word}</details><input id="typed">`;
  let word = "first";
  await changeRefreshes(page, (html) => html.replace("</table>", `</table>${extras(word)}`));
  await page.getByText("More").click();
  await page.locator("#typed").fill("half a wo");

  word = "second";
  await waitForText(page, "details[open]", "second");
  await page.keyboard.type("rd");
  assert.equal(await page.locator("#typed").inputValue(), "half a word");
  await closePage(page);
});

test("a refresh waits while text is selected, and says so", async () => {
  const page = await contest.open(LADDER);
  await page.locator("#ladder").getByText("Ada").selectText();
  await changeRefreshes(page, withLadderReversed);
  await waitForText(page, "#stale", "Updates wait while you have text selected.");
  assert.equal(await page.evaluate(() => getSelection().toString()), "Ada");

  await page.evaluate(() => getSelection().removeAllRanges());
  await waitForText(page, "#ladder h2", "reversed");
  await page.locator("#stale:empty").waitFor({ state: "attached" });
  await closePage(page);
});

test("a page outlasts slow and failed refreshes, and says that it is stale", async () => {
  const page = await contest.open(LADDER);
  const order = await rowIds(page);
  const held = [];
  let answer = (route) => held.push(route);
  await page.route(page.url(), (route) => answer(route));
  await waitForText(page, "#stale", /The server is slow to answer. This page is as of \d\d:/);
  assert.equal(held.length, 1);

  answer = (route) => route.abort();
  await held[0].fulfill({ status: 502, body: "<body><main>Bad gateway</main>" });
  await waitForText(page, "#stale", "The server answers with error 502. Trying again.");
  await waitForText(page, "#stale", "The server cannot be reached.");
  assert.deepEqual(await rowIds(page), order);

  await changeRefreshes(page, withLadderReversed);
  await waitForText(page, "#ladder h2", "reversed");
  await page.locator("#stale:empty").waitFor({ state: "attached" });
  page.problems = page.problems.filter((problem) => !problem.startsWith("Failed to load"));
  await closePage(page);
});

test("times are in the reader's zone, also after a refresh", async () => {
  const page = await contest.open(LADDER, { timezoneId: "Asia/Tokyo", locale: "ja-JP" });
  const deadline = /Uploads close at 1 Jan 2100, 21:00 GMT\+9\. \d+ days \d+ hours? left/;
  await waitForText(page, ".deadline", deadline);
  await changeRefreshes(page, withLadderReversed);
  await waitForText(page, "#ladder h2", "reversed");
  assert.match(await page.locator(".deadline").textContent(), deadline);
  await closePage(page);
});

test("the time left goes by the server's clock, not the reader's", async () => {
  const page = await contest.open("/");
  const serverTime = 'data-server-time="2100-01-01T10:29:30Z"';
  await changeRefreshes(page, (html) => html.replace(/data-server-time=".*?"/, serverTime));
  await page.reload();
  await waitForText(page, ".deadline", /1 hour (30|29|28) minutes left/);
  await closePage(page);
});

test("long names widen no page, and names from right to left reorder no numbers", async () => {
  const page = await contest.open("/", { team: ada, ...PHONE });
  for (const path of ["/", LADDER, "/teams/3", "/teams/1", "/versions/7", "/matches?team=2"]) {
    await page.goto(contest.url + path);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390, path);
    const widths = await page.$$eval("table", (all) => all.map((table) => table.offsetWidth));
    assert.ok(Math.max(...widths) < 600, `${path}: ${widths}`);
  }
  const player = page.locator(".players li", { hasText: HEBREW }).first();
  const leftEdge = async (selector) => (await player.locator(selector).boundingBox()).x;
  const edges = [await leftEdge("bdi"), await leftEdge(".version"), await leftEdge(".score")];
  assert.ok(edges[0] < edges[1] && edges[1] < edges[2], `${edges}`);
  await closePage(page);
});

test("a verdict keeps its order around a name from right to left", async () => {
  const page = await contest.open("/matches?team=2");
  const verdicts = await page.locator(".players p", { hasText: HEBREW }).all();
  assert.ok(verdicts.length > 0);
  for (const verdict of verdicts) {
    assert.deepEqual(await verdict.locator("bdi").first().textContent(), HEBREW);
  }
  await closePage(page);
});

test("a team's name stays in sight when the standings are scrolled", async () => {
  const page = await contest.open(LADDER, { viewport: { width: 320, height: 900 } });
  const table = page.locator("#ladder-table");
  await table.evaluate((box) => box.scrollBy(5000, 0));
  const name = await table.getByRole("link", { name: "Ada" }).boundingBox();
  assert.ok(name.x >= (await table.boundingBox()).x);
  await closePage(page);
});
