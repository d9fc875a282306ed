// What setting up a Feng Shui scene asks for, in place of a brawl's numbers and ground.

import { h } from "../lib/dom.js";
import { choiceField, flagField, textField } from "../lib/fields.js";

/** @typedef {import("./snapshots.js").Keys} Keys */

export const SCENE = "fisticuffs";

const NUMBERS = {
  martial_arts: "Martial Arts",
  guns: "Guns",
  weapon: "Weapon's damage",
  strength: "Strength",
  constitution: "Constitution",
  toughness: "Toughness",
  speed: "Speed",
};

/** With a gun as a sheet has it, and not as a special attack. @param {Keys} keys @returns {Keys} */
export function asOnSheet(keys) {
  const { special, ...rest } = keys;
  if (special?.name === "Guns") return { ...rest, guns: special.av, weapon: special.damage };
  const { damage, ...others } = keys;
  return { ...others, weapon: damage };
}

/** @param {Keys} keys As on a sheet. @param {boolean} foe */
export const personFields = (keys, foe) =>
  h(
    "div.fields",
    textField("name", "Name", keys.name ?? ""),
    Object.entries(NUMBERS).map(([key, label]) => textField(key, label, keys[key] ?? "", { inputmode: "numeric" })),
    foe && textField("count", "How many", keys.count ?? "", { inputmode: "numeric", placeholder: "1" }),
    textField("holding", "Has hold of", keys.holding ?? "", { placeholder: "nobody" }),
    flagField("mook", "A mook: one skill is enough", keys.mook),
    flagField("bystander", "A bystander: a name is enough", keys.bystander),
  );

/** @param {Keys} keys */
export function personSummary({ bystander, mook, martial_arts, special, holding }) {
  const skills = [`Martial Arts ${martial_arts}`, special && `${special.name ?? "special"} ${special.av}`];
  return [mook && "mook", ...(bystander ? ["bystander"] : skills), holding && `holding ${holding}`].filter(Boolean).join(", ");
}

/**
 * @param {Keys} draft
 * @param {Keys[]} party
 * @param {(rules: Keys) => unknown} change
 */
export function aimFields(draft, party, change) {
  /** @param {string} key @param {string} label @param {Keys[]} own @param {Keys[]} others */
  const field = (key, label, own, others) => {
    const rescued = [...own, ...others.filter(({ bystander }) => bystander)].map(({ name }) => `rescue ${name}`);
    const captured = others.filter(({ bystander }) => !bystander).map(({ name }) => `capture ${name}`);
    const now = draft.rules?.[key] ?? "defeat";
    const options = {
      defeat: "defeat them",
      capture: "capture them all",
      ...Object.fromEntries([...captured, ...rescued, ...(now.includes(" ") ? [now] : [])].map((aim) => [aim, aim])),
    };
    const onchange = (/** @type {{ target: HTMLSelectElement }} */ { target }) => change({ ...draft.rules, [key]: target.value });
    return choiceField(`rules.${key}`, label, options, now, { onchange });
  };
  return [field("aim", "The party aims to", party, draft.foes), field("foes_aim", "The foes aim to", draft.foes, party)];
}
