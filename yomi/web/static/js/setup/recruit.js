// Ways to get a fighter for an encounter: pick one, paste one, or type the numbers. And to keep a party.

import { complain, get, post } from "../lib/api.js";
import { button, capital, closeSheet, h, sheet } from "../lib/dom.js";
import { choiceField, flagField, form, submit, textField } from "../lib/fields.js";
import { pickFighter } from "../lib/search-list.js";
import { importSheet } from "./import-sheet.js";
import { SCENE, asOnSheet, personFields } from "./scene-setup.js";

/**
 * @typedef {import("./snapshots.js").Keys} Keys
 * @typedef {import("../lib/search-list.js").Entry} Entry
 * @typedef {{ name: string, about: string, hurt: boolean, members: Keys[] }} Party
 * @typedef {{ system: string, encounters: Entry[], terrains: Entry[], fighters: Entry[], parties: Party[],
 *   temperaments: string[] }} Shelf
 */

const TAKEN = 412;
const NUMBERS = { hp: "Hit points", str: "Str", dex: "Dex", con: "Con", ac: "Armour class" };

/** @param {string} system @param {AbortSignal} [signal] @returns {Promise<Shelf>} */
export const getShelf = (system, signal) => get(`prepare/${system}`, signal);

/**
 * @param {boolean} foe
 * @param {Shelf} shelf
 * @param {(...fighters: Keys[]) => unknown} add
 */
export function recruiting(foe, shelf, add) {
  const side = foe ? "foe" : "member";
  const whole = (/** @type {string | Keys} */ entry) => post("prepare/fighter", { entry, foe, system: shelf.system });
  const take = (/** @type {string | Keys} */ entry) => whole(entry).then(add).catch(complain);
  const takeAll = async (/** @type {Keys[]} */ entries) => add(...(await Promise.all(entries.map(whole))));
  const reload = async () => Object.assign(shelf, await getShelf(shelf.system));
  const paste = () => importSheet(foe ? "a foe" : "one of the party", shelf.system, reload, take, foe ? undefined : takeAll);
  return h(
    "div.row.even.recruiting",
    shelf.fighters.length > 0 && button("Pick one", () => pickFighter(shelf.fighters, take), { id: `pick-${side}` }),
    shelf.system !== SCENE && button("Paste stats", paste, { id: `paste-${side}` }),
    button("Type one", () => fighterSheet({}, foe, shelf, add), { id: `type-${side}` }),
  );
}

/**
 * Keys that have no field here are kept as they are.
 * @param {Keys} keys
 * @param {boolean} foe
 * @param {Shelf} shelf
 * @param {(fighter: Keys) => unknown} put
 */
export function fighterSheet(keys, foe, shelf, put) {
  const known = shelf.system === SCENE ? asOnSheet(keys) : keys;
  const done = async (/** @type {Keys} */ given) => {
    const entry = Object.fromEntries(Object.entries({ ...known, ...given }).filter(([, value]) => value !== ""));
    await put(await post("prepare/fighter", { entry, foe, system: shelf.system }));
    closeSheet();
  };
  const fields = shelf.system === SCENE ? personFields(known, foe) : brawlerFields(known, foe, shelf);
  sheet(keys.name ?? "A new fighter", form(done, fields, submit("Done")));
}

/** @param {Keys} keys @param {boolean} foe @param {Shelf} shelf */
function brawlerFields(keys, foe, shelf) {
  /** @type {Keys} */
  const shown = { ...keys, weapon: keys.weapon && `${keys.weapon.name ?? "weapon"} ${keys.weapon.damage}` };
  const field = (/** @type {string} */ key, /** @type {string} */ label, attributes = {}) =>
    textField(key, label, shown[key] ?? "", attributes);
  const temperaments = Object.fromEntries(shelf.temperaments.map((each) => [each, capital(each)]));
  return h(
    "div.fields",
    field("name", "Name"),
    Object.entries(NUMBERS).map(([key, label]) => field(key, label, { inputmode: "numeric" })),
    field("attack", "Attack bonus", { placeholder: "like +5" }),
    field("weapon", "Weapon", { placeholder: "like mace d6+2" }),
    field("punch", "Fist, bite or claw", { placeholder: "like d6+2" }),
    field("blows", "Blows, for Multiattack", { inputmode: "numeric", placeholder: "1" }),
    field("shot", "Damage of a shot", { placeholder: "the weapon's" }),
    field("soak", "Armour takes off", { inputmode: "numeric", placeholder: "0" }),
    foe && field("count", "How many", { inputmode: "numeric", placeholder: "1" }),
    foe && choiceField("temperament", "Temperament", temperaments, keys.temperament ?? "master"),
    flagField("resists", "Takes half damage", keys.resists),
  );
}

/** @param {string} name @param {(given: { name: string, replace: boolean }) => Promise<unknown>} keep */
export function partySheet(name, keep) {
  const save = (/** @type {{ name: string }} */ given) =>
    keep({ name: given.name, replace: false }).catch((error) => {
      if (error.status !== TAKEN) throw error;
      const replace = () => keep({ name: given.name, replace: true });
      const rename = button("Choose another name", () => partySheet(given.name, keep));
      sheet("Replace that party?", form(replace, h("p", error.message), h("div.row.even", rename, submit("Replace it"))));
    });
  sheet(
    "Save the party",
    form(
      save,
      h("p", "It keeps its wounds from one encounter to the next, until it rests."),
      textField("name", "The party's name", name, { autofocus: true }),
      submit("Save it"),
    ),
  );
}
