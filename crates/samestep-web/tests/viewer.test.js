import assert from "node:assert/strict";
import { test } from "node:test";
import { inspected, middle, pixels, read, samestep, scratch, scrub, until, visit, writeScene } from "./browser.js";

const kick = { inputs: [{ tick: 70, op: "impulse", body: 2, value: [-0.001, 0] }] };
const trace = writeScene("calm.json");
const kicked = writeScene("kicked.json", kick);

/**
 * @param {import("node:test").TestContext} test
 * @param {string[]} words
 */
function view(test, ...words) {
  samestep("view", ...words, "-o", "page.html");
  return visit(test, scratch("page.html"));
}

test("scrubbing either way shows the hash and the exact state that `run` gives", async (test) => {
  const page = await view(test, "kicked.json.replay");
  const [x, y] = await middle(page);
  await page.mouse.click(x, y);
  assert.equal(await read(page, "#inspected"), "Body 2");
  for (const tick of [200, 0, 71, 70, 133]) {
    await scrub(page, tick);
    assert.deepEqual([await read(page, "#tick"), await read(page, "#hash")], [String(tick), kicked[tick].hash]);
    const { position, velocity, angle_deg, angular_velocity } = kicked[tick].bodies[0];
    const shown = await inspected(page);
    assert.deepEqual(
      ["x", "y", "velocity x", "velocity y", "angle °", "spin rad/s"].map((label) => Number(shown[label][0])),
      [...position, ...velocity, angle_deg, angular_velocity],
    );
  }
});

test("it steps through the ticks that were kept, and plays to the end", async (test) => {
  const page = await view(test, "calm.json", "--from", "95", "--to", "125", "--every", "10");
  const hashes = [];
  for (const button of ["#back", "#forward", "#forward", "#back"]) {
    await page.click(button);
    hashes.push(await read(page, "#hash"));
  }
  assert.deepEqual(
    hashes,
    [95, 100, 110, 100].map((tick) => trace[tick].hash),
  );
  await page.keyboard.press("Space");
  await page.locator("#tick", { hasText: "125" }).waitFor();
  assert.equal(await page.getAttribute("#play", "aria-pressed"), "false");
});

test("a tick looks the same however it is reached, in a film with many checkpoints", async (test) => {
  const page = await view(test);
  await page.check("#contacts");
  await page.check("#bounds");
  await scrub(page, 300);
  const first = await pixels(page);
  await scrub(page, 640);
  assert.notEqual(await pixels(page), first);
  await scrub(page, 300);
  assert.equal(await pixels(page), first);
});

test("it pans, zooms and fits again", async (test) => {
  const page = await view(test, "calm.json");
  const [[x, y], fitted] = [await middle(page), await pixels(page)];
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x - 300, y, { steps: 3 });
  await page.mouse.up();
  await page.mouse.click(x - 150, y);
  assert.deepEqual([await read(page, "#inspected"), await page.isVisible("#inspector")], ["", false]);
  await page.mouse.move(x - 300, y);
  const panned = await pixels(page);
  await page.mouse.wheel(0, -700);
  await until(async () => (await pixels(page)) !== panned);
  await page.mouse.click(x - 150, y);
  assert.equal(await read(page, "#inspected"), "Body 2");
  await page.keyboard.press("Escape");
  await page.click("#fit");
  assert.equal(await pixels(page), fitted);
});

test("two replays open at their first difference, on the body that differs", async (test) => {
  const page = await view(test, "calm.json.replay", "kicked.json.replay");
  const shown = () => Promise.all(["#tick", "#hash", "#other-hash", "#other-label"].map((id) => read(page, id)));
  assert.deepEqual(await shown(), ["71", trace[71].hash, kicked[71].hash, "second: differs"]);
  assert.deepEqual((await inspected(page))["velocity x"], ["0", String(kicked[71].bodies[0].velocity[0])]);
  await page.click("#back");
  assert.deepEqual(await shown(), ["70", trace[70].hash, trace[70].hash, "second: same"]);
});

test("a name stays text", async (test) => {
  const name = "</script><!-- <b>Zoë</b> & {style} `x`";
  writeScene("named.json", { name });
  const page = await view(test, "named.json");
  assert.equal(await read(page, "#title"), name);
  assert.equal(await page.locator("#title *").count(), 0);
});
