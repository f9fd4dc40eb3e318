// A tournament's report and a contest's pages, in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";

import {
  cleanUp,
  closePage,
  fileUrlOf,
  openPage,
  pathOf,
  run,
  start,
  startViewer,
  waitForText,
} from "./harness.mjs";

after(cleanUp);

const MARKUP = "<b>Ada</b> & co";
const GAMES = ["ants", "empire", "ao-effect"];
/** Checking an upload and playing a match can take long on a busy machine. */
const CONTEST_TIMEOUT_MILLIS = 120_000;

async function watchFirstMatch(page) {
  const links = page.getByRole("link", { name: /^match \d+/ });
  await links.first().click();
  await page.locator("#board[data-frame]").waitFor();
}

test("a crosstable's cell leads to its matches in the viewer", async () => {
  const bots = ["<i>x=greedy", "random", "idle"];
  run("tournament", "empire", ...bots, "--format", "knockout", "--games", "1", "--out", "cup");
  const file = await openPage(fileUrlOf("cup/report.html"));
  await waitForText(file, "#standings tr", "<i>x");
  await waitForText(file, "#bracket", "bye");
  await closePage(file);

  const page = await openPage(await startViewer("cup"));
  await page.locator("#crosstable td a").first().click();
  await watchFirstMatch(page);
  await waitForText(page, "#scoreboard", "<i>x");
  await closePage(page);
});

async function signIn(url, token) {
  const page = await openPage(url);
  page.setDefaultTimeout(CONTEST_TIMEOUT_MILLIS);
  await page.getByRole("link", { name: "Sign in" }).click();
  await page.getByLabel("Token").fill(token);
  await page.getByRole("button", { name: "Sign in" }).click();
  return page;
}

/** Adds two teams, and gives their tokens. */
async function addTeams(organiser) {
  await organiser.getByLabel("One name a line").fill(`${MARKUP}\n\n  Ben \n`);
  await organiser.getByRole("button", { name: "Add teams" }).click();
  await waitForText(organiser, "#tokens", MARKUP);
  return organiser.locator("#tokens code").allTextContents();
}

function zipStarterKits() {
  for (const game of GAMES) {
    run("new", game, game);
    execFileSync("zip", ["-qr", `${game}.zip`, game], { cwd: pathOf("") });
  }
}

async function uploadStarterKits(team) {
  for (const game of GAMES) {
    await team.locator(`#${game} input[type=file]`).setInputFiles(pathOf(`${game}.zip`));
    await team.locator(`#${game}`).getByRole("button", { name: "Upload" }).click();
    await waitForText(team, "#version", "passed its check");
    await waitForText(team, "#check", "passed");
    await team.getByRole("link", { name: "Your team" }).click();
  }
}

async function challengeBen(team) {
  await team.locator("#ants select").selectOption({ label: "Ben v1" });
  await team.locator("#ants").getByRole("button", { name: "Challenge" }).click();
  await waitForText(team, "#challenges", /match \d+/);
}

async function visitAsSpectator(url, game) {
  const page = await openPage(`${url}/rules/${game}`);
  page.setDefaultTimeout(CONTEST_TIMEOUT_MILLIS);
  await waitForText(page, "section", "In this contest");
  await page.getByRole("navigation").getByRole("link", { name: game }).click();
  await page.locator("#ladder tr", { hasText: MARKUP }).locator(".interval").waitFor();
  await page.locator(".history polyline").first().waitFor({ state: "attached" });
  await watchFirstMatch(page);
  await closePage(page);
}

test("a contest goes from a new folder to a watched match", async () => {
  const server = start("serve", "--data", "data", "--listen", "0");
  const url = `http://${await server.waitFor("listening on ")}`;
  const organiserToken = run("admin", "token", "--data", "data").trim();
  const organiser = await signIn(url, organiserToken);
  const teamTokens = await addTeams(organiser);
  assert.equal(teamTokens.length, 2);

  zipStarterKits();
  const teams = await Promise.all(teamTokens.map((token) => signIn(url, token)));
  await Promise.all(teams.map(uploadStarterKits));
  await challengeBen(teams[0]);

  for (const game of GAMES) await visitAsSpectator(url, game);
  for (const page of [organiser, ...teams]) await closePage(page);
});
