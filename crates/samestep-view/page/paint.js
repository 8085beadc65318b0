// Draws frames on the canvas.

import { poseOf, sameBody } from "samestep/frame.js";
import { boxAround, MARK, marksOf, OVERLAY_METRE } from "samestep/marks.js";

const COLOUR = { stage: "#12151e", grid: "#1a1e2b", bounds: "#d96bc8", chosen: "#ffffff", other: "#ff3d71" };
/** In pixels. */
const SIZE = { line: 1.5, segment: 3, gap: 1.5, dot: 2.5, arrow: 10, leastCell: 24 };

/**
 * @typedef {import("samestep/frame.js").Frame} Frame
 * @typedef {import("samestep/marks.js").Mark} Mark
 * @typedef {ReturnType<typeof poseOf>} Pose
 * @typedef {{ joints: boolean, contacts: boolean, bounds: boolean }} Layers
 */

/** @type {Pose} */
const WORLD = { x: 0, y: 0, cos: 1, sin: 0 };

export class Painter {
  /** @param {import("samestep/camera.js").Camera} camera */
  constructor(camera) {
    const context = camera.canvas.getContext("2d", { alpha: false });
    if (!context) throw new Error("this browser cannot draw on a canvas");
    this.context = context;
    this.camera = camera;
  }

  /**
   * @param {Frame | undefined} frame
   * @param {Frame | undefined} other outlined wherever it differs
   * @param {Layers} layers
   * @param {number | undefined} chosen
   */
  paint(frame, other, layers, chosen) {
    this.#clear();
    if (frame) {
      const ids = [...frame.shapes.keys()].sort((a, b) => a - b);
      for (const id of ids) this.#eachMark(frame, id, (mark) => this.#mark(mark));
      if (layers.bounds) for (const id of ids) this.#bounds(frame, id);
      if (layers.joints) this.#overlay(frame.joints);
      if (layers.contacts) this.#overlay(frame.contacts);
      if (chosen !== undefined) this.#outline(frame, chosen, COLOUR.chosen);
    }
    if (!other) return;
    for (const [id, body] of other.bodies) {
      if (!sameBody(body, frame?.bodies.get(id))) this.#outline(other, id, COLOUR.other);
    }
    for (const id of frame?.bodies.keys() ?? []) {
      if (frame && !other.bodies.has(id)) this.#outline(frame, id, COLOUR.other);
    }
  }

  #clear() {
    const { context, camera } = this;
    const { canvas } = camera;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.resetTransform();
    Object.assign(context, { fillStyle: COLOUR.stage, lineJoin: "round", lineCap: "round" });
    context.fillRect(0, 0, width, height);

