// Finds the body under the pointer, and shows its exact state.

import { find, make, setText } from "samestep/dom.js";
import { BODY, KINDS, METRE, poseOf } from "samestep/frame.js";
import { distanceTo, MARK, marksOf } from "samestep/marks.js";

/** @typedef {import("samestep/frame.js").Frame} Frame */

/**
 * Each field as text. A double holds every one of these values exactly, and prints as text that reads back to it.
 * @type {[label: string, read: (body: Int32Array) => string | number][]}
 */
const FIELDS = [
  ["kind", (body) => KINDS[body[BODY.kind]] + (body[BODY.asleep] ? ", asleep" : "")],
  ["x", (body) => body[BODY.x] / METRE],
  ["y", (body) => body[BODY.y] / METRE],
  ["angle °", (body) => (body[BODY.angle] * 180) / 2 ** 31],
  ["velocity x", (body) => body[BODY.vx] / 2 ** 24],
  ["velocity y", (body) => body[BODY.vy] / 2 ** 24],
  ["spin rad/s", (body) => body[BODY.spin] / 2 ** 24],
  ["mass", (body) => (body[BODY.mass] >>> 0) / 2 ** 14 || ""],
  ["health", (body) => (body[BODY.hasHealth] ? body[BODY.health] : "")],
  ["user data", (body) => String((BigInt(body[BODY.dataHigh] >>> 0) << 32n) | BigInt(body[BODY.dataLow] >>> 0) || "")],
];

/**
 * The id of the body at a point, or of the nearest within `slack`. Sensors give way to what is in them.
 * @param {Frame | undefined} frame
 * @param {import("samestep/marks.js").Point} point
 * @param {number} slack
 */
export function pick(frame, [x, y], slack) {
  let [found, least] = [/** @type {number | undefined} */ (undefined), slack];
  for (const [id, shapes] of frame?.shapes ?? []) {
    const body = frame?.bodies.get(id);
    if (!body) continue;
    const pose = poseOf(body);
    const [offX, offY] = [x - pose.x, y - pose.y];
    for (const mark of marksOf(shapes).filter(({ path }) => path)) {
      const distance = distanceTo(mark, [pose.cos * offX + pose.sin * offY, pose.cos * offY - pose.sin * offX]);
      const rank = Math.max(distance, mark.kind === MARK.solid ? 0 : slack / 2);
      if (rank <= least) [found, least] = [id, rank];
    }
  }
  return found;
}

/**
 * @param {number | undefined} id
 * @param {(Frame | undefined)[]} frames a column for each
 */
export function inspect(id, frames) {
  find("inspector", HTMLElement).hidden = id === undefined;
  if (id === undefined) return;
  const bodies = frames.map((frame) => frame?.bodies.get(id));
  setText("inspected", bodies.some(Boolean) ? `Body ${id}` : `Body ${id} does not exist at this tick`);
  const table = find("state", HTMLTableElement);
  table.replaceChildren();
  for (const [label, read] of FIELDS) {
    const values = bodies.map((body) => (body ? String(read(body)) : ""));
    if (!values.some(Boolean)) continue;
    const cells = values.map((text) =>
      make("td", { textContent: text, className: text === values[0] ? "" : "differs" }),
    );
    table.insertRow().append(make("th", { textContent: label }), ...cells);
  }
}
