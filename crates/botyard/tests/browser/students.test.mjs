// The pages on which students watch their matches at a host, and `view` of a host's folder.

import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { createServer } from "node:net";
import { text } from "node:stream/consumers";
import { after, describe, test } from "node:test";

import {
  cleanUp,
  closePage,
  openPage,
  pathOf,
  run,
  start,
  startViewer,
  waitForText,
} from "./harness.mjs";
import { RunningHost, SHORT, post } from "./running-host.mjs";

after(cleanUp);

const LINK = /http:\/\/[\d.:]+\/my\/\w+/;
const LAPTOPS = { Ada: "127.0.0.3", Ben: "127.0.0.4" };

async function listen(server, name) {
  await once(server.listen(0, LAPTOPS[name]).unref(), "listening");
  return server.address().port;
}

// Each of these plays one match with a secret in its private notes, and gives its link.
const STUDENTS = {
  async ants(host, name) {
    let tell;
    const quit = new Promise((resolve) => (tell = resolve));
    const server = createServer(async (socket) => {
      socket.on("error", () => {});
      const [request] = await once(socket, "data");
      socket.end(`["SECRET-${name}"]`);
      if (request.includes('"quit"')) tell(`${request}`);
    });
    const call = { action: "register", type: "hive", ip: "", name };
    await host.send(JSON.stringify({ ...call, port: await listen(server, name) }), LAPTOPS[name]);
    return { link: (await quit).match(LINK)[0], secret: `SECRET-${name}` };
  },

  async empire(host, name) {
    const server = createHttpServer(async (request, response) => {
      const { yourid, last_command_status: status } = JSON.parse(await text(request));
      const command = status ? { type: "pass" } : { type: "buy_town", nodeid: `SECRET-${name}` };
      response.end(JSON.stringify(yourid ? { name } : command));
    });
    const call = JSON.stringify({ port: await listen(server, name), name });
    const answer = await host.send(post("/join", call), LAPTOPS[name]);
    return { link: answer.match(LINK)[0], secret: `SECRET-${name}` };
  },

  async "ao-effect"(host, name) {
    const client = await host.greet({ name });
    // The game sends a process all its messages from the id that the process has called it by.
    const secret = `SECRET-${name}`.padEnd(43, "_");
    const enter = () => {
      client.sendFrame({ Target: secret, Action: "Register" });
      client.sendFrame({ Target: "game", Action: "RequestTokens" });
      client.sendFrame({ Target: "game", Action: "Transfer", Recipient: "game", Quantity: "1000" });
    };
    enter();
    client.on("data", (bytes) => {
      if (bytes.includes("Started-Waiting-Period")) enter();
    });
    return { link: client.welcome.link, secret };
  },
};

/** All that a page's browser is given about the first match, for both seats. */
function readMatch(page, origin) {
  const paths = ["timeline", "scenes/0", "seats/0/0", "seats/1/0"];
  const read = async (path) => {
    const response = await page.context().request.get(`${origin}/matches/1/${path}`);
    assert.ok(response.ok(), path);
    return response.text();
  };
  return Promise.all(paths.map(read)).then((answers) => answers.join());
}

/** Opens the first match from a bot's page, and compares it with the result and the transcript. */
async function watchOwnMatch(page, host, name) {
  const { players } = host.records[0];
  const { seat, rank, score } = players.find((player) => player.name === name);
  await waitForText(page, "#match-1 .rank", `${rank} of 2`);
  assert.equal(await page.locator("#match-1 .points").textContent(), `${score}`);
  await page.getByRole("link", { name: "Watch 1" }).click();
  await waitForText(page, "#inspector-title", name);

  const lines = run("transcript", host.replayOf(1), "--seat", `${seat}`, "--json").trim();
  const requests = lines.split("\n").map((line) => JSON.parse(line).request);
  await page.getByLabel("Exact text").check();
  await page.keyboard.press("Home");
  await page.keyboard.press("Shift+ArrowRight");
  const isSent = (requests) => requests.includes(document.querySelector("#request").textContent);
  await page.waitForFunction(isSent, requests);
}

const readRows = (page) =>
  page.$$eval("#standings tbody tr", (rows) =>
    rows.map((row) => [...row.cells].map((cell) => cell.textContent.split(" ±")[0])),
  );

const rowOf = ({ rank, name, rating, wins, draws, losses }) => [
  `${rank}`,
  name,
  `${Math.round(rating)}`,
  `${wins}–${draws}–${losses}`,
];

