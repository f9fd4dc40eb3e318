// Gives the real aos a script and messages, and prints each outbox. It runs where aos is installed.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const load = createRequire(`${process.cwd()}/`)("@permaweb/ao-loader");
const wasm = readFileSync("package/esm/lua/aos2_0_4_32.wasm");
const handle = await load(wasm, { format: "wasm32-unknown-emscripten4" });

const [script, ...messages] = JSON.parse(process.argv[2]);
const owner = "o".repeat(43);
const Tags = [{ name: "Authority", value: messages[0]?.Owner ?? owner }];
const environment = { Process: { Id: script.Target, Owner: owner, Tags }, Module: { Id: "m", Tags: [] } };
const first = {
  ...script,
  Id: script.Target,
  From: owner,
  Owner: owner,
  Timestamp: 0,
  "Block-Height": 1,
  TagArray: [{ name: "Action", value: "Eval" }],
};

const ON_EVERY_MESSAGE = ["Data-Protocol", "Variant", "Type"];

function plain({ Target, Tags, Data }) {
  const own = Tags.filter(({ name }) => !ON_EVERY_MESSAGE.includes(name)).reverse();
  return [Target, Object.fromEntries(own.map(({ name, value }) => [name, value])), Data ?? null];
}

let memory = null;
const outboxes = [];
for (const [nonce, given] of [first, ...messages].entries()) {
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
  outboxes.push(result.Error ? "error" : result.Messages.map(plain));
}
console.log(JSON.stringify(outboxes));
