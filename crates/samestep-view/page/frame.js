// Reads the frames that src/frame.rs writes.

/** Raw units to a metre. */
export const METRE = 2 ** 16;

/** The columns of a body's row. */
export const BODY = {
  x: 0,
  y: 1,
  angle: 2,
  vx: 3,
  vy: 4,
  spin: 5,
  kind: 6,
  asleep: 7,
  mass: 8,
  hasHealth: 9,
  health: 10,
  dataLow: 11,
  dataHigh: 12,
};

/** The values of a body's `kind` column. */
export const KINDS = ["dynamic", "kinematic", "static"];

/** @typedef {Map<number, Int32Array>} Table rows by body id; a row is replaced, never changed */

export class Reader {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.at = 0;
  }

  unsigned() {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.at++];
      value += (byte & 127) * scale;
      if (!(byte & 128)) return value;
    }
  }

  signed() {
    const zigzag = this.unsigned();
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  hash() {
    this.at += 8;
    return Array.from(this.bytes.subarray(this.at - 8, this.at), (byte) => byte.toString(16).padStart(2, "0")).join("");
  }

  /** @param {Table} table */
  applyChanges(table) {
    let id = 0;
    for (let length = this.unsigned() - 1; length >= 0; length = this.unsigned() - 1) {
      id = (id + this.signed()) >>> 0;
      const [old, row] = [table.get(id), new Int32Array(length)];
      for (let column = 0; column < length; column++) row[column] = (old?.[column] ?? 0) + this.signed();
      if (length > 0) table.set(id, row);
      else table.delete(id);
    }
  }
}

export class Frame {
  tick = 0;
  hash = "";
  /** @type {Table} */
  bodies = new Map();
  /** @type {Table} */
  shapes = new Map();
  /** @type {Table} */
  joints = new Map();
  /** @type {Table} */
  contacts = new Map();

  /** @returns {Frame} */
  copy() {
    const [bodies, shapes, joints, contacts] = this.tables.map((table) => new Map(table));
    return Object.assign(new Frame(), { tick: this.tick, hash: this.hash, bodies, shapes, joints, contacts });
  }

  get tables() {
    return [this.bodies, this.shapes, this.joints, this.contacts];
  }

  /**
   * Becomes the next frame.
   * @param {Reader} reader
   */
  advance(reader) {
    this.tick = reader.unsigned();
    this.hash = reader.hash();
    for (const table of this.tables) reader.applyChanges(table);
  }
}

/**
 * A body's frame, in metres.
 * @param {Int32Array} body
 */
export function poseOf(body) {
  const radians = (body[BODY.angle] / 2 ** 31) * Math.PI;
  return { x: body[BODY.x] / METRE, y: body[BODY.y] / METRE, cos: Math.cos(radians), sin: Math.sin(radians) };
}

/**
 * Whether two runs agree on a body.
 * @param {Int32Array} body
 * @param {Int32Array | undefined} other
 */
export function sameBody(body, other) {
  return other !== undefined && body.every((value, column) => value === other[column]);
}
