// Put another fighter or terrain into the draft, keeping what was not theirs to take away.

import { toast } from "../lib/dom.js";
import { read, write } from "./draft.js";

/** @typedef {import("./snapshots.js").Keys} Keys */
/** @typedef {import("./controls.js").Editor} Editor */

/** @param {import("./controls.js").Group[]} groups @param {string[]} keys */
function labelsOf(groups, keys) {
  const fields = groups.flatMap((group) => group.fields);
  const label = (/** @type {string} */ key) => fields.find((field) => `${field.key}.`.startsWith(`${key}.`))?.label;
  return new Intl.ListFormat("en-GB").format(keys.map((key) => `“${label(key) ?? key}”`));
}

/** @param {string} side @param {Keys} fighter @param {Editor} editor */
export function swapFighter(side, fighter, editor, news = "") {
  const before = read(side) ?? {};
  /** @type {string[]} */
  const staying = editor.form.stays.filter((/** @type {string} */ key) => before[key]);
  write(side, { ...fighter, ...Object.fromEntries(staying.map((key) => [key, before[key]])) }, null);
  editor.redraw();
  const kept = staying.length ? `Kept from ${before.name ?? "before"}: ${labelsOf(editor.form.fighter, staying)}.` : "";
  if (news || kept) toast(`${news} ${kept}`.trim());
}

/** A terrain brings its map and legend, and changes a ruling only if it states one. @param {Keys} terrain @param {Editor} editor */
export function swapTerrain(terrain, editor) {
  const rulings = { ...read("terrain"), map: undefined, legend: undefined };
  const changed = Object.keys(terrain).filter(
    (key) => rulings[key] !== undefined && String(rulings[key]) !== String(terrain[key]),
  );
  const step = Symbol();
  write("terrain", JSON.parse(JSON.stringify({ ...rulings, ...terrain })), step);
  write("$uncut", undefined, step);
  editor.redraw();
  const keys = changed.map((key) => `terrain.${key}`);
  if (keys.length) toast(`That terrain has its own ${labelsOf(editor.form.fight, keys)}. Undo brings yours back.`);
}
