// Paints what a bot drew with `@draw` lines.

/**
 * @import { Point } from "botyard/geometry.js"
 * @import { Drawing } from "botyard/messages.js"
 * @import { Painter } from "botyard/painter.js"
 * @import { Pen } from "botyard/pen.js"
 */

/**
 * Why parts of a drawing do not show as the bot has meant them.
 * @param {Painter<unknown>} painter
 * @param {number} seat
 * @param {Drawing} drawing
 */
export function drawingProblems(painter, seat, { line = [], cells = [], circle, at, color }) {
  const { x, y, width, height } = painter.bounds;
  const problems = [];
  const points = [...line, ...cells, circle, at].filter(
    (point) => point !== undefined && point !== null,
  );
  const places = points.map((point) => painter.locate(point, seat));
  const unknown = points.find((_, index) => !places[index]);
  /** @type {(place?: Point) => boolean} */
  const isOnBoard = ([across, down] = [NaN, NaN]) =>
    across >= x && across <= x + width && down >= y && down <= y + height;

  if (unknown !== undefined) {
    const hint = painter.pointHint ?? "a point is [x, y]";
    problems.push(`[not drawn: there is no point ${JSON.stringify(unknown)}; ${hint}]`);
  } else if (!places.some(isOnBoard)) {
    problems.push(`[not drawn: ${JSON.stringify(points[0])} is off the board]`);
  }
  if (color && !CSS.supports("color", color)) {
    problems.push(`[drawn in the player's colour: there is no colour ${JSON.stringify(color)}]`);
  }
  return problems;
}

/**
 * @param {Pen} pen
 * @param {Painter<unknown>} painter
 * @param {number} seat
 * @param {Drawing} drawing
 */
export function paintDrawing(pen, painter, seat, drawing) {
  /** @type {(point: Drawing["at"]) => Point | undefined} */
  const locate = (point) => (point ? painter.locate(point, seat) : undefined);
  /** @type {(points: Drawing["line"]) => Point[]} */
  const locateAll = (points = []) => points.map(locate).filter((point) => point !== undefined);

  const { color, text } = drawing;
  const colour = color && CSS.supports("color", color) ? color : pen.colourOf(seat);
  const { cellSize } = painter;
  const width = 2 * pen.pixel;

  const cells = locateAll(drawing.cells);
  pen.withOpacity(0.4, () => {
    for (const cell of cells) pen.box(cell, [cellSize, cellSize, cellSize / 6], { fill: colour });
  });

  const line = locateAll(drawing.line);
  const centre = locate(drawing.circle);
  const radius = (drawing.radius ?? 0.5) * cellSize;
  const halo = { stroke: `${pen.background}99`, width: 2 * width };
  for (const style of [halo, { stroke: colour, width }]) {
    pen.line(line, style);
    if (centre) pen.circle(centre, radius, style);
  }
  const lineEnd = line.at(-1);
  if (lineEnd) pen.circle(lineEnd, 1.6 * width, { fill: colour });

  const textSize = 13 * pen.pixel;
  let anchor = locate(drawing.at);
  if (centre) anchor ??= [centre[0], centre[1] - radius - 0.7 * textSize];
  if (lineEnd) anchor ??= [lineEnd[0], lineEnd[1] + 1.3 * textSize];
  anchor ??= cells.at(-1);
  if (text && anchor) pen.text(text, anchor, textSize, { fill: colour });
}
