// What lessons and drills both show: the stakes of an exchange, and the mark for an answer.

import { h, icon } from "../lib/dom.js";

/** @param {[string, string][]} stakes */
export const stakesView = (stakes) =>
  h(
    "dl.stakes",
    stakes.map(([label, words]) => [h("dt", label), h("dd", words)]),
  );

/** @param {boolean} correct @param {string} answer @param {string} words @param {string | null} [principle] */
export const markView = (correct, answer, words, principle) =>
  h(
    "div.inset.marked",
    { "data-right": correct },
    answer && h("p.muted", `You answered: ${answer}.`),
    h("p", h("span.who", icon(correct ? "right" : "close"), h("b", correct ? "Right." : "Not quite.")), " ", words),
    principle && h("p.principle", principle),
  );
