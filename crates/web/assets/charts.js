// The charts of the score, the game's secondary metric and the reply times, over the whole match.

import { find, make, resetCanvas } from "botyard/dom.js";
import { formatDuration } from "botyard/numbers.js";
import { colourOf, paintEmblem } from "botyard/players.js";
import { themeColour } from "botyard/theme.js";

/**
 * @import { Point } from "botyard/geometry.js"
 * @import { ChartRow } from "botyard/messages.js"
 * @import { Playback } from "botyard/playback.js"
 */

/**
 * @typedef {object} Metric What a chart shows.
 * @property {string} title
 * @property {(row: ChartRow) => (number | null)[]} values each seat's value in a row
 * @property {boolean} [isTime] times get a logarithmic scale, as bots differ a thousandfold
 */

/**
 * @typedef {object} Plot A chart's lines, ready to paint.
 * @property {{path: Path2D, end: Point | undefined}[]} lines one for each seat
 * @property {number} low the value at the bottom
 * @property {number} high the value at the top
 */

const LEFT_MARGIN = 52;
const RIGHT_MARGIN = 8;
const VERTICAL_MARGIN = 7;

/** One chart, with a line for each seat. Pressing on it seeks. */
class Chart {
  #width = 0;
  #height = 0;
  /** @type {Plot} */
  #plot = { lines: [], low: 0, high: 1 };
  /** The size and the length of the match for which the plot was made. */
  #plotKey = "";
  #canvas;
  #playback;
  #metric;

  /**
   * @param {Playback} playback
   * @param {Metric} metric
   * @param {(frame: number) => void} seek
   */
  constructor(playback, metric, seek) {
    const label = `A chart of each player's ${metric.title.toLowerCase()}`;
    const canvas = make("canvas", { role: "img", "aria-label": label });
    this.#canvas = canvas;
    this.#playback = playback;
    this.#metric = metric;

    /** @param {MouseEvent} event */
    function seekToPointer(event) {
      const plotWidth = canvas.clientWidth - LEFT_MARGIN - RIGHT_MARGIN;
      seek(playback.frameAt((playback.duration * (event.offsetX - LEFT_MARGIN)) / plotWidth));
    }

    // A finger that only scrolls the page makes no click.
    canvas.addEventListener("click", seekToPointer);
    canvas.addEventListener("pointermove", (event) => {
      if (event.buttons && event.pointerType !== "touch") seekToPointer(event);
    });
    find("charts").append(make("div", {}, make("h2", {}, metric.title), canvas));
  }

  /**
   * @param {number} frame
   * @param {number | null} chosenSeat
   */
  show(frame, chosenSeat) {
    const { context, width, height } = resetCanvas(this.#canvas);
    const key = `${width} ${height} ${this.#playback.lastFrame}`;
    if (key !== this.#plotKey) {
      this.#width = width;
      this.#height = height;
      this.#plot = this.#makePlot();
      this.#plotKey = key;
    }
    this.#paintAxis(context);
    context.strokeStyle = themeColour("quiet");
    context.stroke(new Path2D(`M${this.#xOf(frame)} 0V${height}`));
    for (const [seat, { path, end }] of this.#plot.lines.entries()) {
      context.globalAlpha = chosenSeat === null || chosenSeat === seat ? 1 : 0.25;
      context.strokeStyle = colourOf(seat);
      context.lineWidth = this.#metric.isTime ? 1 : 1.8;
      context.stroke(path);
      if (end) paintEmblem(context, seat, { x: end[0], y: end[1], radius: 4 });
    }
  }

  /** @param {number} frame */
  #xOf(frame) {
    const plotWidth = this.#width - LEFT_MARGIN - RIGHT_MARGIN;
    return LEFT_MARGIN + plotWidth * this.#playback.progressOf(frame);
  }

  /** For each seat, one value for each column of pixels: the last, or the slowest of times. */
  #sample() {
    const { values, isTime } = this.#metric;
    /** @type {Map<number, number>[]} */
    const columns = this.#playback.names.map(() => new Map());
    let low = isTime ? Infinity : 0;
    let high = 1;
    for (const row of this.#playback.rows) {
      // A row's times are those of the replies that led to its frame.
      const x = Math.round(this.#xOf(isTime ? Math.max(0, row.frame - 1) : row.frame));
      for (const [seat, value] of values(row).entries()) {
        if (value === null) continue;
        columns[seat].set(x, isTime ? Math.max(value, columns[seat].get(x) ?? 1) : value);
        low = Math.min(low, value);
        high = Math.max(high, value);
      }
    }
    if (isTime) {
      low = 10 ** Math.floor(Math.log10(Math.max(1, Math.min(low, high))));
      high = 10 ** Math.floor(Math.log10(high) + 1);
    }
    return { columns, low, high };
  }

  /** @returns {Plot} */
  #makePlot() {
    const { columns, low, high } = this.#sample();
    const scale = this.#metric.isTime ? Math.log : Number;
    const bottom = this.#height - VERTICAL_MARGIN;
    const plotHeight = this.#height - 2 * VERTICAL_MARGIN;

    /** @type {(sample: [x: number, value: number]) => Point} */
    const toPoint = ([x, value]) => {
      const share = (scale(value) - scale(low)) / (scale(high) - scale(low));
      return [x, bottom - plotHeight * share];
    };

    const lines = columns.map((samples) => {
      const points = [...samples].map(toPoint);
      const path = new Path2D(points.length > 0 ? `M${points.join("L")}` : "");
      return { path, end: points.at(-1) };
    });
    return { lines, low, high };
  }

  /** @param {CanvasRenderingContext2D} context */
  #paintAxis(context) {
    context.font = "11px system-ui, sans-serif";
    context.textAlign = "right";
    context.textBaseline = "middle";
    context.fillStyle = themeColour("quiet");
    context.strokeStyle = themeColour("line");
    const ticks = [
      { value: this.#plot.high, y: VERTICAL_MARGIN },
      { value: this.#plot.low, y: this.#height - VERTICAL_MARGIN },
    ];
    for (const { value, y } of ticks) {
      const label = this.#metric.isTime ? formatDuration(value) : `${value}`;
      context.fillText(label, LEFT_MARGIN - 6, y);
      context.stroke(new Path2D(`M${LEFT_MARGIN} ${y}H${this.#width - RIGHT_MARGIN}`));
    }
  }
}

/**
 * Adds a match's charts to the page.
 * @param {Playback} playback
 * @param {(frame: number) => void} seek
 */
export function addCharts(playback, seek) {
  const { scoreTitle, secondaryMetricTitle } = playback.header;
  /** @type {Metric[]} */
  const metrics = [{ title: scoreTitle, values: (row) => row.scores }];
  if (secondaryMetricTitle !== null) {
    metrics.push({ title: secondaryMetricTitle, values: (row) => row.secondaryMetrics });
  }
  metrics.push({ title: "Reply time", values: (row) => row.replyMicros, isTime: true });
  return metrics.map((metric) => new Chart(playback, metric, seek));
}
