// What a bot drew with `@draw` lines.

/**
 * @import { Drawing } from "botyard/messages.js"
 * @import { Painter } from "botyard/painter.js"
 * @import { Pen, Point } from "botyard/pen.js"
 */

/**
 * @param {Pen} pen
 * @param {Painter<unknown>} painter
 * @param {number} seat
 * @param {Drawing[]} drawings
 */
export function paintDrawings(pen, painter, seat, drawings) {
  const locate = (/** @type {Drawing["at"][]} */ places) =>
    places
      .flatMap((place) => (place === undefined || place === null ? [] : [painter.locate(place, seat)]))
      .filter((it) => it !== undefined);
  const [width, size] = [2 * pen.pixel, 13 * pen.pixel];
  for (const { line = [], cells = [], circle, text, at, color, ...rest } of drawings) {
    const radius = rest.radius ?? 0.5;
    const colour = color && CSS.supports("color", color) ? color : pen.colourOf(seat);
    const [points, squares, [centre]] = [locate(line), locate(cells), locate([circle])];
    pen.faded(0.4, () =>
      squares.forEach((it) => pen.box(it, [painter.cell, painter.cell, painter.cell / 6], { fill: colour })),
    );
    for (const style of [
      { stroke: `${pen.paper}99`, width: 2 * width },
      { stroke: colour, width },
    ]) {
      pen.line(points, style);
      if (centre) pen.circle(centre, radius * painter.cell, style);
    }
    const end = points.at(-1);
    if (end) pen.circle(end, 1.6 * width, { fill: colour });
    /** @type {Point | undefined} */
    const above = centre
      ? [centre[0], centre[1] - radius * painter.cell - size * 0.7]
      : end && [end[0], end[1] + 1.3 * size];
    const anchor = locate([at])[0] ?? above ?? squares.at(-1);
    if (text && anchor) pen.text(text, anchor, size, { fill: colour });
  }
}
