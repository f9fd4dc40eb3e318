// Runs Botyard in a temporary folder, and opens its pages in Chromium, or in Firefox if
// `TEST_BROWSER` is `firefox`.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

import { chromium, firefox } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "botyard "));
// Without a display, Botyard opens no browser of its own.
const noDisplay = { DISPLAY: "", WAYLAND_DISPLAY: "" };
const ownHome = { XDG_CACHE_HOME: join(folder, ".cache"), XDG_DATA_HOME: join(folder, ".data") };
// A contest asks pip whether it has a package index. Only this folder is one.
const ownPackages = { PIP_NO_INDEX: "1", PIP_FIND_LINKS: pathToFileURL(folder).href };
const env = { ...process.env, ...noDisplay, ...ownHome, ...ownPackages };
const processOptions = { cwd: folder, env };
const children = [];

const pathOfProgram = (name) =>
  execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim();

const launchChromium = () =>
  chromium.launch({
    executablePath: pathOfProgram("chromium"),
    args: ["--disable-background-networking", "--disable-component-update", "--disable-sync"],
  });

// The channel makes Playwright drive a stock Firefox, over WebDriver BiDi. From version 1.65 on,
// Playwright needs a command of that protocol which Firefox 153 lacks.
const launchFirefox = () =>
  firefox.launch({ channel: "moz-firefox", executablePath: pathOfProgram("firefox-esr") });

const isFirefox = process.env.TEST_BROWSER === "firefox";
const browser = await (isFirefox ? launchFirefox() : launchChromium());

/** Closes the browser, ends every command that was started, and removes the folder. */
export async function cleanUp() {
  await browser.close();
  const running = children.filter((child) => child.exitCode === null && child.signalCode === null);
  const exits = running.map((child) => once(child, "exit"));
  // A command that may end in its own time would still be writing to the folder.
  for (const child of running) child.kill("SIGKILL");
  await Promise.all(exits);
  rmSync(folder, { recursive: true });
}

export const pathOf = (name) => join(folder, name);
export const fileUrlOf = (name) => pathToFileURL(pathOf(name)).href;
export const writeFile = (name, text) => writeFileSync(pathOf(name), text);

/** Runs a `botyard` command to its end, and gives its output. */
export function run(...args) {
  const options = { ...processOptions, encoding: "utf8", stdio: "pipe", maxBuffer: Infinity };
  return execFileSync(process.env.BOTYARD, args, options);
}

/** Starts a `botyard` command. `waitFor` gives the rest of its next message with a given start. */
export function start(...args) {
  const options = { ...processOptions, stdio: ["pipe", "ignore", "pipe"] };
  const child = spawn(process.env.BOTYARD, args, options);
  children.push(child);
  const lines = createInterface({ input: child.stderr })[Symbol.asyncIterator]();

  async function waitFor(prefix) {
    for (;;) {
      const { value: line, done } = await lines.next();
      if (done) throw new Error(`botyard ${args.join(" ")} never said "${prefix}"`);
      if (line.startsWith(prefix)) return line.slice(prefix.length);
    }
  }

  async function stop() {
    const exit = once(child, "exit");
    child.kill("SIGKILL");
    await exit;
  }

  return { stdin: child.stdin, waitFor, stop };
}

/** Starts `botyard view`, and gives its URL. */
export const startViewer = (name) => start("view", name).waitFor("watch at ");

/** Opens a page. `page.problems` collects errors, and requests to any server but its own. */
export async function openPage(url, settings = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, ...settings });
  const page = await context.newPage();
  page.problems = [];
  page.on("pageerror", (error) => page.problems.push(error.stack));
  page.on("console", (message) => {
    if (message.type() === "error") page.problems.push(message.text());
  });
  page.on("request", (request) => {
    const target = new URL(request.url());
    const isOwn = ["data:", "blob:"].includes(target.protocol) || target.host === new URL(url).host;
    if (!isOwn) page.problems.push(`a request to ${target}`);
  });
  await page.goto(url);
  return page;
}

/** Closes a page, and fails if it has had a problem. */
export async function closePage(page) {
  assert.deepEqual(page.problems, []);
  await page.context().close();
}

export function waitForText(page, selector, text) {
  return page.locator(selector).filter({ hasText: text }).first().waitFor();
}
