// The end of a match on the ladder: naming the habit, and the mark.

import { button, card, h } from "../lib/dom.js";
import { ratingsLine } from "./ratings.js";

/**
 * @typedef {{ passed: boolean, share: number | null, needed: number | null, marking: string, named: string | null,
 *   named_right: boolean | null, ratings: import("./ratings.js").Rating[] }} Marked
 */

/** @param {import("../play/session.js").Shown} live @param {string} name @param {string[]} suspects */
export const namingView = (live, name, suspects) =>
  card(
    "",
    h("h2.headline", { tabindex: -1, "data-main": true }, `That's the match. What is ${name}'s habit?`),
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
