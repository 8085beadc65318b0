// Headless Chromium, the command line and a scratch folder, for the tests. `cargo xtask web --test` sets them up.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

/** @param {string} name */
export function setting(name) {
  return process.env[name] ?? assert.fail(`${name} is not set: run \`cargo xtask web --test\``);
}

const folder = mkdtempSync(join(tmpdir(), "samestep-"));
const onPath = setting("PATH")
  .split(delimiter)
  .map((place) => join(place, "chromium"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @param {string} name */
export const scratch = (name) => join(folder, name);

/**
 * Runs the command line in the scratch folder, and returns what it printed.
 * @param {string[]} words
 */
export const samestep = (...words) => execFileSync(setting("SAMESTEP"), words, { cwd: folder, encoding: "utf8" });

/**
 * Writes and records a scene in which body 2 is a ball in the middle of the view, and returns its trace by tick.
 * @param {string} file
 * @param {object} more
 */
export function writeScene(file, more = {}) {
  const bodies = [
    { id: 1, kind: "static", colliders: [{ shape: "box", size: [8, 1], offset: [0, -4] }] },
    { id: 2, angular_velocity: 0.3, gravity_scale: 0, colliders: [{ shape: "circle", radius: 1 }] },
    { id: 4000000000, position: [2, 4], angle_deg: 30, colliders: [{ shape: "box", size: [0.7, 0.7] }] },
  ];
  writeFileSync(scratch(file), JSON.stringify({ ticks: 200, bodies, ...more }));
  return samestep("run", file, "--trace", "--record", `${file}.replay`)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/**
 * Opens a page offline and paused. The test fails if the page logs an error or asks for anything.
 * @param {import("node:test").TestContext} test
 * @param {string} path
 */
export async function visit(test, path) {
  const page = await browser.newPage({
    viewport: { width: 1100, height: 620 },
    reducedMotion: "reduce",
    offline: true,
  });
  const address = pathToFileURL(path).href;
  /** @type {string[]} */
  const faults = [];
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => {
    if (request.url() !== address && !/^(data|blob):/.test(request.url())) faults.push(request.url());
  });
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(address);
  await page.locator("#hash:not(:empty)").waitFor();
  return page;
}

/**
 * The text of an element, once the page has drawn.
 * @param {Page} page
 * @param {string} selector
 */
export async function read(page, selector) {
  await page.evaluate(() => new Promise(requestAnimationFrame));
  return (await page.textContent(selector)) ?? "";
}

/**
 * The inspector's cells, by label.
 * @param {Page} page
 */
export async function inspected(page) {
  await read(page, "#inspected");
  const rows = await page.locator("#state tr").allInnerTexts();
  return Object.fromEntries(rows.map((row) => row.split("\t")).map(([label, ...cells]) => [label, cells]));
}

/**
 * @param {Page} page
 * @param {number} tick
 */
export const scrub = (page, tick) => page.locator("#scrub").fill(String(tick));

/** @param {Page} page */
export async function middle(page) {
  const { x, y, width, height } = (await page.locator("#stage").boundingBox()) ?? assert.fail("the canvas is hidden");
  return [x + width / 2, y + height / 2];
}

/**
 * A digest of the canvas's pixels.
 * @param {Page} page
 */
export async function pixels(page) {
  await read(page, "#tick");
  const png = await page.locator("#stage").evaluate((canvas) => /** @type {HTMLCanvasElement} */ (canvas).toDataURL());
  return createHash("sha256").update(png).digest("hex");
}

/**
 * Waits for the effect of an input that the browser delivers in its own time.
 * @param {() => Promise<boolean>} holds
 */
export async function until(holds) {
  for (let tries = 0; !(await holds()); tries++) assert.ok(tries < 200, `never true: ${holds}`);
}
