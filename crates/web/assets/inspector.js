// What the chosen bot was sent, replied and logged.

import { duration } from "botyard/charts.js";
import { find, setText } from "botyard/dom.js";

/**
 * @import { Film } from "botyard/film.js"
 * @import { FrameExchange } from "botyard/messages.js"
 */

/** Laying out more than this would make the page stutter. */
const MOST_CHARS = 100_000;

/**
 * @param {string} text JSON, a value a line
 * @param {(message: unknown) => string | undefined} retell
 */
function readable(text, retell) {
  const line = (/** @type {string} */ json) => {
    try {
      const message = JSON.parse(json);
      const fields = () => Object.entries(message).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
      return retell(message) ?? (json.length > 80 && json.startsWith("{") ? fields().join("\n") : json);
    } catch {
      // A refused reply may be anything.
      return json;
    }
  };
  return text.split("\n").map(line).join("\n");
}

/**
 * @param {Film} film
 * @param {number} frame
 * @param {number | null} seat
 * @param {FrameExchange | undefined} exchange its latest
 * @param {(message: unknown) => string | undefined} retell
 */
export function showInspector(film, frame, seat, exchange, retell) {
  find("inspector").hidden = seat === null;
  if (seat === null) return;
  const when = exchange && (exchange.frame === frame ? "" : "earlier: ") + (exchange.title ?? "its log");
  const took = exchange?.replyMicros ? ` · ${duration(exchange.replyMicros)}` : "";
  setText(find("inspector-title"), film.names[seat]);
  setText(find("inspector-when"), when ? when + took : "not asked lately");
  setText(find("problems"), exchange?.problems.join("\n") ?? "");
  find("problems").hidden = !exchange?.problems.length;
  setText(find("log"), exchange?.log.trimEnd() ?? "");
  const isExact = find("show-exact", HTMLInputElement).checked;
  for (const part of /** @type {const} */ (["request", "reply"])) {
    const text = exchange?.[part] ?? "";
    setText(
      find(part),
      isExact ? text : text.length > MOST_CHARS ? `${text.slice(0, MOST_CHARS)}…` : readable(text, retell),
    );
  }
}
