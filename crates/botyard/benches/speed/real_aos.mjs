// Prints the seconds that the real aos takes for a message. It runs where aos is installed.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const MESSAGES = 2000;

const load = createRequire(`${process.cwd()}/`)("@permaweb/ao-loader");
// It then copies the memory neither in nor out.
const options = { format: "wasm32-unknown-emscripten4", UNSAFE_MEMORY: true };
const handle = await load(readFileSync("package/esm/lua/aos2_0_4_32.wasm"), options);

const [own, owner] = ["p", "o"].map((letter) => letter.repeat(43));
const environment = { Process: { Id: own, Owner: owner, Tags: [] }, Module: { Id: "m", Tags: [] } };
let nonce = 0;

/**
 * @param {string} action
 * @param {string} data
 */
function send(action, data) {
  const id = nonce === 0 ? own : `${nonce}`;
  const from = { From: owner, Owner: owner, Target: own, Module: "m", "Block-Height": 1, Timestamp: nonce };
  const message = {
    ...from,
    Id: id,
    Nonce: `${nonce++}`,
    Data: data,
    Tags: [{ name: "Action", value: action }],
  };
  return handle(null, message, environment);
}

await send("Eval", process.argv[2]);
// The first half warms it up.
let started = 0;
for (let count = 1; count <= 2 * MESSAGES; count++) {
  if (count === MESSAGES + 1) started = performance.now();
  assert.equal((await send("Ping", "")).Messages[0].Data, `${count}`);
}
console.log((performance.now() - started) / 1000 / MESSAGES);
