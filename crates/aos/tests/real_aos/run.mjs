// Gives the real aos a script and messages, and prints each outbox. It runs where aos is installed.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(`${process.cwd()}/`);
const load = require("@permaweb/ao-loader");
const wasm = readFileSync("package/esm/lua/aos2_0_4_32.wasm");
const handle = await load(wasm, { format: "wasm32-unknown-emscripten4" });

const [script, ...messages] = JSON.parse(process.argv[2]);
const owner = "o".repeat(43);
const Tags = [{ name: "Authority", value: messages[0]?.Owner ?? owner }];
const environment = {
  Process: { Id: script.Target, Owner: owner, Tags },
  Module: { Id: "m", Tags: [] },
};
const evalMessage = {
  ...script,
  Id: script.Target,
  From: owner,
  Owner: owner,
  Timestamp: 0,
  "Block-Height": 1,
  TagArray: [{ name: "Action", value: "Eval" }],
};

const ON_EVERY_MESSAGE = ["Data-Protocol", "Variant", "Type"];

/** What the test compares of a message: its target, its own tags and its data. */
function summarise({ Target, Tags, Data }) {
  const ownTags = Tags.filter(({ name }) => !ON_EVERY_MESSAGE.includes(name)).reverse();
  const tagsByName = Object.fromEntries(ownTags.map(({ name, value }) => [name, value]));
  return [Target, tagsByName, Data ?? null];
}

let memory = null;
const outboxes = [];
for (const [nonce, given] of [evalMessage, ...messages].entries()) {
  const { Id, From, Owner, Target, Timestamp, Cron, Data, TagArray } = given;
  const message = {
    Id,
    From,
    Owner,
    Target,
    Timestamp,
    Cron,
    Data,
    Tags: TagArray,
    "Block-Height": given["Block-Height"],
    Module: "m",
    Nonce: `${nonce}`,
  };
  const result = await handle(memory, message, environment);
  memory = result.Memory;
  outboxes.push(result.Error ? "error" : result.Messages.map(summarise));
}
console.log(JSON.stringify(outboxes));
