// The ladder of rivals.

import { post } from "../lib/api.js";
import { button, card, fill, h, icon } from "../lib/dom.js";
import { starter } from "./lesson.js";
import { player } from "./profile.js";
import { ratingsLine } from "./ratings.js";
import { trainHeader } from "./train.js";

/**
 * @typedef {{ key: string, name: string, rung: number, about: string, hello: string, state: string, record: string,
 *   unfinished: string | null }} Rung
 * @typedef {{ rungs: Rung[], next: number, how: string, ratings: import("./ratings.js").Rating[] }} Standing
 */

/** @param {AbortSignal} signal @returns {Promise<Standing>} */
const standing = (signal) => post("ladder", { player: player() }, signal);

/** A match that was left is carried on. @param {Rung} rung @param {boolean} main @param {AbortSignal} signal */
function playButton({ key, name, unfinished }, main, signal) {
  const [words, short] = unfinished ? [`Carry on against ${name}`, "Carry on"] : [`Play ${name}`, "Again"];
  const start = starter("matches", "bout", signal, { rival: key });
  return button(main ? words : short, start, { class: main && "primary", "aria-label": words });
}

/** @param {Standing} place @param {AbortSignal} signal */
function nextRival({ rungs, next }, signal) {
  const rung = rungs[next - 1];
  return [
    h("p", h("b", `Rung ${next} of ${rungs.length}: ${rung.name}. `), rung.about),
    h("blockquote", `“${rung.hello}”`),
    playButton(rung, true, signal),
  ];
}

/** The next rival, for Train's first screen. @param {AbortSignal} signal */
export async function ladderCard(signal) {
  const place = await standing(signal);
  return card(
    "The ladder",
    nextRival(place, signal),
    h("div.spread", ratingsLine(place.ratings), h("a", { href: "#train/ladder" }, "All the rivals")),
  );
}

/** @param {HTMLElement} root @param {{ signal: AbortSignal }} context */
export async function ladder(root, { signal }) {
  const place = await standing(signal);
  const item = (/** @type {Rung} */ rung) =>
    h(
      "li",
      { "data-state": rung.state },
      h("span.token", rung.state === "passed" ? [icon("right"), h("span.unseen", "Passed")] : String(rung.rung)),
      h("p", h("b", rung.name), h("small", rung.state === "locked" ? rung.about : rung.record || "Next")),
      rung.state === "passed" && playButton(rung, false, signal),
    );
  fill(
    root,
    trainHeader("train"),
    h(
      "div.columns",
      card("The ladder", nextRival(place, signal), h("p.muted", place.how), ratingsLine(place.ratings)),
      card("", h("ol.rungs", place.rungs.map(item))),
    ),
  );
}
