// The viewer on the live engine.

import { find, make, pageData, setText, showNotes, unpack } from "samestep/dom.js";
import { Engine } from "samestep/engine.js";
import { Frame, Reader } from "samestep/frame.js";
import { Viewer } from "samestep/viewer.js";

const MAX_FILE_BYTES = 256 * 2 ** 20;

const data = /** @type {{ wasm: string, native: string, scenes: { name: string, replay: string }[] }} */ (pageData());
const engine = new Engine((await WebAssembly.instantiate(await unpack(data.wasm))).instance);
const replays = await Promise.all(data.scenes.map(({ replay }) => unpack(replay)));

/** @type {Viewer | undefined} */
let viewer;

/**
 * @param {import("samestep/engine.js").Opened} opened
 * @param {string} label says where the recorded hashes come from
 * @returns {import("samestep/viewer.js").Source}
 */
function liveSource({ first, last, limit, view }, label) {
  const frame = new Frame();
  return {
    first,
    last,
    limit,
    view,
    hashLabel: "this browser",
    at(tick) {
      if (tick !== frame.tick || !frame.hash) frame.advance(new Reader(engine.seek(tick)));
      this.last = Math.max(this.last, tick);
      return { frames: [frame], beside: { label, ...engine.recordedHash() } };
    },
    neighbour: (tick, direction) => tick + direction,
    grab: (id, at) => engine.grab(id, at),
  };
}

/**
 * @param {string} name
 * @param {Uint8Array} bytes
 * @param {string} label
 */
function open(name, bytes, label) {
  const opened = engine.open(name, bytes);
  const source = liveSource(opened, label);
  if (viewer) viewer.open(source);
  else viewer = new Viewer(source);
  showNotes(opened.notes);
  viewer.play(!matchMedia("(prefers-reduced-motion)").matches);
  return opened;
}

function openChosenScene() {
  const { verdict, first, last } = open("scene.replay", replays[Number(scenes.value)], data.native);
  setText("title", "");
  const agreed = `This browser ran all ${last - first} ticks to the same hashes as ${data.native}.`;
  if (verdict?.good) setText("message", `${agreed} Drag a body, rewind, or drop in a replay.`, "same");
  else setText("message", `This browser disagrees with ${data.native}: ${verdict?.text}`, "differs");
}

/** @param {File | undefined} file */
async function openFile(file) {
  if (!file) return;
  setText("message", `Running ${file.name}…`);
  try {
    if (file.size > MAX_FILE_BYTES) throw new Error(`the playground opens at most ${MAX_FILE_BYTES / 2 ** 20} MiB`);
    const { verdict } = open(file.name, new Uint8Array(await file.arrayBuffer()), "recorded");
    scenes.selectedIndex = -1;
    setText("title", file.name);
    setText("message", verdict ? `${file.name}: ${verdict.text}` : "", verdict?.good ? "same" : "differs");
  } catch (error) {
    setText("message", `${file.name}: ${error instanceof Error ? error.message : error}`, "differs");
  }
}

function saveReplay() {
  const href = URL.createObjectURL(new Blob([engine.replay()]));
  make("a", { href, download: "playground.replay" }).click();
  URL.revokeObjectURL(href);
}

const scenes = make("select", { id: "scenes", ariaLabel: "Scene" });
scenes.append(...data.scenes.map(({ name }, index) => new Option(name, String(index))));
scenes.addEventListener("change", () => {
  scenes.blur();
  openChosenScene();
});
const chooser = make("input", { type: "file", id: "file", hidden: true });
chooser.addEventListener("change", async () => {
  await openFile(chooser.files?.[0]);
  // So that the same file can be chosen again once it is edited.
  chooser.value = "";
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  openFile(event.dataTransfer?.files[0]);
});
find("tools", HTMLElement).append(
  scenes,
  chooser,
  make("button", { textContent: "Open…", title: "A replay to verify, or a scene", onclick: () => chooser.click() }),
  make("button", { textContent: "Save replay", title: "The run up to this tick", onclick: saveReplay }),
);
document.title = "samestep playground";
openChosenScene();
