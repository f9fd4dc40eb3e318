// The exact text of what a bot was sent, from the short form of `referee/packed_mail.rs`.

/**
 * @import { RequestContext } from "botyard/painter.js"
 * @import { AoEffectScene } from "./scenes.js"
 * @typedef {[number, number, number, number[], number[] | null]} PackedMessage
 */

const EPOCH = 1_704_067_200_000;
const ID_LENGTH = 43;
const RELAY = "botyard_relay".padEnd(ID_LENGTH, "_");
const FIRST_BLOCK = 1_335_000;
const BLOCK_MILLIS = 120_000;

/**
 * An object's JSON. A real object would put the names that are numbers first.
 * @param {Map<string, string>} fields each field's name, and its value as JSON
 */
function objectJson(fields) {
  return `{${[...fields].map(([name, json]) => `${JSON.stringify(name)}:${json}`).join(",")}}`;
}

/**
 * @param {PackedMessage} message
 * @param {string} target
 * @param {string[]} texts
 */
function messageJson([number, at, sender, tagTexts, pieces], target, texts) {
  /** @type {Map<string, string>} */
  const tags = new Map();
  for (let index = 0; index < tagTexts.length; index += 2) {
    tags.set(texts[tagTexts[index]], JSON.stringify(texts[tagTexts[index + 1]]));
  }
  const tagArray = [...tags].map(
    ([name, json]) => `{"name":${JSON.stringify(name)},"value":${json}}`,
  );
  const data = pieces?.map((piece) => texts[piece]).join("") ?? " ";
  const fields = new Map([
    ["Id", `"${`${number}`.padStart(ID_LENGTH, "0")}"`],
    ["From", `"${texts[sender]}"`],
    ["Owner", `"${RELAY}"`],
    ["Target", `"${target}"`],
    ["Timestamp", `${EPOCH + at}`],
    ["Block-Height", `${FIRST_BLOCK + Math.floor(at / BLOCK_MILLIS)}`],
    ["Cron", "false"],
    ["Data", JSON.stringify(data)],
    ["Tags", objectJson(tags)],
    ["TagArray", `[${tagArray.join(",")}]`],
  ]);
  for (const [name, json] of tags) if (!fields.has(name)) fields.set(name, json);
  return objectJson(fields);
}

/**
 * @param {PackedMessage[]} messages
 * @param {RequestContext<unknown, AoEffectScene>} context
 */
export function unpackRequest(messages, { scene, seat, texts }) {
  const target = scene.fighters[seat].id;
  return messages.map((message) => messageJson(message, target, texts)).join("\n");
}