async function watchAsEachOwner(game, play) {
  const flags = [...SHORT[game], "--matches", "1"];
  const host = await RunningHost.start(game, game, { flags });
  const [ada, ben] = await Promise.all([play(host, "Ada"), play(host, "Ben")]);
  await host.finished;
  const origin = `http://${host.address}`;

  const page = await openPage(ada.link);
  await waitForText(page, "#access", "This bot is yours");
  await watchOwnMatch(page, host, "Ada");
  assert.doesNotMatch(page.url(), /\/my\//);
  const own = await readMatch(page, origin);
  assert.ok(own.includes(ada.secret) && !own.includes(ben.secret));
  await page.goto(`${origin}/?bot=Ben`);
  await waitForText(page, "#access", "only what is public");
  assert.doesNotMatch(await page.content(), /SECRET/);
  await closePage(page);

  const stranger = await openPage(origin);
  await waitForText(stranger, "#standings", "Ben");
  assert.deepEqual(await readRows(stranger), host.standings.map(rowOf));
  assert.doesNotMatch(await readMatch(stranger, origin), /SECRET/);
  // The projector is not fooled by a key either.
  await stranger.goto(ben.link);
  assert.doesNotMatch(await readMatch(stranger, host.url.slice(0, -1)), /SECRET/);
  await closePage(stranger);
  assert.equal((await fetch(`${origin}/my/${"0".repeat(20)}`)).status, 404);
}

async function visitFromLaptops() {
  const host = await RunningHost.start("empire", null, { flags: SHORT.empire });
  const ada = await STUDENTS.empire(host, "Ada");
  const key = ada.link.split("/").at(-1);
  const visit = (from, name = host.address) =>
    host.send(`GET / HTTP/1.1\r\nHost: ${name}\r\n\r\n`, from);
  assert.match(await visit(LAPTOPS.Ada), new RegExp(`set-cookie: botyard-empire=${key};`));
  assert.doesNotMatch(await visit(LAPTOPS.Ben), /set-cookie/);
  assert.doesNotMatch(await visit(LAPTOPS.Ada, "rebound.example"), /set-cookie/);

  const [link] = (await host.join("Cy").waitFor("Watch your matches at ")).match(LINK);
  const page = await openPage(link);
  await page.getByRole("link", { name: "Watch 1" }).click();
  await waitForText(page, "#inspector-title", "Cy");
  await closePage(page);

  const port = await listen(createServer(), "Ada");
  await host.send(post("/join", JSON.stringify({ port, name: "Her sister" })), LAPTOPS.Ada);
  assert.doesNotMatch(await visit(LAPTOPS.Ada), /set-cookie/);
}

async function viewRunningHost() {
  const host = await RunningHost.start("ants", "viewed", { flags: SHORT.ants });
  const [ada] = await Promise.all(["Ada", "Ben"].map((name) => STUDENTS.ants(host, name)));
  const ownPage = await openPage(ada.link);
  await ownPage.locator("#match-1").waitFor();
  await closePage(ownPage);

  const url = await startViewer("viewed");
  const page = await openPage(url);
  assert.match(await readMatch(page, url.slice(0, -1)), /(?=.*SECRET-Ada)(?=.*SECRET-Ben)/s);
  const publicUrl = await start("view", "viewed", "--public").waitFor("watch at ");
  assert.doesNotMatch(await readMatch(page, publicUrl.slice(0, -1)), /SECRET/);

  host.join("Cy");
  host.join("Di");
  await waitForText(page, "#match-2", "Cy");
  await host.command.stop();
  await page.getByRole("link", { name: "Ada" }).click();
  await watchOwnMatch(page, host, "Ada");
  await closePage(page);
}

async function viewOldFolder() {
  const stored = new URL("../../../results/tests/host-format-1", import.meta.url);
  cpSync(stored, pathOf("old"), { recursive: true });
  const page = await openPage(await startViewer("old"));
  const records = (await readRows(page)).map(([, name, , record]) => [name, record]);
  const expected = { greedy: "3–0–0", "=ada": "0–0–3", Zoë: "0–0–3" };
  assert.deepEqual(Object.fromEntries(records), expected);
  await page.getByRole("link", { name: "Watch 3" }).click();
  await waitForText(page, "#scoreboard", "Zoë");
  await closePage(page);
}

describe("a host's pages for students", { concurrency: 3 }, () => {
  for (const [game, play] of Object.entries(STUDENTS)) {
    test(`give each owner in ${game} her own notes, and nobody else's`, () =>
      watchAsEachOwner(game, play));
  }

  test("know a student by her laptop, without a folder, unless she shares it", visitFromLaptops);

  test("are also `view` of its folder, which follows the host", viewRunningHost);

  test("open the folder of the first release", viewOldFolder);
});
