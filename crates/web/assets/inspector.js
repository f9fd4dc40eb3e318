// The panel with what the chosen bot was sent, replied and logged.

import { find, isChecked, setText } from "botyard/dom.js";
import { formatDuration } from "botyard/numbers.js";

/**
 * @import { FrameExchange } from "botyard/messages.js"
 * @typedef {(message: unknown) => string | undefined} FormatMessage
 */

/** Laying out more than this would make the page stutter. */
const MAX_CHARS = 100_000;
/** An object that is longer than this gets a line for each field. */
const MAX_ONE_LINE_CHARS = 80;

/**
 * @param {string} json
 * @param {FormatMessage} formatMessage
 */
function formatLine(json, formatMessage) {
  try {
    /** @type {unknown} */
    const message = JSON.parse(json);
    const formatted = formatMessage(message);
    if (formatted !== undefined) return formatted;
    if (json.length <= MAX_ONE_LINE_CHARS || !json.startsWith("{")) return json;
    const fields = Object.entries(/** @type {object} */ (message));
    return fields.map(([name, value]) => `${name}: ${JSON.stringify(value)}`).join("\n");
  } catch {
    // A refused reply may be anything.
    return json;
  }
}

/**
 * @param {string} text a request or a reply, with one JSON value on each line
 * @param {FormatMessage} formatMessage
 */
function formatBody(text, formatMessage) {
  if (isChecked("show-exact")) return text;
  if (text.length > MAX_CHARS) return `${text.slice(0, MAX_CHARS)}…`;
  const lines = text.split("\n").map((line) => formatLine(line, formatMessage));
  return lines.join("\n");
}

/**
 * @param {FrameExchange} exchange
 * @param {number} frame
 */
function describeTime(exchange, frame) {
  const earlier = exchange.frame === frame ? "" : "earlier: ";
  const took = exchange.replyMicros ? ` · ${formatDuration(exchange.replyMicros)}` : "";
  return earlier + (exchange.title ?? "its log") + took;
}

export function hideInspector() {
  find("inspector").hidden = true;
}

/**
 * @param {string} name the bot's name
 * @param {number} frame the frame that is on screen
 * @param {FrameExchange | undefined} exchange the bot's latest exchange
 * @param {FormatMessage} formatMessage
 */
export function showInspector(name, frame, exchange, formatMessage) {
  const problems = exchange?.problems ?? [];
  find("inspector").hidden = false;
  setText(find("inspector-title"), name);
  setText(find("inspector-when"), exchange ? describeTime(exchange, frame) : "not asked lately");
  setText(find("problems"), problems.join("\n"));
  find("problems").hidden = problems.length === 0;
  setText(find("log"), exchange?.log.trimEnd() ?? "");
  setText(find("request"), formatBody(exchange?.request ?? "", formatMessage));
  setText(find("reply"), formatBody(exchange?.reply ?? "", formatMessage));
}
