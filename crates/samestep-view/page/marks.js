// Turns a row of marks into geometry in metres.

import { METRE } from "samestep/frame.js";

export const MARK = { level: 0, solid: 1, hollow: 2, line: 3, dot: 4, arrow: 5 };

/** Raw units to a metre, in rows of joints and contacts. */
export const OVERLAY_METRE = 2 ** 10;

/** Raw units to an arrow's unit direction. */
const UNIT = 2 ** 6;

/**
 * @typedef {[x: number, y: number]} Point
 * @typedef {object} Mark
 * @property {number} kind
 * @property {string} colour
 * @property {number} radius
 * @property {Point[]} points an arrow's second is its direction
 * @property {number} size the longer side of a shape's box, or a line's length
 * @property {number} reach how far it extends from the origin
 * @property {Path2D} [path] a shape's outline
 */

/** @type {WeakMap<Int32Array, Mark[]>} */
const parsed = new WeakMap();

/**
 * @param {Int32Array} row
 * @param {number} metre
 */
export function marksOf(row, metre = METRE) {
  const known = parsed.get(row);
  if (known) return known;
  /** @type {Mark[]} */
  const marks = [];
  for (let at = 0; at < row.length; at += 4 + 2 * row[at + 3]) {
    const [kind, rgb, rawRadius, count] = row.subarray(at, at + 4);
    const points = Array.from({ length: count }, (_, k) => {
      const scale = kind === MARK.arrow && k === 1 ? UNIT : metre;
      return /** @type {Point} */ ([row[at + 4 + 2 * k] / scale, row[at + 5 + 2 * k] / scale]);
    });
    const radius = rawRadius / metre;
    const [left, bottom, right, top] = boxAround(points, radius);
    marks.push({
      kind,
      colour: `#${rgb.toString(16).padStart(6, "0")}`,
      radius,
      points,
      size: Math.max(right - left, top - bottom),
      reach: Math.hypot(Math.max(-left, right), Math.max(-bottom, top)),
      path: kind <= MARK.hollow ? outline(points, radius) : undefined,
    });
  }
  parsed.set(row, marks);
  return marks;
}

/**
 * @param {Point[]} points
 * @param {number} radius
 */
export function boxAround(points, radius) {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  return [Math.min(...xs) - radius, Math.min(...ys) - radius, Math.max(...xs) + radius, Math.max(...ys) + radius];
}

/**
 * @param {Point[]} corners counter-clockwise
 * @param {number} radius
 */
function outline(corners, radius) {
  const path = new Path2D();
  /** @param {number} from the direction out of the edge that starts at this corner */
  const outward = (from) => {
    const [[x, y], [nextX, nextY]] = [corners[from % corners.length], corners[(from + 1) % corners.length]];
    return Math.atan2(x - nextX, nextY - y);
  };
  corners.forEach(([x, y], index) => {
    if (radius === 0) path.lineTo(x, y);
    else if (corners.length === 1) path.arc(x, y, radius, 0, 2 * Math.PI);
    else path.arc(x, y, radius, outward(index + corners.length - 1), outward(index));
  });
  path.closePath();
  return path;
}

/**
 * How far a point is outside a shape: 0 or less within it.
 * @param {Mark} shape
 * @param {Point} point
 */
export function distanceTo({ points, radius }, [x, y]) {
  let [nearest, inside] = [Infinity, points.length > 2];
  points.forEach(([fromX, fromY], index) => {
    const [toX, toY] = points[(index + 1) % points.length];
    const [alongX, alongY, offX, offY] = [toX - fromX, toY - fromY, x - fromX, y - fromY];
    const share = Math.min(1, Math.max(0, (offX * alongX + offY * alongY) / (alongX ** 2 + alongY ** 2) || 0));
    nearest = Math.min(nearest, Math.hypot(offX - share * alongX, offY - share * alongY));
    inside &&= alongX * offY >= alongY * offX;
  });
  return (inside ? 0 : nearest) - radius;
}
