// Rename and delete the fights and fighters that the user saved.

import { post } from "../lib/api.js";
import { button, h, sheet } from "../lib/dom.js";
import { refile } from "./draft.js";
import { form, submit, textField } from "../lib/fields.js";
import { finder } from "../lib/search-list.js";
import { ENCOUNTER } from "./snapshots.js";

/** @typedef {import("../lib/search-list.js").Entry} Entry */
/** @typedef {import("./controls.js").Editor & { scenarios: Entry[], fighters: Entry[] }} Editor */

/** @param {Editor} editor */
export function savedSheet(editor, news = "") {
  /** @param {string} kind @param {Entry[]} entries */
  const own = (kind, entries) => entries.filter(({ saved }) => saved).map((entry) => ({ kind, entry }));
  const all = [...own("scenario", editor.scenarios), ...own("fighter", editor.fighters)];
  sheet(
    "What you saved",
    news && h("p.inset", { role: "status" }, news),
    all.length > 0 && finder(all, ({ entry }) => entry.name, ({ kind, entry }) => entryRow(kind, entry, editor)),
  );
}

/** @param {string} kind @param {Entry} entry @param {Editor} editor */
function entryRow(kind, { name, about }, editor) {
  /** @param {string} news @param {string} renamed Empty if it is gone. @param {boolean} uncovered */
  const done = async (news, renamed, uncovered) => {
    if (kind === "scenario")
      refile(
        (/** @type {import("./snapshots.js").Origin} */ origin, /** @type {{ system: string }} */ fight) =>
          origin.name === name && fight.system !== ENCOUNTER && { ...origin, name: renamed, was: renamed ? origin.was : null },
      );
    await editor.reload();
    editor.redraw();
    savedSheet(editor, uncovered ? `${news} The bundled ${name} is back.` : news);
  };
  const rename = async (/** @type {{ to: string }} */ { to }) => {
    const moved = await post(`library/${kind}/rename`, { name, to });
    await done(`Renamed ${name} to ${moved.name}.`, moved.name, moved.uncovered);
  };
  const erase = async () => done(`Deleted ${name}.`, "", (await post(`library/${kind}/delete`, { name })).uncovered);
  /** @param {(given: any) => Promise<void>} act @param {HTMLElement} question @param {string} verb */
  const ask = (act, question, verb) => () => {
    const back = button("Keep it as it is", () => savedSheet(editor));
    sheet(`${verb} ${name}`, form(act, question, h("div.row", submit(`${verb} it`), back)));
  };
  return h(
    "div.shelved",
    h("p", h("b", name), h("small.muted", `${kind === "scenario" ? "Fight" : "Fighter"}: ${about}`)),
    button("Rename", ask(rename, textField("to", "New name", name, { autofocus: true }), "Rename"), {
      "aria-label": `Rename ${name}`,
    }),
    button("Delete", ask(erase, h("p", "Its file is deleted for good."), "Delete"), { "aria-label": `Delete ${name}` }),
  );
}
