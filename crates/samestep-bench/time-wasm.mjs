// Does one job of the benchmarks, and prints its figures.
// Arguments: the module built from src/bin/wasm.rs, and the job as JSON.

import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import process from "node:process";

const [path = "", job = ""] = process.argv.slice(2);
const input = Buffer.from(job).values();
/** @type {number[]} */
const output = [];
const host = {
  seconds: () => performance.now() / 1000,
  read: () => input.next().value ?? -1,
  write: (/** @type {number} */ byte) => output.push(byte),
};
const instance = new WebAssembly.Instance(new WebAssembly.Module(readFileSync(path)), { host });

process.exitCode = /** @type {() => number} */ (instance.exports.main)();
(process.exitCode ? process.stderr : process.stdout).write(Buffer.from(output));
