// The end of a bout: naming a rival's habit or a hidden foe's ties, and the ladder's mark.

import { button, card, h } from "../lib/dom.js";
import { ratingsLine } from "./ratings.js";

/**
 * @typedef {{ passed: boolean, share: number | null, needed: number | null, marking: string, named: string | null,
 *   named_right: boolean | null, ratings: import("./ratings.js").Rating[] }} Marked
 */

/** @param {import("../play/session.js").Shown} live @param {string} question @param {string[]} suspects */
export const namingView = (live, question, suspects) =>
  card(
    "",
    h("h2.headline", { tabindex: -1, "data-main": true }, question),
    h(
      "div.choices",
      suspects.map((words, guess) => button(words, () => live.tap("habit", { guess }))),
      button("I don't know", () => live.tap("habit"), { class: "quiet" }),
    ),
  );

/** @param {Marked} mark */
export const markView = ({ passed, share, needed, marking, named, named_right, ratings }) => [
  named && h("p.graded", { "data-good": named_right }, named),
  h(
    "div.inset.stack.mark",
    share !== null &&
      needed !== null &&
      needed <= 1 &&
      h(
        "span.bar",
        { "--share": Math.max(share, 0), "--needed": needed, "data-good": passed, "aria-hidden": true },
        h("span"),
      ),
    h("p", marking),
    ratingsLine(ratings),
  ),
];
