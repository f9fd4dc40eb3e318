// The pages of a contest that are only read, in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";

import { cleanUp, closePage, pathOf, waitForText, writeFile } from "./harness.mjs";
import { RunningContest, SHORT_MATCHES, eventually } from "./running-contest.mjs";

after(cleanUp);

const link = (page, name) => page.getByRole("link", { name }).first();
const cellTexts = (page, selector) => page.locator(`tbody ${selector}`).allTextContents();

/** Forgets the errors that a test has asked for. */
function expectFailedLoads(page) {
  page.problems = page.problems.filter((problem) => !problem.startsWith("Failed to load"));
}

const allGames = `${SHORT_MATCHES}[games.ants]\nsettings = { rounds = 20 }\n[games.empire]\n`;
const contest = await RunningContest.start(
  "site",
  `name = "Cup"\nmatches_per_bot = 4\n${allGames}`,
);
const ada = await contest.addPlayingTeam("Ada", "champion");
const ben = await contest.addPlayingTeam("Ben", "random");
await contest.waitForRest(4);

/** Challenges Ben so often, and waits for the matches. */
async function challengeBen(times) {
  for (let count = 0; count < times; count++) {
    const { id } = await contest.api("POST /api/challenges", ada.token, {
      opponents: [ben.version],
    });
    await eventually(async () => (await contest.api(`GET /api/challenges/${id}`)).unplayed === 0);
  }
}

/** The ids, and the addresses that are linked to, on the page at `url`. */
function readLinks(page, url, html) {
  const read = ([base, text]) => {
    const parsed = new DOMParser().parseFromString(text.split("<body>").at(-1), "text/html");
    const targets = [...parsed.querySelectorAll("a, img")].map((element) => {
      return new URL(element.getAttribute("href") ?? element.getAttribute("src"), base).href;
    });
    return { targets, ids: [...parsed.querySelectorAll("[id]")].map((element) => element.id) };
  };
  return page.evaluate(read, [url, html]);
}

test("every link and picture on the site leads somewhere", async () => {
  const page = await contest.open("/", { team: ada });
  const idsByPage = new Map();
  const targets = new Map([[`${contest.url}/`, "the start"]]);
  for (const [target, source] of targets) {
    const [url, anchor] = target.split("#");
    if (!idsByPage.has(url)) {
      const response = await page.request.get(url);
      assert.equal(response.status(), 200, `${source} leads to ${url}`);
      const isPage = response.headers()["content-type"].startsWith("text/html");
      const found = await readLinks(page, url, isPage ? await response.text() : "");
      assert.equal(new Set(found.ids).size, found.ids.length, `an id is used twice on ${url}`);
      idsByPage.set(url, found.ids);
      const ownTargets = found.targets.filter((next) => next.startsWith(`${contest.url}/`));
      for (const next of ownTargets) if (!targets.has(next)) targets.set(next, url);
    }
    assert.ok(!anchor || idsByPage.get(url).includes(anchor), `${source} leads to ${target}`);
  }
  const expected = ["manual/hosting#whose-row-is-it", "manual/schemas/ants/moves.json"];
  for (const path of [...expected, "manual/pictures/ants.png", "kits/empire/python.zip"]) {
    assert.ok(targets.has(`${contest.url}/${path}`), path);
  }
  await closePage(page);
});

test("matches are filtered and paged, and the viewer leads back", async () => {
  await challengeBen(26);
  const page = await contest.open(`/teams/${ben.id}`, { javaScriptEnabled: false });
  await waitForText(page, "#challenges tr", /ao-effect challenge.*Ada v1/);
  await link(page, "Matches").click();
  await page.locator("[name=team]").selectOption({ label: "Ben" });
  await page.locator("[name=opponent]").selectOption({ label: "Ada" });
  await page.locator("[name=kind]").selectOption("challenge");
  await page.getByRole("button", { name: "Show" }).click();
  const outcomes = await cellTexts(page, ".outcome");
  assert.equal(outcomes.length, 50);
  await link(page, "Earlier matches").click();
  outcomes.push(...(await cellTexts(page, ".outcome")));
  assert.equal(outcomes.length, 52);

  await page.locator("[name=version]").selectOption({ label: "ao-effect v1" });
  await page.locator("[name=outcome]").selectOption("drawn");
  await page.getByRole("button", { name: "Show" }).click();
  const draws = outcomes.filter((outcome) => outcome === "drawn");
  assert.deepEqual(await cellTexts(page, ".outcome"), draws.slice(0, 50));
  await closePage(page);

  const viewer = await contest.open("/matches/1");
  await viewer.locator("#board[data-frame]").waitFor();
  await link(viewer, "Cup").click();
  await waitForText(viewer, "h1", "Cup");
  await closePage(viewer);
});

