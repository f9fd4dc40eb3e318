// The field and its grid.

/**
 * @import { Point } from "botyard/geometry.js"
 * @import { Pen } from "botyard/pen.js"
 */

/** Every so many cells, the grid has a bold line and a number. */
const BOLD_EVERY = 5;

/** @type {(thing: {x: number, y: number}) => Point} */
export const cellOf = ({ x, y }) => [x, y];

/**
 * Whether a line may join two cells. A step over the field's edge is not drawn across the field.
 * @param {Point} from
 * @param {Point} to
 */
export const isNear = (from, to) => Math.abs(from[0] - to[0]) + Math.abs(from[1] - to[1]) < 8;

/**
 * @param {number} size
 * @param {number} spacing
 */
function gridLines(size, spacing) {
  let path = "";
  for (let cells = spacing; cells < size; cells += spacing) {
    const at = cells + 0.5;
    path += `M${at} .5v${size}M.5 ${at}h${size}`;
  }
  return new Path2D(path);
}

/** A square of cells, which are numbered from 1. */
export class Field {
  #size;
  #fineLines;
  #boldLines;

  /** @param {number} size */
  constructor(size) {
    this.#size = size;
    this.#fineLines = gridLines(size, 1);
    this.#boldLines = gridLines(size, BOLD_EVERY);
  }

  /** @param {Point} point */
  contains(point) {
    return point.every((coordinate) => coordinate > 0.5 && coordinate < this.#size + 0.5);
  }

  /** @param {Pen} pen */
  paint(pen) {
    const size = this.#size;
    const middle = (size + 1) / 2;
    pen.box([middle, middle], [size, size, 0.5], {
      fill: pen.themed("#f3f4f7", "#12161e"),
      stroke: pen.themed("#b9bfcb", "#3b4558"),
      width: 1.5 * pen.pixel,
    });
    pen.shape(this.#fineLines, { stroke: pen.themed("#e6e8ed", "#1a202b") });
    pen.shape(this.#boldLines, { stroke: pen.themed("#d3d7e0", "#28303f") });
    const style = { fill: pen.themed("#79808c", "#7d8797"), halo: null, weight: 400 };
    for (let number = BOLD_EVERY; number <= size; number += BOLD_EVERY) {
      pen.text(`${number}`, [number, size + 1.2], 0.7, style);
      pen.text(`${number}`, [-0.3, number], 0.7, style);
    }
  }
}
