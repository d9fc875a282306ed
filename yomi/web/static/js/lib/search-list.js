// A list that may be hundreds long, and is narrowed by typing part of a name.

import { button, capital, closeSheet, fill, h, sheet } from "./dom.js";
import { textField } from "./fields.js";

/** @typedef {{ name: string, about: string, saved: boolean }} Entry */

const MOST_LISTED = 30;
const FEW = 5;

/**
 * Those with `typed` in their names: first the very name, then names and words that begin so. Accents do not count.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => string} nameOf
 * @param {string} typed
 */
export function matching(items, nameOf, typed) {
  const plain = (/** @type {string} */ words) =>
    words.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replaceAll("-", " ").trim();
  const wanted = plain(typed);
  const rank = (/** @type {string} */ name) =>
    [name === wanted, name.startsWith(wanted), name.includes(` ${wanted}`), name.includes(wanted)].indexOf(true);
  return items
    .map((item) => ({ item, place: rank(plain(nameOf(item))) }))
    .filter(({ place }) => place >= 0)
    .sort((one, other) => one.place - other.place)
    .map(({ item }) => item);
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => string} nameOf
 * @param {(item: Item) => unknown} view
 */
export function finder(items, nameOf, view, look = "stack") {
  const list = h(`div.${look}`, { "data-found": items.length > FEW });
  const autofocus = items.length > MOST_LISTED;
  const field = textField("find", `Find one of the ${items.length}`, "", { oninput: redraw, autofocus });

  function redraw() {
    const found = matching(items, nameOf, field.querySelector("input").value);
    fill(
      list,
      found.slice(0, MOST_LISTED).map(view),
      found.length > MOST_LISTED && h("p.muted", `And ${found.length - MOST_LISTED} more. Type part of a name.`),
      found.length === 0 && h("p.muted", "Nothing has that in its name."),
    );
  }

  redraw();
  return [items.length > FEW && field, list];
}

/**
 * The user's own fighters come before the bundled ones.
 * @param {Entry[]} fighters
 * @param {(name: string) => unknown} take
 * @param {[string, string, () => unknown][]} first Others, each with a name, a note and what picking it does.
 */
export function pickFighter(fighters, take, first = []) {
  /** @type {(entry: Entry) => (typeof first)[0]} */
  const item = ({ name, about }) => [capital(name.replaceAll("-", " ")), about, () => take(name)];
  const items = [...first, ...fighters.toSorted((one, other) => Number(other.saved) - Number(one.saved)).map(item)];
  const view = (/** @type {(typeof first)[0]} */ [name, note, act]) =>
    button([h("span", name), h("small", note)], () => {
      closeSheet();
      act();
    });
  sheet("Pick a fighter", finder(items, ([name]) => name, view, "choices.menu"));
}
