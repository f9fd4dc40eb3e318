// Each seat has a colour and a shape, its emblem, so that nobody has to tell players apart by hue.

import { make } from "botyard/dom.js";
import { isDark } from "botyard/theme.js";

const COLOURS = [
  { light: "#1f6fd6", dark: "#5aa7ff" },
  { light: "#e06c00", dark: "#ffa040" },
  { light: "#0b8f68", dark: "#3ed6a4" },
  { light: "#c2389a", dark: "#ff85d2" },
  { light: "#6a4bd8", dark: "#ab95ff" },
  { light: "#9a7b00", dark: "#ecd24e" },
  { light: "#0a8fb0", dark: "#55d5f2" },
  { light: "#c93434", dark: "#ff7b72" },
];
const MAX_NAME_CHARS = 14;
const KEPT_END_CHARS = 4;
const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

/**
 * The SVG path of a regular polygon, or of a star.
 * @param {number} corners
 * @param {number} outerRadius
 * @param {number} [innerRadius] the radius of every second corner, for a star
 */
function polygon(corners, outerRadius, innerRadius = outerRadius) {
  const points = [];
  for (let corner = 0; corner < corners; corner++) {
    const angle = (corner / corners) * 2 * Math.PI;
    const radius = corner % 2 === 0 ? outerRadius : innerRadius;
    const x = Math.sin(angle) * radius;
    const y = -Math.cos(angle) * radius;
    points.push(`${x.toFixed(2)} ${y.toFixed(2)}`);
  }
  return `M${points.join("L")}z`;
}

/** Each shape is about as large as a circle of radius 1. */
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

/**
 * When the colours start over, the shapes shift by one, so that the pairs still differ.
 * @param {number} seat
 */
const shapeIndex = (seat) => (seat + Math.floor(seat / COLOURS.length)) % SHAPES.length;

/**
 * A name that fits on the board. Bots' names differ most at their ends, as paths do.
 * @param {string} name
 */
export function shortName(name) {
  const characters = [...name];
  if (characters.length <= MAX_NAME_CHARS) return name;
  return `…${characters.slice(1 - MAX_NAME_CHARS).join("")}`;
}

/**
 * A name as an element. If it does not fit, its middle is left out, and never its end.
 * @param {string} name
 */
export function makeName(name) {
  const characters = [...name];
  const isLong = characters.length > MAX_NAME_CHARS;
  const end = isLong ? [make("span", {}, characters.splice(-KEPT_END_CHARS).join(""))] : [];
  return make("bdi", { class: "fitted" }, make("span", {}, characters.join("")), ...end);
}

/** @param {number} seat */
export function colourOf(seat) {
  const { light, dark } = COLOURS[seat % COLOURS.length];
  return isDark() ? dark : light;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} seat
 * @param {{x: number, y: number, radius: number, fill?: string, outline?: string}} options
 */
export function paintEmblem(context, seat, { x, y, radius, fill = colourOf(seat), outline }) {
  const path = PATHS[shapeIndex(seat)];
  context.save();
  context.translate(x, y);
  context.scale(radius, radius);
  if (outline) {
    context.strokeStyle = outline;
    context.lineWidth = 0.45;
    context.stroke(path);
  }
  context.fillStyle = fill;
  context.fill(path);
  context.restore();
}

/**
 * A seat's emblem as an element of the page.
 * @param {number} seat
 */
export function makeEmblem(seat) {
  const path = document.createElementNS(SVG_NAMESPACE, "path");
  path.setAttribute("d", SHAPES[shapeIndex(seat)]);
  path.setAttribute("fill", colourOf(seat));
  const svg = document.createElementNS(SVG_NAMESPACE, "svg");
  svg.setAttribute("viewBox", "-1.3 -1.3 2.6 2.6");
  svg.setAttribute("class", "emblem");
  svg.setAttribute("aria-hidden", "true");
  svg.append(path);
  return svg;
}