    // Grid lines lie a power of ten metres apart.
    const scale = camera.scale * devicePixelRatio;
    const cell = 10 ** Math.ceil(Math.log10(SIZE.leastCell / camera.scale)) * scale;
    context.fillStyle = COLOUR.grid;
    for (let x = (width / 2 - camera.x * scale) % cell; x < width; x += cell) context.fillRect(x | 0, 0, 1, height);
    for (let y = (height / 2 + camera.y * scale) % cell; y < height; y += cell) context.fillRect(0, y | 0, width, 1);
  }

  /**
   * A canvas holds single floats, so the camera's position is taken off here, in doubles.
   * @param {Pose} pose
   */
  #enter({ x, y, cos, sin }) {
    const { canvas, ...camera } = this.camera;
    const scale = camera.scale * devicePixelRatio;
    const [left, top] = [canvas.width / 2 + (x - camera.x) * scale, canvas.height / 2 - (y - camera.y) * scale];
    this.context.setTransform(cos * scale, -sin * scale, -sin * scale, -cos * scale, left, top);
  }

  /**
   * Visits those of a body's marks that may be in view, in the body's frame.
   * @param {Frame} frame
   * @param {number} id
   * @param {(mark: Mark) => void} visit
   */
  #eachMark(frame, id, visit) {
    const [body, shapes, { camera }] = [frame.bodies.get(id), frame.shapes.get(id), this];
    if (!body || !shapes) return;
    const pose = poseOf(body);
    const viewReach = Math.hypot(camera.canvas.width, camera.canvas.height) / devicePixelRatio / camera.scale / 2;
    const beyondView = Math.hypot(pose.x - camera.x, pose.y - camera.y) - viewReach;
    this.#enter(pose);
    for (const mark of marksOf(shapes)) if (mark.reach >= beyondView) visit(mark);
  }

  /**
   * @param {Path2D} path
   * @param {string} colour
   * @param {number} pixels
   */
  #stroke(path, colour, pixels) {
    this.context.strokeStyle = colour;
    this.context.lineWidth = pixels / this.camera.scale;
    this.context.stroke(path);
  }

  /** @param {Mark} mark */
  #mark({ kind, colour, radius, points, size, path }) {
    const { context, camera } = this;
    const pixels = size * camera.scale;
    context.fillStyle = colour;
    if (!path) {
      this.#sign(kind, colour, points, Math.min(SIZE.line, pixels / 5));
    } else if (kind === MARK.hollow) {
      context.fillStyle = `${colour}18`;
      context.fill(path);
      this.#stroke(path, colour, 1);
    } else if (points.length === 2 && radius === 0) {
      this.#stroke(path, colour, SIZE.segment);
    } else {
      context.fill(path);
      // A level's seams are hidden, and bodies that touch are parted.
      if (kind === MARK.level) this.#stroke(path, colour, 0.5);
      else if (pixels > 4) this.#stroke(path, COLOUR.stage, Math.min(SIZE.gap, pixels / 12));
    }
  }

  /**
   * A line, a dot or an arrow.
   * @param {number} kind
   * @param {string} colour
   * @param {import("samestep/marks.js").Point[]} points
   * @param {number} lineWidth
   */
  #sign(kind, colour, [[x, y], second], lineWidth) {
    const { context } = this;
    const pixel = 1 / this.camera.scale;
    if (second) {
      const length = SIZE.arrow * pixel;
      const [toX, toY] = kind === MARK.arrow ? [x + second[0] * length, y + second[1] * length] : second;
      context.beginPath();
      context.moveTo(x, y);
      context.lineTo(toX, toY);
      context.strokeStyle = colour;
      context.lineWidth = (kind === MARK.arrow ? SIZE.line : lineWidth) * pixel;
      context.stroke();
    }
    if (kind === MARK.line) return;
    context.beginPath();
    context.arc(x, y, SIZE.dot * pixel, 0, 2 * Math.PI);
    context.fillStyle = colour;
    context.fill();
  }

  /** @param {import("samestep/frame.js").Table} table */
  #overlay(table) {
    this.#enter(WORLD);
    for (const row of table.values()) {
      for (const { kind, colour, points } of marksOf(row, OVERLAY_METRE)) this.#sign(kind, colour, points, SIZE.line);
    }
  }

  /**
   * @param {Frame} frame
   * @param {number} id
   * @param {string} colour
   */
  #outline(frame, id, colour) {
    this.#eachMark(frame, id, ({ path }) => path && this.#stroke(path, colour, 2));
  }

  /**
   * @param {Frame} frame
   * @param {number} id
   */
  #bounds(frame, id) {
    const [body, shapes] = [frame.bodies.get(id), frame.shapes.get(id)];
    if (!body || !shapes) return;
    const { x, y, cos, sin } = poseOf(body);
    const boxes = marksOf(shapes)
      .filter(({ path }) => path)
      .map(({ points, radius }) =>
        boxAround(
          points.map(([u, v]) => [cos * u - sin * v, sin * u + cos * v]),
          radius,
        ),
      );
    const [left, bottom, right, top] = boxes.reduce((all, box) =>
      all.map((side, k) => (k < 2 ? Math.min(side, box[k]) : Math.max(side, box[k]))),
    );
    const path = new Path2D();
    path.rect(left, bottom, right - left, top - bottom);
    this.#enter({ ...WORLD, x, y });
    this.#stroke(path, COLOUR.bounds, 1);
  }
}
