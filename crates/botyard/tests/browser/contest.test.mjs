import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { closeAll, leave, open, path, run, sees, start } from "./yard.mjs";

after(closeAll);

const MARKUP = "<b>Ada</b> & co";

async function watch(page) {
  await page
    .getByRole("link", { name: /^match \d+/ })
    .first()
    .click();
  await page.locator("#board[data-frame]").waitFor();
}

test("a crosstable's cell leads to its matches in the viewer", async () => {
  const bots = ["<i>x=greedy", "random", "idle"];
  run("tournament", "empire", ...bots, "--format", "knockout", "--games", "1", "--out", "cup");
  const file = await open(pathToFileURL(path("cup/report.html")).href);
  await sees(file, "#standings tr", "<i>x");
  await sees(file, "#bracket", "bye");
  await leave(file);

  const page = await open(await start("view", "cup").waitFor("watch at "));
  await page.locator("#crosstable td a").first().click();
  await watch(page);
  await sees(page, "#scoreboard", "<i>x");
  await leave(page);
});

test("a contest goes from a new folder to a watched match", async () => {
  const server = start("serve", "--data", "data", "--listen", "0");
  const url = `http://${await server.waitFor("listening on ")}`;
  const signIn = async (token) => {
    const page = await open(url);
    page.setDefaultTimeout(120_000);
    await page.getByRole("link", { name: "Sign in" }).click();
    await page.getByLabel("Token").fill(token);
    await page.getByRole("button", { name: "Sign in" }).click();
    return page;
  };

  const organiser = await signIn(run("admin", "token", "--data", "data").trim());
  await organiser.getByLabel("One name a line").fill(`${MARKUP}\n\n  Ben \n`);
  await organiser.getByRole("button", { name: "Add teams" }).click();
  await sees(organiser, "#tokens", MARKUP);
  const tokens = await organiser.locator("#tokens code").allTextContents();
  assert.equal(tokens.length, 2);

  const uploads = { ants: "ants.zip", empire: "empire.zip", "ao-effect": "ao-effect.zip" };
  for (const [game, zip] of Object.entries(uploads)) {
    run("new", game, game);
    execFileSync("zip", ["-qr", zip, game], { cwd: path("") });
  }
  const teams = await Promise.all(tokens.map(signIn));
  const enter = async (page) => {
    for (const [game, zip] of Object.entries(uploads)) {
      await page.locator(`#${game} input[type=file]`).setInputFiles(path(zip));
      await page.locator(`#${game}`).getByRole("button", { name: "Upload" }).click();
      await sees(page, "#version", "passed its check");
      await sees(page, "#check", "passed");
      await page.getByRole("link", { name: "Your team" }).click();
    }
  };
  await Promise.all(teams.map(enter));

  await teams[0].locator("#ants select").selectOption({ label: "Ben v1" });
  await teams[0].locator("#ants").getByRole("button", { name: "Challenge" }).click();
  await sees(teams[0], "#challenges", /match \d+/);

  for (const game of Object.keys(uploads)) {
    const page = await open(`${url}/rules/${game}`);
    page.setDefaultTimeout(120_000);
    await sees(page, "section", "In this contest");
    await page.getByRole("navigation").getByRole("link", { name: game }).click();
    await page.locator("#ladder tr", { hasText: MARKUP }).locator(".interval").waitFor();
    await page.locator(".history polyline").first().waitFor({ state: "attached" });
    await watch(page);
    await leave(page);
  }
  await Promise.all([organiser, ...teams].map(leave));
});
