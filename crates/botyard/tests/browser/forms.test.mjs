// A contest's forms in Chromium, behind Caddy with TLS, with double clicks and a slow network.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync, readFileSync } from "node:fs";
import { after, test } from "node:test";

import { CERTIFICATE, startCaddy } from "./caddy.mjs";
import {
  cleanUp,
  closePage,
  openPage,
  pathOf,
  run,
  start,
  waitForText,
  writeFile,
} from "./harness.mjs";

const LONG_NAME =
  "Équipe de l'École nationale supérieure d'informatique et de mathématiques, groupe 2";
const LATENCY_MILLIS = 300;

mkdirSync(pathOf("data"));
writeFile(
  "data/contest.toml",
  `matches_per_bot = 1
final_games = 1
[games.ao-effect]
seats = 3
settings = { wait = "2s", duration = "6s" }`,
);
writeFile("bot.lua", run("bot", "ao-effect", "greedy"));
const address = await start("serve", "--data", "data", "--listen", "0").waitFor("listening on ");
const { url, stop } = await startCaddy(address);
const organiserToken = run("admin", "token", "--data", "data").trim();

after(async () => {
  await stop();
  await cleanUp();
});

async function api(path, token) {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  return (await fetch(`http://${address}/api/${path}`, { headers })).json();
}

function addTeam(name) {
  return JSON.parse(run("team", "add", name, "--data", "data", "--json"));
}

const button = (scope, name) => scope.getByRole("button", { name, exact: true });

/** Signs in, and then makes the network slow. */
async function signIn(token, settings = {}) {
  const page = await openPage(`${url}/sign-in`, { ignoreHTTPSErrors: true, ...settings });
  page.setDefaultTimeout(120_000);
  await page.getByLabel("Token").fill(token);
  await button(page, "Sign in").click();
  await button(page, "Sign out").waitFor();
  const devTools = await page.context().newCDPSession(page);
  const network = { offline: false, downloadThroughput: -1, uploadThroughput: -1 };
  await devTools.send("Network.emulateNetworkConditions", { ...network, latency: LATENCY_MILLIS });
  return page;
}

/** Clicks twice on one spot, as a hand does, whatever is there by the second time. */
async function doubleClick(locator) {
  await locator.hover();
  const { mouse } = locator.page();
  for (const clickCount of [1, 2]) {
    await mouse.down({ clickCount });
    await mouse.up({ clickCount });
    await new Promise((resolve) => setTimeout(resolve, LATENCY_MILLIS / 2));
  }
}

for (const javaScriptEnabled of [true, false]) {
  const scripts = javaScriptEnabled ? "with scripts" : "without scripts";

  test(`a double click on Add teams shows their tokens, ${scripts}`, async () => {
    const page = await signIn(organiserToken, { javaScriptEnabled });
    await page.getByLabel("One name a line").fill(`${LONG_NAME} ${scripts}\n=Ben ${scripts}`);
    await doubleClick(button(page, "Add teams"));
    await waitForText(page, "#notice", "You have added 2 teams.");
    const tokens = await page.locator("#tokens code").allTextContents();
    assert.equal((await api("me", tokens[0])).name, `${LONG_NAME} ${scripts}`);

    const download = page.waitForEvent("download");
    await page.getByRole("link", { name: "Download as CSV" }).click();
    const csv = readFileSync(await (await download).path(), "utf8");
    assert.ok(csv.includes(`'=Ben ${scripts},${tokens[1]}`), csv);
    await closePage(page);
  });

  test(`a double click on Withdraw withdraws one team, once confirmed, ${scripts}`, async () => {
    const names = Array.from({ length: 40 }, (_, index) => `${scripts} ${10 + index}`);
    run("team", "add", ...names, "--data", "data");
    const withdrawn = async () => {
      const teams = await api("teams");
      return teams.filter((team) => team.is_withdrawn && names.includes(team.name));
    };
    const page = await signIn(organiserToken, { javaScriptEnabled });
    await doubleClick(button(page.locator("tr", { hasText: names[25] }), "Withdraw"));
    await waitForText(page, "h1", names[25]);
    assert.deepEqual(await withdrawn(), []);

    await doubleClick(button(page, "Withdraw"));
    await waitForText(page, "#notice", "You have withdrawn");
    await waitForText(page, "tr:target", names[25]);
    assert.deepEqual(
      (await withdrawn()).map((team) => team.name),
      [names[25]],
    );
    await closePage(page);
  });

  test(`a double click on Upload enters one version, ${scripts}`, async () => {
    const { token } = addTeam(`uploader ${scripts}`);
    const page = await signIn(token, { javaScriptEnabled });
    await page.locator("input[type=file]").setInputFiles(pathOf("bot.lua"));
    await doubleClick(button(page, "Upload"));
    await waitForText(page, "#notice", "Your bot is entered as v1.");
    await page.reload();
    assert.equal((await api("me", token)).versions.length, 1);
    await closePage(page);
  });
}

