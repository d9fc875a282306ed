// A live fight at the table.

import { button, h, primary } from "../lib/dom.js";
import { tool } from "./dock.js";
import { somethingElse } from "./stunts.js";
import { damageSheet, moreSheet } from "./overrule.js";
import { drawMatch } from "./play.js";
import { follow } from "./session.js";

let opening = null;

export function openWith(id, move) {
  opening = { id, move };
  location.hash = `table/${id}`;
}

export async function liveTable(root, context) {
  const answer = opening?.id === context.id && opening.move;
  opening = null;
  const live = await follow(root, context, `tables/${encodeURIComponent(context.id)}`, show, true);
  if (answer) await live.tap("answer", { answer });
}

function show(live, before) {
  const view = live.now;
  const between = view.prompt.kind === "move";
  drawMatch(live, before, {
    about: `${view.role}.`,
    warning: view.warning,
    you: view.settings.npc,
    aside: h(
      "div.row.centred",
      view.improviser && somethingElse(view.improviser, view.scene, [], (given) => live.change("improvise", given)),
      between &&
        view.switches.map(({ label, note, changes }) =>
          button(label, () => live.tap("change", { changes }), { class: "quiet", title: note }),
        ),
    ),
    ending: [
      h("div.totals", view.totals.map((line) => h("p", line))),
      h(
        "div.row.even",
        view.prompt.carry_on && primary("Carry on anyway", () => live.tap("carry-on"), { "data-main": true }),
        h("a.button", { href: view.intervenes ? "#brawl" : "#table", "data-main": true }, "Another fight"),
      ),
    ],
    tools: [
      tool("undo", "Undo", () => live.eachTap("undo"), { disabled: !view.can_undo, "data-key": "u" }),
      view.intervenes && tool("shoot", "Damage", () => damageSheet(live), { disabled: view.prompt.kind === "roll" }),
      tool("more", "More", () => moreSheet(live)),
    ],
  });
}
