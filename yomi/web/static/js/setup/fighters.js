// A fighter's card in Set up: pick one, paste one, or type the numbers.

import { control, folded, inSight } from "./controls.js";
import { button, h, token } from "../lib/dom.js";
import { draft } from "./draft.js";
import { pickFighter } from "../lib/search-list.js";
import { importSheet } from "./import-sheet.js";
import { swapFighter } from "./swap.js";

export function fighterCard(side, editor) {
  const put = (fighter, news) => swapFighter(side, fighter, editor, news);
  const reload = () => editor.reload().then(editor.redraw);
  const paste = () => importSheet(side.toUpperCase(), draft().system, reload, put);
  const name = { key: `${side}.name`, label: "Name", kind: "text", hint: side.toUpperCase() };
  return h(
    "section.card",
    { "aria-label": `Fighter ${side.toUpperCase()}` },
    h("div.named", token(side), control(name, editor)),
    h(
      "div.row.even",
      button("Pick a fighter", () => pick(editor, put), { id: `pick-${side}` }),
      editor.form.imports && button("Paste stats", paste, { id: `paste-${side}` }),
    ),
    inSight(editor.form.fighter, editor, `${side}.`),
    h("div", folded(editor.form.fighter, editor, `${side}.`)),
  );
}

function pick(editor, put) {
  const borrowed = editor.borrowed
    .filter(({ system }) => system === draft().system)
    .map(({ fighter, source }) => [fighter.name ?? "Unnamed", source, () => put(fighter)]);
  pickFighter(editor.form.imports ? editor.fighters : [], (name) => editor.take("fighter", name, put), borrowed);
}
