// Cargo's runner for wasm32-unknown-unknown: `node launch.mjs PROGRAM.wasm ARGUMENTS`.
// The imports are the other side of src/console/node.rs.

import { readFileSync } from "node:fs";

const [path, ...words] = process.argv.slice(2);

/**
 * The program's memory. Pointers arrive as signed numbers, and a view lasts only until the memory grows.
 * @param {number} start
 * @param {number} length
 * @returns {Uint8Array}
 */
function bytes(start, length) {
  const memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
  return new Uint8Array(memory.buffer, start >>> 0, length >>> 0);
}

const launcher = {
  /** @type {(start: number, capacity: number) => number} */
  read_arguments: (start, capacity) => new TextEncoder().encodeInto(words.join(" "), bytes(start, capacity)).written,
  /** @type {(start: number, length: number, isError: number) => void} */
  write_line: (start, length, isError) =>
    console[isError ? "error" : "log"](new TextDecoder().decode(bytes(start, length))),
};

const { instance } = await WebAssembly.instantiate(readFileSync(path), { launcher });
const main = /** @type {(count: number, words: number) => number} */ (instance.exports.main);
process.exitCode = main(0, 0);
