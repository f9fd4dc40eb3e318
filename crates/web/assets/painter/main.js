// The painter of a game that has none of its own. It shows each scene as text.

/** @import { Painter, RequestContext } from "botyard/painter.js" */

const WIDTH = 60;
const HEIGHT = 30;
/** A longer line is wrapped, or the text would become too small to paint. */
const MAX_LINE_CHARS = 90;

/**
 * A line for each field of a scene, or for each item if the scene is a list.
 * @param {unknown} scene
 */
function sceneLines(scene) {
  if (scene === null) return [];
  if (typeof scene !== "object") return `${scene}`.split("\n");
  return Object.entries(scene).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
}

/** @param {string} line */
function wrap(line) {
  const parts = [];
  for (let start = 0; start < line.length; start += MAX_LINE_CHARS) {
    parts.push(line.slice(start, start + MAX_LINE_CHARS));
  }
  return parts;
}

/** @type {(staticScene: unknown) => Painter<unknown>} */
const makePainter = () => ({
  bounds: { x: 0, y: 0, width: WIDTH, height: HEIGHT },
  cellSize: 1,
  maxDrawingAge: 0,
  locate: (point) => (typeof point === "string" ? undefined : point),
  describeSeat: () => ({ text: "", isOut: false }),
  formatMessage: () => undefined,
  caption: () => "",
  describePlace: () => [],

  paint(pen, { scene }) {
    const lines = sceneLines(scene).flatMap(wrap);
    const longest = lines.reduce((length, line) => Math.max(length, line.length), 1);
    const lineHeight = Math.min(3, HEIGHT / (lines.length + 1), (2 * WIDTH) / longest);
    const top = (HEIGHT - lineHeight * (lines.length - 1)) / 2;
    for (const [index, line] of lines.entries()) {
      pen.text(line, [WIDTH / 2, top + index * lineHeight], 0.7 * lineHeight);
    }
  },
});

/**
 * A game that packs its requests has a painter of its own, whose `main.js` exports this function.
 * @type {(packed: unknown, context: RequestContext<unknown, unknown>) => string}
 */
export const unpackRequest = (packed) => JSON.stringify(packed);

export default makePainter;
