// The page that `samestep view` writes: it plays one film, or lays a second over it.

import { find, make, pageData, setText, showNotes, unpack } from "samestep/dom.js";
import { Film } from "samestep/film.js";
import { sameBody } from "samestep/frame.js";
import { Viewer } from "samestep/viewer.js";

/**
 * @typedef {object} Data
 * @property {{ name: string, tickSteps: number[], frames: string }[]} films
 * @property {number[]} view
 * @property {number | null} difference
 * @property {[string, string][]} notes
 */
const data = /** @type {Data} */ (pageData());
const names = data.films.map(({ name }) => name);
const films = await Promise.all(data.films.map(async (film) => new Film(await unpack(film.frames), film.tickSteps)));
const ticks = [...new Set(films.flatMap((film) => film.ticks))].sort((a, b) => a - b);

document.title = `${names.join(" and ")} · samestep`;
setText("title", names.join(" and "));
showNotes(data.notes);

const viewer = new Viewer({
  first: ticks[0] ?? 0,
  last: ticks.at(-1) ?? 0,
  limit: ticks.at(-1) ?? 0,
  view: data.view,
  hashLabel: films.length > 1 ? "first, filled" : "hash",
  at(tick) {
    const frames = films.map((film) => film.at(tick));
    const comparable = frames[0] !== undefined && frames[0].tick === frames[1]?.tick;
    const beside = { label: "second", text: frames[1]?.hash ?? "no frame", comparable };
    return { frames, beside: films.length > 1 ? beside : undefined };
  },
  neighbour(tick, direction) {
    const shown = ticks.findLastIndex((other) => other <= tick);
    return ticks[shown + direction] ?? tick;
  },
});

/**
 * Stops at a tick, and chooses the first body on which the films disagree.
 * @param {number} tick
 */
function showDifference(tick) {
  viewer.pauseAt(tick);
  const [a, b] = viewer.moment.frames;
  const ids = [...(a?.bodies.keys() ?? []), ...(b?.bodies.keys() ?? [])].sort((x, y) => x - y);
  viewer.chosen = ids.find((id) => {
    const body = a?.bodies.get(id);
    return !body || !sameBody(body, b?.bodies.get(id));
  });
}

const { difference } = data;
if (difference !== null) {
  const onclick = () => showDifference(difference);
  find("tools", HTMLElement).append(make("button", { textContent: `First difference: tick ${difference}`, onclick }));
  showDifference(difference);
} else {
  if (films.length > 1) setText("message", "The hashes agree at every tick that both runs hold here.", "same");
  viewer.play(!matchMedia("(prefers-reduced-motion)").matches);
}
