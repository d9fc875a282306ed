// The size of the map that is being painted, and how far it is scrolled.

import { refuse } from "./check-report.js";
import { button, h } from "../lib/dom.js";
import { grid, resize } from "./ground.js";

const LABELS = ["Rows", "Columns"];
const SIZE = /^\s*(\d+)\s*(?:(?:[x×*]|by)\s*(\d+)\s*)?$/i;

/**
 * The map follows the typing, so that it does not move under a stroke that begins straight afterwards.
 * @param {number} largest
 * @param {() => void} resized
 */
export function sizeFields(largest, resized) {
  const size = () => [grid().length, grid()[0].length];
  const slot = h("div.slot");
  let [before, step] = [size(), Symbol()];

  /** Returns why it cannot be. @param {number[]} wanted */
  function set([rows, columns]) {
    const was = String(size());
    const refusal = was === String([rows, columns]) ? "" : resize(rows, columns, largest, step);
    if (refusal && was !== String(before)) resize(before[0], before[1], largest, step);
    if (was !== String(size())) resized();
    return refusal;
  }

  /** @param {number} axis @param {string} refusal @param {boolean} typing Whether its text is to be left as it is. */
  function tell(axis, refusal, typing) {
    inputs.forEach((input, i) => {
      if (i !== axis || !typing) input.value = size()[i];
      refuse(input, slot, "");
    });
    refuse(inputs[axis], slot, refusal && `${refusal} It is still ${size().join(" by ")}.`);
  }

  const begin = () => ([before, step] = [size(), Symbol()]);

  const inputs = LABELS.map((label, axis) => {
    const oninput = () => {
      const [, own, other] = input.value.match(SIZE) ?? [];
      const wanted = [Number(own), Number(other ?? before[1 - axis])];
      const refusal = set(own ? (axis ? wanted.reverse() : wanted) : before);
      tell(axis, own ? refusal : `Write a whole number from 1 to ${largest}.`, true);
    };
    const onblur = () => input.ariaInvalid || (input.value = size()[axis]);
    const value = size()[axis];
    const input = h("input", { id: `size-${label}`, type: "text", inputmode: "numeric", value, onfocus: begin, oninput, onblur });
    return input;
  });

  /** @param {string} label @param {number} axis */
  function stepper(label, axis) {
    /** @param {number} by @param {string} sign @param {string} word */
    const nudge = (by, sign, word) => {
      const onclick = () => {
        begin();
        tell(axis, set(before.with(axis, before[axis] + by)), false);
      };
      return button(sign, onclick, { "aria-label": `${word} ${label.toLowerCase()}` });
    };
    return h("span.stepper", h("label", { for: `size-${label}` }, label), nudge(-1, "−", "Fewer"), inputs[axis], nudge(1, "+", "More"));
  }

  return h("div", h("div.row", LABELS.map(stepper)), slot);
}

/**
 * Where the map on the page is scrolled to, if `map` is the same one drawn again: its fighters have not moved.
 * @param {HTMLElement} map
 * @returns {[number, number] | null}
 */
export function scrolledTo(map) {
  const shown = document.querySelector(".canvas");
  const place = (/** @type {Element} */ each) => each.querySelector(".token")?.parentElement?.dataset.at;
  const frame = shown && place(shown) === place(map) && shown.parentElement;
  return frame ? [frame.scrollLeft, frame.scrollTop] : null;
}
