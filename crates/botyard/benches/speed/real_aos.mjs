// Prints the seconds that the real aos takes for a message. It runs where aos is installed.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const MESSAGES = 2000;

const require = createRequire(`${process.cwd()}/`);
const load = require("@permaweb/ao-loader");
// With UNSAFE_MEMORY, the loader copies the memory neither in nor out.
const options = { format: "wasm32-unknown-emscripten4", UNSAFE_MEMORY: true };
const handle = await load(readFileSync("package/esm/lua/aos2_0_4_32.wasm"), options);

const processId = "p".repeat(43);
const owner = "o".repeat(43);
const environment = {
  Process: { Id: processId, Owner: owner, Tags: [] },
  Module: { Id: "m", Tags: [] },
};
let nonce = 0;

/**
 * @param {string} action
 * @param {string} data
 */
function send(action, data) {
  const message = {
    Id: nonce === 0 ? processId : `${nonce}`,
    From: owner,
    Owner: owner,
    Target: processId,
    Module: "m",
    "Block-Height": 1,
    Timestamp: nonce,
    Nonce: `${nonce}`,
    Data: data,
    Tags: [{ name: "Action", value: action }],
  };
  nonce += 1;
  return handle(null, message, environment);
}

await send("Eval", process.argv[2]);
// The first half of the messages warms it up.
let started = 0;
for (let count = 1; count <= 2 * MESSAGES; count++) {
  if (count === MESSAGES + 1) started = performance.now();
  const result = await send("Ping", "");
  assert.equal(result.Messages[0].Data, `${count}`);
}
const seconds = (performance.now() - started) / 1000;
console.log(seconds / MESSAGES);