test("an error is a page with a way on", async () => {
  const page = await contest.open("/");
  const paths = ["/nothing", "/teams/x", "/matches?kind=x", "/sign-out", "/matches/9999/"];
  for (const path of [...paths, "/matches/x/header", "/manual/nothing", "/organiser"]) {
    const response = await page.goto(contest.url + path);
    assert.ok(response.status() >= 400, path);
    await waitForText(page, "[role=alert]", /\w+ \w+/);
    await link(page, "Go to the front page").click();
    await waitForText(page, "h1", "Cup");
  }
  const form = `<form method="post" action="${contest.url}/sign-out"><button>Send</button></form>`;
  await page.goto(`data:text/html,${form}`);
  await page.getByRole("button").click();
  await waitForText(page, "[role=alert]", "came from another site, so nothing was changed");
  expectFailedLoads(page);
  await closePage(page);
});

test("a new team gets from its empty page to a playing bot", async () => {
  const page = await contest.open("/", { team: contest.addTeam("Cy") });
  await link(page, "Your team").click();
  await link(page.locator("#ants"), "Download a starter kit").click();
  await waitForText(page, "#languages li", /Python 3\.\d+/);
  await waitForText(page, "#requirements", "The server reaches no package index");
  await waitForText(page, "#limits", /Memory\s*1\.0 GiB/);
  await waitForText(page, "#submit", `botyard submit ants my-bot --server ${contest.url}`);
  const download = page.waitForEvent("download");
  await link(page, "ants-python.zip").click();
  await (await download).saveAs(pathOf("kit.zip"));

  await link(page, "Go to the upload form").click();
  await page.locator("#ants input[type=file]").setInputFiles(pathOf("kit.zip"));
  await page.locator("#ants").getByRole("button", { name: "Upload" }).click();
  await waitForText(page, "#version", "This version plays for its team.");
  await closePage(page);
  await contest.server.stop();
});

test("a server with a package index says that a requirements.txt can be used", async () => {
  const metadata = "six-1.0.dist-info";
  execFileSync("mkdir", [pathOf(metadata)]);
  writeFile(`${metadata}/METADATA`, "Metadata-Version: 2.1\nName: six\nVersion: 1.0\n");
  writeFile(`${metadata}/WHEEL`, "Wheel-Version: 1.0\nTag: py3-none-any\n");
  execFileSync("zip", ["-qr", "six-1.0-py3-none-any.whl", metadata], { cwd: pathOf("") });
  const withIndex = await RunningContest.start("with-index", "[games.empire]");
  const page = await withIndex.open("/");
  await link(page, "Get your first bot playing").click();
  await waitForText(page, "#requirements", "You can list packages in a requirements.txt");
  await closePage(page);
  await withIndex.server.stop();
});

/** Opens the front page and the ladder's, and waits until both say this. */
async function expectOnStandings(running, team, text) {
  for (const path of ["/", "/ladders/ao-effect"]) {
    const page = await running.open(path, { team });
    await waitForText(page, "main", text);
    await closePage(page);
  }
}

test("a final is marked until it is over, and stays when the deadline goes", async () => {
  const open = `matches_per_bot = 1\n${SHORT_MATCHES}`;
  const withDeadline = (year, maps) =>
    `deadline = ${year}-01-01T00:00:00Z\nfinal_games = ${maps}\n${open}`;
  let running = await RunningContest.start("finals", open);
  const team = await running.addPlayingTeam("Ada", "champion");
  running = await running.restart(withDeadline(2000, 1));
  await expectOnStandings(running, team, /A final needs 2 teams .* had only Ada/);

  running = await running.restart(open);
  await running.addPlayingTeam("Ben", "random");
  running = await running.restart(withDeadline(2001, 1000));
  await expectOnStandings(running, team, "these standings are not the result");
  running = await running.restart(withDeadline(2002, 1));
  await expectOnStandings(running, team, /You came (joint 1st|1st|2nd) of 2/);

  running = await running.restart(open);
  const page = await running.open(`/teams/${team.id}`);
  await waitForText(page, "#finals tr", /finished\s*(joint 1st|1st|2nd) of 2/);
  await link(page, "ao-effect final").click();
  const download = page.waitForEvent("download");
  await link(page, "Standings as CSV").click();
  assert.match(readFileSync(await (await download).path(), "utf8"), /,number\n.*\n.*\n$/);
  await link(page, "Its matches").click();
  assert.equal((await cellTexts(page, ".watch")).length, 2);
  await closePage(page);

  writeFile("bot.toml", 'build = "sleep 1000"\nrun = "true"\n');
  execFileSync("zip", ["-q", "slow.zip", "bot.toml"], { cwd: pathOf("") });
  await running.api(
    "POST /api/games/ao-effect/uploads",
    team.token,
    readFileSync(pathOf("slow.zip")),
  );
  running = await running.restart(withDeadline(2003, 1));
  await expectOnStandings(running, team, /has not begun.*waits for the check of 1 upload/);
});
