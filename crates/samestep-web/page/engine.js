// The engine as WebAssembly: the other side of src/exports.rs.

/**
 * @typedef {object} Opened
 * @property {number} first
 * @property {number} last the file's last tick
 * @property {number} limit the last that can be run
 * @property {number[]} view
 * @property {{ good: boolean, text: string } | null} verdict of a replay
 * @property {[string, string][]} notes
 */

export class Engine {
  /** @param {WebAssembly.Instance} instance */
  constructor({ exports }) {
    this.memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    this.functions = /** @type {Record<string, (...values: number[]) => number>} */ (exports);
  }

  /** The engine's own bytes, which last until the next call. */
  get #buffer() {
    const { playground_address, playground_length } = this.functions;
    return new Uint8Array(this.memory.buffer, playground_address() >>> 0, playground_length() >>> 0);
  }

  get #text() {
    return new TextDecoder().decode(this.#buffer);
  }

  /** @param {number} succeeded */
  #require(succeeded) {
    if (!succeeded) throw new Error(this.#text);
  }

  /**
   * @param {string} name
   * @param {Uint8Array} bytes
   * @returns {Opened}
   */
  open(name, bytes) {
    const prefix = new TextEncoder().encode(name);
    this.functions.playground_resize(prefix.length + bytes.length);
    this.#buffer.set(prefix);
    this.#buffer.set(bytes, prefix.length);
    this.#require(this.functions.playground_open(prefix.length));
    return JSON.parse(this.#text);
  }

  /**
   * The frame of a tick, as its differences from the last one returned.
   * @param {number} tick
   */
  seek(tick) {
    this.#require(this.functions.playground_seek(tick));
    return this.#buffer;
  }

  /** The recording's hash for the current tick, or why there is none. */
  recordedHash() {
    const comparable = Boolean(this.functions.playground_recorded_hash());
    return { comparable, text: this.#text };
  }

  /**
   * @param {number} id
   * @param {import("samestep/marks.js").Point} at
   * @returns {import("samestep/camera.js").Grip | undefined}
   */
  grab(id, at) {
    const { playground_grab, playground_drag, playground_release } = this.functions;
    if (!playground_grab(id, ...at)) return undefined;
    return { move: (to) => playground_drag(...to), release: playground_release };
  }

  /** A replay file of the run up to the current tick. */
  replay() {
    this.#require(this.functions.playground_replay());
    return this.#buffer.slice();
  }
}
