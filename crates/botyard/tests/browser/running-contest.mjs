// A contest server for the tests of its pages, with teams that have Lua bots.

import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

import { openPage, pathOf, run, start, writeFile } from "./harness.mjs";

export const SHORT_MATCHES = "[games.ao-effect]\nsettings = { wait = '2s', duration = '6s' }\n";
export const PHONE = { viewport: { width: 390, height: 844 } };
/** Checking an upload and playing a match can take long on a busy machine. */
const TIMEOUT_MILLIS = 180_000;

/** Waits until a function gives something, and gives that. */
export async function eventually(find) {
  const end = Date.now() + TIMEOUT_MILLIS;
  for (;;) {
    const found = await find();
    if (found) return found;
    assert.ok(Date.now() < end, `it never came true: ${find}`);
    await sleep(200);
  }
}

export class RunningContest {
  /** Starts a server on a data folder, with this text as its `contest.toml`. */
  static async start(folder, config) {
    mkdirSync(pathOf(folder), { recursive: true });
    writeFile(`${folder}/contest.toml`, config);
    const contest = new RunningContest();
    contest.folder = folder;
    contest.server = start("serve", "--data", folder, "--listen", "0", "--jobs", "1");
    contest.url = `http://${await contest.server.waitFor("listening on ")}`;
    return contest;
  }

  async restart(config) {
    await this.server.stop();
    return RunningContest.start(this.folder, config);
  }

  /** Calls the API. A body that is not text or bytes is sent as JSON. */
  async api(line, token, body) {
    const [method, path] = line.split(" ");
    const headers = { "content-type": "application/json" };
    if (token) headers.authorization = `Bearer ${token}`;
    const isRaw = typeof body === "string" || body instanceof Uint8Array;
    const options = { method, headers, body: isRaw ? body : JSON.stringify(body) };
    const response = await fetch(this.url + path, options);
    const text = await response.text();
    assert.ok(response.ok, `${line}: ${text}`);
    return text && JSON.parse(text);
  }

  /** Adds a team, and gives its `id` and its `token`. */
  addTeam(name) {
    return JSON.parse(run("team", "add", name, "--data", this.folder, "--json"));
  }

  /** Uploads a file, and gives its version once that has been checked. */
  async enter(team, game, fileName, contents) {
    const line = `POST /api/games/${game}/uploads?file=${fileName}`;
    const { id } = await this.api(line, team.token, contents);
    return eventually(async () => {
      const version = await this.api(`GET /api/versions/${id}`, team.token);
      return version.status !== "checking" && version;
    });
  }

  /** Adds a team whose bot is a copy of a built-in bot of `ao-effect`. */
  async addPlayingTeam(name, level) {
    const team = this.addTeam(name);
    const version = await this.enter(team, "ao-effect", "bot.lua", run("bot", "ao-effect", level));
    assert.equal(version.status, "ready", version.output);
    return { ...team, version: version.id };
  }

  /** Waits until each bot of `ao-effect` has had so many matches, and all of them are rated. */
  waitForRest(matchesPerBot) {
    return eventually(async () => {
      const { standings, matches } = await this.api("GET /api/ladders/ao-effect");
      const metrics = await (await fetch(`${this.url}/metrics`)).text();
      const hasShare = (row) => row.wins + row.draws + row.losses >= matchesPerBot;
      const isAllRated = metrics.includes(`matches_total{game="ao-effect"} ${matches}\n`);
      return standings.every(hasShare) && isAllRated && metrics.includes("waiting_matches 0");
    });
  }

  /** Opens a page, signed in as `team` if there is one. */
  async open(path, { team, ...settings } = {}) {
    const cookie = { name: "botyard_token", domain: "127.0.0.1", path: "/" };
    const cookies = team ? [{ ...cookie, value: team.token }] : [];
    const storageState = { cookies, origins: [] };
    const page = await openPage(this.url + path, { storageState, ...settings });
    page.setDefaultTimeout(TIMEOUT_MILLIS);
    return page;
  }
}
