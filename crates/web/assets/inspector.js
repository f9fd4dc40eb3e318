// The panel with what the chosen bot was sent, replied and logged.

import { find, isChecked, setText } from "botyard/dom.js";
import { drawingProblems } from "botyard/drawings.js";
import { formatDuration } from "botyard/numbers.js";

/**
 * @import { FrameExchange, LogGap } from "botyard/messages.js"
 * @import { Moment, Painter } from "botyard/painter.js"
 * @import { Playback } from "botyard/playback.js"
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
    if (formatted) return formatted;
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
  return (
    earlier + (exchange.title ?? "between requests") + (exchange.isPending ? " · thinking…" : took)
  );
}

/**
 * What an empty log says.
 * @param {LogGap | null} gap
 * @param {number} frame
 */
function describeEmptyLog(gap, frame) {
  if (!gap || frame < gap.firstFrame) return "Botyard got no log for this.";
  return gap.limit ? `The log has ended earlier: ${gap.limit}.` : "Its log is private.";
}

/**
 * What an empty reply says.
 * @param {FrameExchange | undefined} exchange
 */
function describeEmptyReply(exchange) {
  if (exchange?.isPending) return "The referee is waiting for it.";
  if (!exchange?.request || exchange.title === "end") return "None was due.";
  return "No move came of this request.";
}

/**
 * @param {string} id
 * @param {string} text
 * @param {string} whenEmpty
 */
function showPart(id, text, whenEmpty) {
  setText(find(id), text);
  find(id).dataset.whenEmpty = whenEmpty;
}

/** The panel of the chosen bot. */
export class Inspector {
  #playback;
  #painter;

  /**
   * @param {Playback} playback
   * @param {Painter<unknown>} painter
   */
  constructor(playback, painter) {
    this.#playback = playback;
    this.#painter = painter;
  }

  hide() {
    find("inspector").hidden = true;
  }

  /**
   * @param {number} seat
   * @param {number} frame the frame that is on screen
   * @param {Moment<unknown>} moment
   * @param {FrameExchange | undefined} exchange the bot's latest exchange
   */
  show(seat, frame, { scene, names }, exchange) {
    const problems = exchange?.problems ?? [];
    find("inspector").hidden = false;
    setText(find("inspector-title"), names[seat]);
    const { text, isOut } = this.#painter.describeSeat(scene, seat);
    const whyNotAsked = isOut ? "out of the match" : "not asked lately";
    setText(find("inspector-state"), text);
    setText(find("inspector-when"), exchange ? describeTime(exchange, frame) : whyNotAsked);
    setText(find("problems"), problems.join("\n"));
    find("problems").hidden = problems.length === 0;
    this.#showLog(seat, exchange?.frame ?? frame, exchange);
    this.#showMessages(exchange, (message) => this.#painter.formatMessage(message, scene, names));
  }

  /**
   * @param {number} seat
   * @param {number} frame
   * @param {FrameExchange | undefined} exchange
   */
  #showLog(seat, frame, exchange) {
    const drawings = exchange?.drawings ?? [];
    const problems = drawings.flatMap((drawing) => drawingProblems(this.#painter, seat, drawing));
    const log = (exchange?.log ?? "") + [...new Set(problems)].join("\n");
    const gap = this.#playback.logGaps[seat];
    const whenEmpty = drawings.length > 0 ? "It only drew." : describeEmptyLog(gap, frame);
    const box = find("log");
    const isNew = box.textContent !== log.trimEnd();
    showPart("log", log.trimEnd(), whenEmpty);
    // A traceback names its error in its last line.
    if (isNew) box.scrollTop = box.scrollHeight;
  }

  /**
   * @param {FrameExchange | undefined} exchange
   * @param {FormatMessage} formatMessage
   */
  #showMessages(exchange, formatMessage) {
    const { request, reply, exactReply } = exchange ?? {};
    const shownReply = exactReply ?? reply ?? "";
    showPart("request", formatBody(request ?? "", formatMessage), "Nothing is recorded.");
    showPart("reply", formatBody(shownReply, formatMessage), describeEmptyReply(exchange));
    find("rebuilt").hidden = !isChecked("show-exact") || !reply || exactReply !== undefined;
  }
}
