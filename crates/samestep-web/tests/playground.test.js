import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { inspected, middle, read, samestep, scratch, scrub, setting, visit, writeScene } from "./browser.js";

const trace = writeScene("ball.json");

/**
 * Drops a file on the page, and returns the message that follows.
 * @param {import("./browser.js").Page} page
 * @param {string} name
 * @param {Uint8Array} bytes
 */
async function drop(page, name, bytes = readFileSync(scratch(name))) {
  await page.evaluate(
    ({ name, bytes }) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    },
    { name, bytes: [...bytes] },
  );
  await page.locator("#message", { hasNotText: "Running" }).waitFor({ state: "attached" });
  return read(page, "#message");
}

test("the browser gives the native hashes in every golden scene", async (test) => {
  const page = await visit(test, setting("PLAYGROUND"));
  const names = await page.locator("#scenes option").allTextContents();
  assert.ok(names.length > 10, names.join());
  for (const label of names) {
    await page.selectOption("#scenes", { label });
    await page.keyboard.press("End");
    assert.match(await read(page, "#message"), /to the same hashes as native/, label);
    assert.match(await read(page, "#other-label"), /^native .*: same$/, label);
    if (label === names[0])
      assert.ok(
        samestep("run")
          .trim()
          .endsWith(await read(page, "#hash")),
      );
  }
});

test("a drag moves a body, rewinds, and verifies natively", async (test) => {
  const page = await visit(test, setting("PLAYGROUND"));
  await drop(page, "ball.json.replay");
  await scrub(page, 10);
  const [x, y] = await middle(page);
  await page.mouse.click(x, y);
  await page.mouse.down();
  await page.mouse.move(x - 150, y, { steps: 4 });
  await page.waitForFunction(() => Number(document.querySelector("#state tr:nth-child(2) td")?.textContent) < -2);
  await page.mouse.up();
  await page.click("#forward");
  await page.click("#forward");
  const [tick, hash, state] = [Number(await read(page, "#tick")), await read(page, "#hash"), await inspected(page)];
  assert.equal(await read(page, "#other-hash"), "changed by hand");

  await scrub(page, 10);
  assert.deepEqual([await read(page, "#hash"), await read(page, "#other-label")], [trace[10].hash, "recorded: same"]);
  await scrub(page, tick);
  assert.deepEqual([await read(page, "#hash"), await inspected(page)], [hash, state]);

  const [download] = await Promise.all([page.waitForEvent("download"), page.click("text=Save replay")]);
  await download.saveAs(scratch("dragged.replay"));
  assert.match(samestep("verify", "dragged.replay"), new RegExp(`verified.*${hash}`));
});

test("a dropped file is verified, run or refused, and a refusal keeps the run", async (test) => {
  const page = await visit(test, setting("PLAYGROUND"));
  const replay = readFileSync(scratch("ball.json.replay"));
  assert.match(await drop(page, "ball.json.replay"), new RegExp(`verified: 200 ticks.*${trace[200].hash}`));
  assert.match(await drop(page, "cut.replay", replay.subarray(0, -4)), /incomplete/);
  assert.equal(await drop(page, "ball.json"), "");
  assert.match(await drop(page, "<b>.txt", Buffer.from("a shopping list, not a replay")), /^<b>\.txt: .*not a/);
  assert.match(await drop(page, "typo.toml", Buffer.from("gravty = [0, 1]")), /gravty/);
  await scrub(page, 200);
  assert.equal(await read(page, "#hash"), trace[200].hash);
});
