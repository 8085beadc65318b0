// A recorded run, with seeking.

import { Frame, Reader } from "samestep/frame.js";

/** A copy of the frame is kept after this many bytes for each of its rows, so copies cost about what the film does. */
const BYTES_A_ROW = 128;
const LEAST_BYTES_APART = 16384;

export class Film {
  /**
   * @param {Uint8Array} bytes
   * @param {number[]} tickSteps from each frame's tick to the next, the first from 0
   */
  constructor(bytes, tickSteps) {
    let tick = 0;
    this.ticks = tickSteps.map((step) => {
      tick += step;
      return tick;
    });
    this.reader = new Reader(bytes);
    this.frame = new Frame();
    /** How many frames have been read. */
    this.count = 0;
    this.checkpoints = [{ count: 0, at: 0, frame: new Frame() }];
  }

  /**
   * The last frame at or before `tick`, unless that is outside the film. It lasts until the next call.
   * @param {number} tick
   */
  at(tick) {
    if (!(tick >= this.ticks[0] && tick <= this.ticks[this.ticks.length - 1])) return undefined;
    const checkpoint = this.checkpoints.findLast(({ frame }) => frame.tick <= tick) ?? this.checkpoints[0];
    if (this.frame.tick > tick || this.count < checkpoint.count) {
      this.frame = checkpoint.frame.copy();
      this.count = checkpoint.count;
      this.reader.at = checkpoint.at;
    }
    while (this.ticks[this.count] <= tick) this.#advance();
    return this.frame;
  }

  #advance() {
    this.frame.advance(this.reader);
    this.count++;
    const rows = this.frame.tables.reduce((sum, table) => sum + table.size, 0);
    if (
      this.reader.at - this.checkpoints[this.checkpoints.length - 1].at >
      Math.max(LEAST_BYTES_APART, rows * BYTES_A_ROW)
    ) {
      this.checkpoints.push({ count: this.count, at: this.reader.at, frame: this.frame.copy() });
    }
  }
}
