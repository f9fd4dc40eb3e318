// The score, a gauge of strength and the reply times, over the whole match.

import { find, freshCanvas, make, themeColour } from "botyard/dom.js";
import { colourOf, paintEmblem } from "botyard/players.js";

/**
 * @import { Film } from "botyard/film.js"
 * @import { ChartRow } from "botyard/messages.js"
 * @typedef {{title: string, values: (row: ChartRow) => (number | null)[], isTime?: boolean}} Chart
 * @typedef {{lines: Path2D[], ends: ([number, number] | null)[], low: number, high: number}} Plot
 */

const [LEFT, RIGHT, TOP] = [44, 8, 7];

/** @param {number} micros */
export function duration(micros) {
  if (micros < 1000) return `${micros} µs`;
  return micros < 1e6 ? `${+(micros / 1000).toPrecision(3)} ms` : `${+(micros / 1e6).toPrecision(3)} s`;
}

/**
 * Times are on a logarithmic scale, as they differ a thousandfold between bots.
 * @param {Film} film
 * @param {Chart} chart
 * @param {number} width
 * @param {number} height
 * @returns {Plot}
 */
function plot(film, { values, isTime }, width, height) {
  let [low, high] = [isTime ? Infinity : 0, 1];
  /** @type {Map<number, number>[]} for each seat, the highest value in each column of pixels */
  const columns = film.names.map(() => new Map());
  for (const row of film.rows) {
    const x =
      LEFT + Math.round(((width - LEFT - RIGHT) * film.timeOf(row.frame)) / (film.timeOf(film.last) || 1));
    values(row).forEach((value, seat) => {
      if (value === null) return;
      columns[seat].set(x, isTime ? Math.max(value, columns[seat].get(x) ?? 1) : value);
      [low, high] = [Math.min(low, value), Math.max(high, value)];
    });
  }
  if (isTime)
    [low, high] = [
      10 ** Math.floor(Math.log10(Math.max(1, Math.min(low, high)))),
      10 ** Math.floor(Math.log10(high) + 1),
    ];
  const scale = isTime ? Math.log : Number;
  const toY = (/** @type {number} */ value) =>
    height - TOP - ((height - 2 * TOP) * (scale(value) - scale(low))) / (scale(high) - scale(low));
  const points = columns.map((column) =>
    [...column].map(([x, value]) => /** @type {[number, number]} */ ([x, toY(value)])),
  );
  return {
    lines: points.map((it) => new Path2D(it.length ? `M${it.join("L")}` : "")),
    ends: points.map((it) => it.at(-1) ?? null),
    low,
    high,
  };
}

export class Charts {
  /**
   * @param {Film} film
   * @param {(frame: number) => void} seek
   */
  constructor(film, seek) {
    const { scoreTitle, secondaryMetricTitle } = film.opening;
    /** @type {Chart[]} */
    const charts = [{ title: scoreTitle, values: (row) => row.scores }];
    if (secondaryMetricTitle) charts.push({ title: secondaryMetricTitle, values: (row) => row.secondaryMetrics });
    charts.push({ title: "Reply time", values: (row) => row.replyMicros, isTime: true });
    this.film = film;
    this.panels = charts.map((chart) => {
      const canvas = make("canvas", {
        role: "img",
        "aria-label": `A chart of each player's ${chart.title.toLowerCase()}`,
      });
      const seekTo = (/** @type {PointerEvent} */ { buttons, offsetX }) =>
        buttons &&
        seek(film.frameAt((film.timeOf(film.last) * (offsetX - LEFT)) / (canvas.clientWidth - LEFT - RIGHT)));
      canvas.addEventListener("pointerdown", seekTo);
      canvas.addEventListener("pointermove", seekTo);
      find("charts").append(make("div", {}, make("h2", {}, chart.title), canvas));
      return { chart, canvas, plottedFor: "", plot: plot(film, chart, 0, 0) };
    });
  }

  /**
   * @param {number} frame
   * @param {number | null} chosen
   */
  show(frame, chosen) {
    const { film } = this;
    for (const panel of this.panels) {
      const { context, width, height } = freshCanvas(panel.canvas);
      if (panel.plottedFor !== (panel.plottedFor = `${width} ${height} ${film.last}`))
        panel.plot = plot(film, panel.chart, width, height);
      const { lines, ends, low, high } = panel.plot;
      [context.font, context.textAlign, context.textBaseline] = [
        "11px system-ui, sans-serif",
        "right",
        "middle",
      ];
      [context.fillStyle, context.strokeStyle] = [themeColour("quiet"), themeColour("line")];
      for (const [value, y] of [
        [high, TOP],
        [low, height - TOP],
      ]) {
        context.fillText(panel.chart.isTime ? duration(value) : `${value}`, LEFT - 6, y);
        context.stroke(new Path2D(`M${LEFT} ${y}H${width - RIGHT}`));
      }
      context.strokeStyle = themeColour("quiet");
      context.stroke(
        new Path2D(
          `M${LEFT + ((width - LEFT - RIGHT) * film.timeOf(frame)) / (film.timeOf(film.last) || 1)} 0V${height}`,
        ),
      );
      lines.forEach((line, seat) => {
        context.globalAlpha = chosen === null || chosen === seat ? 1 : 0.25;
        [context.strokeStyle, context.lineWidth] = [colourOf(seat), panel.chart.isTime ? 1 : 1.8];
        context.stroke(line);
        const end = ends[seat];
        if (end) paintEmblem(context, seat, { x: end[0], y: end[1], radius: 4 });
      });
    }
  }
}
