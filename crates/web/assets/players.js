// Each seat has a colour and a shape, so that nobody has to tell players apart by hue.

import { isDark } from "botyard/dom.js";

const LIGHT = ["#1f6fd6", "#e06c00", "#0b8f68", "#c2389a", "#6a4bd8", "#9a7b00", "#0a8fb0", "#c93434"];
const DARK = ["#5aa7ff", "#ffa040", "#3ed6a4", "#ff85d2", "#ab95ff", "#ecd24e", "#55d5f2", "#ff7b72"];

/**
 * @param {number} corners
 * @param {number} outer
 * @param {number} [inner] of the corners between, for a star
 */
function polygon(corners, outer, inner = outer) {
  const point = (/** @type {unknown} */ _, /** @type {number} */ index) => {
    const [angle, reach] = [(index / corners) * 2 * Math.PI, index % 2 ? inner : outer];
    return `${(Math.sin(angle) * reach).toFixed(2)} ${(-Math.cos(angle) * reach).toFixed(2)}`;
  };
  return `M${Array.from({ length: corners }, point).join("L")}z`;
}

/** Each is about as large as a circle of radius 1. */
const SHAPES = [
  "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0",
  "M-.9-.9h1.8v1.8h-1.8z",
  "M0-1.2L1.2 .9H-1.2z",
  polygon(4, 1.22),
  polygon(10, 1.3, 0.66),
  "M-.42-1.1h.84v.68h.68v.84h-.68v.68h-.84v-.68h-.68v-.84h.68z",
  "M0 1.2L1.2-.9H-1.2z",
  polygon(6, 1.1),
];
const PATHS = SHAPES.map((shape) => new Path2D(shape));

/** Past eight seats the pairs of colour and shape still differ. */
const shapeNumber = (/** @type {number} */ seat) => (seat + Math.floor(seat / 8)) % 8;

/** @param {number} seat */
export const colourOf = (seat) => (isDark() ? DARK : LIGHT)[seat % 8];

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} seat
 * @param {{x: number, y: number, radius: number, fill?: string, rim?: string}} where
 */
export function paintEmblem(context, seat, { x, y, radius, fill = colourOf(seat), rim }) {
  context.save();
  context.translate(x, y);
  context.scale(radius, radius);
  if (rim) {
    [context.strokeStyle, context.lineWidth] = [rim, 0.45];
    context.stroke(PATHS[shapeNumber(seat)]);
  }
  context.fillStyle = fill;
  context.fill(PATHS[shapeNumber(seat)]);
  context.restore();
}

/** @param {number} seat */
export function emblem(seat) {
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  for (const [name, value] of [
    ["viewBox", "-1.3 -1.3 2.6 2.6"],
    ["class", "emblem"],
    ["aria-hidden", "true"],
  ]) {
    svg.setAttribute(name, value);
  }
  path.setAttribute("d", SHAPES[shapeNumber(seat)]);
  path.setAttribute("fill", colourOf(seat));
  svg.append(path);
  return svg;
}