test("a new token stays the same through a reload, and can be copied", async () => {
  const team = addTeam("forgetful");
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await signIn(organiserToken, { permissions });
  await button(page.locator(`#team-${team.id}`), "New token").click();
  await waitForText(page, "h1", "forgetful");
  await button(page, "New token").click();
  const token = await page.locator("#tokens code").textContent();
  await page.reload();
  await button(page, "Copy").click();
  await button(page, "Copied").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), token);
  assert.equal((await api("me", token)).name, "forgetful");
  assert.match((await api("me", team.token)).error, /this token is wrong/);

  await page.getByRole("link", { name: "Back to the teams" }).click();
  await page.locator("#recent-tokens").getByRole("link", { name: "forgetful" }).click();
  await waitForText(page, "#tokens", token);
  await closePage(page);
});

test("a form that is refused comes back with its input", async () => {
  const team = addTeam("misspelt");
  const page = await signIn(organiserToken);
  await page.getByLabel("One name a line").fill("<i>Cy\ngreedy");
  await button(page, "Add teams").click();
  await waitForText(page, "#notice", "a built-in bot has this name");
  assert.equal(await page.getByLabel("One name a line").inputValue(), "<i>Cy\ngreedy");

  await button(page.locator(`#team-${team.id}`), "Rename").click();
  await page.getByLabel("New name").fill("Idle");
  await button(page, "Rename").click();
  await waitForText(page, "#notice", "a built-in bot has this name");
  assert.equal(await page.getByLabel("New name").inputValue(), "Idle");
  await page.getByLabel("New name").fill("Misspelt");
  await page.keyboard.press("Enter");
  await waitForText(page, "#notice", "You have renamed");
  assert.equal((await api("me", team.token)).name, "Misspelt");
  await closePage(page);
});

test("a refused upload stays chosen, and a lost sign-in is named as the cause", async () => {
  const page = await signIn(addTeam("clumsy").token);
  const input = page.locator("input[type=file]");
  const upload = async (bytes, expected) => {
    writeFile("bot.zip", randomBytes(bytes));
    await input.setInputFiles(pathOf("bot.zip"));
    await button(page, "Upload").click();
    await waitForText(page, "form output", expected);
    assert.match(await input.inputValue(), /bot\.zip$/);
  };
  await upload(100, "not a zip file");
  await upload(33 << 20, "up to 32 MiB");
  run("team", "revoke", "clumsy", "--data", "data");
  await upload(20 << 20, /sign in/i);
  await page.close();
});

