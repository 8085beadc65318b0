// What part of the world the canvas shows, and the gestures that move it.

import { METRE } from "samestep/frame.js";

/** In pixels a metre: from the whole world in a window, to a raw unit that can be seen. */
const [LEAST_SCALE, MOST_SCALE] = [0.005, 500000];
/** A press that moves fewer pixels than this is a click. */
const CLICK_TRAVEL = 4;

/**
 * @typedef {import("samestep/marks.js").Point} Point
 * @typedef {{ move(to: Point): void, release(): void }} Grip
 * @typedef {object} Hands
 * @property {(at: Point) => Grip | undefined} grab takes hold of something, in place of panning
 * @property {(at: Point) => void} click
 * @property {() => void} moved
 */

export class Camera {
  x = 0;
  y = 0;
  /** CSS pixels a metre. */
  scale = 1;
  /** Until it is moved by hand, it follows the size of the window. */
  fitted = true;
  /** The raw left, bottom, right and top of the whole scene. */
  home = [-METRE, -METRE, METRE, METRE];

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Hands} hands
   */
  constructor(canvas, hands) {
    this.canvas = canvas;
    this.#watchPointers(hands);
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      // A trackpad's pinch arrives as small steps with the control key.
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      this.zoom(Math.exp(-pixels / (event.ctrlKey ? 100 : 500)), [event.offsetX, event.offsetY]);
      hands.moved();
    });
  }

  fit() {
    const [left, bottom, right, top] = this.home.map((raw) => raw / METRE);
    this.x = (left + right) / 2;
    this.y = (bottom + top) / 2;
    this.scale = Math.min(this.canvas.clientWidth / (right - left), this.canvas.clientHeight / (top - bottom));
    this.fitted = true;
  }

  /**
   * @param {Point} pixel
   * @returns {Point}
   */
  toWorld([x, y]) {
    const { clientWidth, clientHeight } = this.canvas;
    return [this.x + (x - clientWidth / 2) / this.scale, this.y - (y - clientHeight / 2) / this.scale];
  }

  /**
   * Moves the view so that a point of the world is under a pixel.
   * @param {Point} point
   * @param {Point} pixel
   */
  #pin([x, y], pixel) {
    const [nowX, nowY] = this.toWorld(pixel);
    this.x += x - nowX;
    this.y += y - nowY;
    this.fitted = false;
  }

  /**
   * @param {number} factor
   * @param {Point} pixel stays where it is
   */
  zoom(factor, pixel = [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2]) {
    const point = this.toWorld(pixel);
    this.scale = Math.min(MOST_SCALE, Math.max(LEAST_SCALE, this.scale * factor));
    this.#pin(point, pixel);
  }

  /** @param {Hands} hands */
  #watchPointers(hands) {
    /** @type {Map<number, Point>} */
    const pointers = new Map();
    /** @type {Grip | undefined} */
    let grip;
    let dragging = false;
    /** @type {(a: Point, b: Point) => number} */
    const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

    this.canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      this.canvas.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
      dragging = pointers.size > 1;
    });
    this.canvas.addEventListener("pointermove", (event) => {
      /** @type {Point} */
      const now = [event.offsetX, event.offsetY];
      const before = pointers.get(event.pointerId);
      if (!before || (!dragging && apart(before, now) < CLICK_TRAVEL)) return;
      if (!dragging) grip = hands.grab(this.toWorld(before));
      dragging = true;
      pointers.set(event.pointerId, now);
      const second = [...pointers.values()].find((pixel) => pixel !== now);
      if (second) this.zoom(apart(now, second) / apart(before, second) || 1, second);
      else if (grip) grip.move(this.toWorld(now));
      else this.#pin(this.toWorld(before), now);
      hands.moved();
    });
    this.canvas.addEventListener("lostpointercapture", (event) => {
      const pixel = pointers.get(event.pointerId);
      pointers.delete(event.pointerId);
      if (pixel && !dragging) hands.click(this.toWorld(pixel));
      grip?.release();
      grip = undefined;
    });
  }
}
