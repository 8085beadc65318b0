// The controls and the clock, for any source of frames: a film, or the live engine.

import { Camera } from "samestep/camera.js";
import { find, setText } from "samestep/dom.js";
import { inspect, pick } from "samestep/inspector.js";
import { Painter } from "samestep/paint.js";

const TICKS_A_MILLISECOND = 64 / 1000;
/** A slow machine plays in slow motion, rather than falling ever further behind. */
const LONGEST_FRAME_MS = 100;
const PICK_PIXELS = 5;
/**
 * The controls that keep a key for themselves. A list keeps every key.
 * @type {Record<string, string>}
 */
const OWN_KEYS = { " ": "select, button, summary, [type=checkbox]" };

/**
 * @typedef {import("samestep/frame.js").Frame} Frame
 * @typedef {import("samestep/marks.js").Point} Point
 * @typedef {object} Moment
 * @property {(Frame | undefined)[]} frames the run's, and that of a second one to lay over it
 * @property {{ label: string, text: string, comparable: boolean }} [beside] a second hash, or why there is none
 * @typedef {object} Source
 * @property {number} first
 * @property {number} last the end of the timeline
 * @property {number} limit the last tick that can be played, which lengthens the timeline
 * @property {number[]} view the raw left, bottom, right and top of the scene
 * @property {string} hashLabel
 * @property {(tick: number) => Moment} at
 * @property {(tick: number, direction: number) => number} neighbour the next or previous tick that has a frame
 * @property {(id: number, at: Point) => import("samestep/camera.js").Grip | undefined} [grab]
 */

/** @param {string} id */
const isTicked = (id) => find(id, HTMLInputElement).checked;

export class Viewer {
  /** Where the clock is; between two ticks, the earlier is shown. */
  #position = 0;
  #playing = false;
  #stale = true;
  /** @type {number | undefined} */
  chosen;
  /** @type {Moment} */
  moment = { frames: [] };

  /** @param {Source} source */
  constructor(source) {
    this.source = source;
    this.camera = new Camera(find("stage", HTMLCanvasElement), {
      grab: (at) => {
        const id = this.#pick(at);
        const grip = id === undefined ? undefined : this.source.grab?.(id, at);
        if (grip) {
          find("speed", HTMLSelectElement).value = String(Math.abs(this.#speed));
          this.play(true);
        }
        return grip;
      },
      click: (at) => {
        this.chosen = this.#pick(at);
        this.#stale = true;
      },
      moved: () => {
        this.#stale = true;
      },
    });
    this.painter = new Painter(this.camera);
    this.#watchControls();
    this.open(source);
    let before = performance.now();
    /** @param {number} now */
    const onFrame = (now) => {
      if (this.#playing) this.#run(Math.min(Math.max(now - before, 0), LONGEST_FRAME_MS));
      if (this.#stale) this.#draw();
      before = now;
      requestAnimationFrame(onFrame);
    };
    requestAnimationFrame(onFrame);
  }

  /** @param {Source} source */
  open(source) {
    this.source = source;
    this.chosen = undefined;
    this.camera.home = source.view;
    this.camera.fit();
    setText("hash-label", source.hashLabel);
    this.seek(source.first);
  }

  /** @param {number} position */
  seek(position) {
    const { source } = this;
    this.#position = Math.min(source.limit, Math.max(source.first, position));
    const tick = Math.floor(this.#position);
    this.moment = source.at(tick);
    this.#stale = true;

    const { frames, beside } = this.moment;
    const hash = frames[0]?.hash ?? "no frame";
    Object.assign(find("scrub", HTMLInputElement), { min: source.first, max: source.last, value: tick });
    setText("tick", String(frames.find(Boolean)?.tick ?? tick));
    setText("hash", hash);
    find("other", HTMLElement).hidden = !beside;
    if (!beside) return;
    const verdict = beside.text === hash ? "same" : "differs";
    setText("other-label", beside.comparable ? `${beside.label}: ${verdict}` : beside.label);
    setText("other-hash", beside.text, beside.comparable ? verdict : "");
  }

  /** @param {boolean} playing */
  play(playing) {
    const { first, last, limit } = this.source;
    const [start, end] = this.#speed > 0 ? [first, limit] : [last, first];
    if (playing && this.#position === end) this.seek(start);
    this.#playing = playing;
    find("play", HTMLElement).ariaPressed = String(playing);
  }

  get #speed() {
    return Number(find("speed", HTMLSelectElement).value);
  }

  /** @param {number} milliseconds */
  #run(milliseconds) {
    this.seek(this.#position + milliseconds * TICKS_A_MILLISECOND * this.#speed);
    if (this.#position === (this.#speed > 0 ? this.source.limit : this.source.first)) this.play(false);
  }

  /** @param {Point} at */
  #pick(at) {
    const slack = PICK_PIXELS / this.camera.scale;
    return this.moment.frames.map((frame) => pick(frame, at, slack)).find((id) => id !== undefined);
  }

  #draw() {
    const { frames } = this.moment;
    const layers = { joints: isTicked("joints"), contacts: isTicked("contacts"), bounds: isTicked("bounds") };
    if (this.camera.fitted) this.camera.fit();
    this.painter.paint(frames[0], frames[1], layers, this.chosen);
    inspect(this.chosen, frames);
    this.#stale = false;
  }

  /** @param {number} tick */
  pauseAt(tick) {
    this.play(false);
    this.seek(tick);
  }

  #watchControls() {
    /** @param {number} direction */
    const step = (direction) => this.pauseAt(this.source.neighbour(Math.floor(this.#position), direction));
    /** @type {Record<string, () => void>} */
    const byKey = {
      " ": () => this.play(!this.#playing),
      ArrowLeft: () => step(-1),
      ArrowRight: () => step(1),
      Home: () => this.pauseAt(this.source.first),
      End: () => this.pauseAt(this.source.last),
      f: () => this.camera.fit(),
      "+": () => this.camera.zoom(1.25),
      "-": () => this.camera.zoom(0.8),
      Escape: () => {
        this.chosen = undefined;
      },
    };
    for (const [id, key] of Object.entries({ play: " ", back: "ArrowLeft", forward: "ArrowRight", fit: "f" })) {
      find(id, HTMLButtonElement).addEventListener("click", byKey[key]);
    }
    addEventListener("keydown", (event) => {
      const ownedByControl = event.target instanceof Element && event.target.matches(OWN_KEYS[event.key] ?? "select");
      if (ownedByControl || event.ctrlKey || event.metaKey || event.altKey || !(event.key in byKey)) return;
      event.preventDefault();
      byKey[event.key]();
    });
    const scrub = find("scrub", HTMLInputElement);
    scrub.addEventListener("input", () => this.pauseAt(scrub.valueAsNumber));
    const redraw = () => {
      this.#stale = true;
    };
    for (const type of ["click", "change", "keydown"]) addEventListener(type, redraw);
    // After a click, Space should play rather than press the same control again.
    addEventListener("click", (event) => {
      if (event.detail > 0 && event.target instanceof Element) event.target.closest("button")?.blur();
    });
    new ResizeObserver(redraw).observe(this.camera.canvas);
  }
}
