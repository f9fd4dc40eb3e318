// Runs Botyard in a scratch folder, and opens its pages in Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "botyard "));
const options = { cwd: folder, env: { ...process.env, DISPLAY: "", WAYLAND_DISPLAY: "" } };
const running = [];

const browser = await chromium.launch({
  executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-background-networking", "--disable-component-update", "--disable-sync"],
});

export async function closeAll() {
  await browser.close();
  for (const child of running) child.kill();
  rmSync(folder, { recursive: true });
}

export const path = (name) => join(folder, name);
export const write = (name, text) => writeFileSync(path(name), text);
export const run = (...args) =>
  execFileSync(process.env.BOTYARD, args, {
    ...options,
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: Infinity,
  });

export function start(...args) {
  const child = spawn(process.env.BOTYARD, args, { ...options, stdio: ["pipe", "ignore", "pipe"] });
  running.push(child);
  const lines = createInterface({ input: child.stderr })[Symbol.asyncIterator]();
  child.waitFor = async (words) => {
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      if (line.value.startsWith(words)) return line.value.slice(words.length);
    }
    throw new Error(`botyard ${args.join(" ")} never said "${words}"`);
  };
  return child;
}

/** `page.problems` collects console errors, and requests to anywhere but the page's own server. */
export async function open(url, settings = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, ...settings });
  page.problems = [];
  page.on("pageerror", (error) => page.problems.push(error.stack));
  page.on("console", (message) => message.type() === "error" && page.problems.push(message.text()));
  page.on("request", (request) => {
    const isOwn = request.url().startsWith("data:") || new URL(request.url()).host === new URL(url).host;
    if (!isOwn) page.problems.push(`a request to ${request.url()}`);
  });
  await page.goto(url);
  return page;
}

export const sees = (page, selector, text) =>
  page.locator(selector).filter({ hasText: text }).first().waitFor();

export async function leave(page) {
  assert.deepEqual(page.problems, []);
  await page.close();
}