test("a team goes back to an earlier version, and challenges a whole table", async () => {
  const team = addTeam("fickle");
  const page = await signIn(team.token);
  for (const number of [1, 2]) {
    await page.locator("input[type=file]").setInputFiles(pathOf("bot.lua"));
    await button(page, "Upload").click();
    await waitForText(page, "#notice", `v${number}`);
    while ((await api("me", team.token)).versions[0].status !== "ready") await page.reload();
    await page.goto(`${url}/teams/${team.id}`);
  }
  await doubleClick(button(page, "Play this version"));
  await waitForText(page, "#notice", "You have chosen v1 to play.");
  const { versions } = await api("me", team.token);
  assert.deepEqual(
    versions.map((version) => version.is_playing),
    [false, true],
  );

  await page.getByLabel("Play unrated matches against").selectOption({ label: "random" });
  await page.getByLabel("and against").selectOption({ label: "random" });
  await button(page, "Challenge").click();
  await waitForText(page, "#notice", "a different opponent");
  await page.getByLabel("and against").selectOption({ label: "idle" });
  await doubleClick(button(page, "Challenge"));
  await waitForText(page, "#challenges tr", /(?=.*random)(?=.*idle)/);
  const matches = await api(`versions/${versions[1].id}/matches`);
  const seeds = matches.filter((match) => match.kind === "challenge").map((match) => match.seed);
  assert.equal(new Set(seeds).size, 1);
  await closePage(page);
});

test("the organiser sees who has no bot", async () => {
  addTeam("dawdler");
  const page = await signIn(organiserToken);
  await page.getByRole("link", { name: /without a bot for ao-effect/ }).click();
  await waitForText(page, "#teams [aria-current]", "without a bot");
  const names = await page.locator("#teams tbody bdi").allTextContents();
  assert.ok(names.includes("dawdler") && !names.includes("fickle"), names.join());
  await closePage(page);
});

test("submit works through the proxy, and a wrong token is named with a large upload", () => {
  const submit = (token, file) => {
    const env = { BOTYARD_TOKEN: token, SSL_CERT_FILE: CERTIFICATE };
    const args = ["submit", "ao-effect", pathOf(file), "--server", url];
    return spawnSync(process.env.BOTYARD, args, { env, encoding: "utf8" });
  };
  const entered = submit(addTeam("scripted").token, "bot.lua");
  assert.equal(entered.status, 0, entered.stderr);
  writeFile("large.zip", randomBytes(30 << 20));
  assert.match(submit("by_wrong", "large.zip").stderr, /this token is wrong/);
});

test("the cookie is for HTTPS alone, and a wrong token can be mended", async () => {
  const page = await openPage(`${url}/sign-in`, { ignoreHTTPSErrors: true });
  await page.getByLabel("Token").fill(organiserToken.slice(0, -1));
  await button(page, "Sign in").click();
  await waitForText(page, "#notice", "this token is wrong");
  await page.getByLabel("Token").press("End");
  await page.keyboard.type(`${organiserToken.at(-1)}\n`);
  await waitForText(page, "h1", "Organiser");
  const [cookie] = await page.context().cookies();
  assert.ok(cookie.secure && cookie.httpOnly);
  await page.close();
});

test("the organiser sets the deadline in the browser's time zone, and closes uploads", async () => {
  const page = await signIn(organiserToken, { timezoneId: "America/St_Johns" });
  const time = page.getByLabel(/Uploads close at/);
  await time.fill("2001-06-30T18:00");
  await button(page, "Set the deadline").click();
  await waitForText(page, "#notice", "that time has passed");
  assert.equal(await time.inputValue(), "2001-06-30T18:00");

  await time.fill("2090-06-30T18:00");
  await doubleClick(button(page, "Set the deadline"));
  await waitForText(page, "#notice", "You have set the deadline.");
  assert.equal((await api("contest")).deadline, "2090-06-30T20:30:00Z");
  assert.equal(await time.inputValue(), "2090-06-30T18:00");

  await doubleClick(button(page, "Close uploads now"));
  await doubleClick(button(page, "Close uploads"));
  await waitForText(page, "#notice", "You have closed uploads.");
  while ((await api("finals/ao-effect")).unplayed !== 0) await page.reload();

  await time.fill("2091-01-31T18:00");
  await page.getByLabel(/Uploads open again/).check();
  await button(page, "Set the deadline").click();
  await waitForText(page, "#notice", "You have set the deadline.");
  assert.equal((await api("contest")).deadline, "2091-01-31T21:30:00Z");
  await closePage(page);
});
