// A live fight at the table.

import { button, h, primary } from "../lib/dom.js";
import { tool } from "./dock.js";
import { somethingElse } from "./stunts.js";
import { moreSheet } from "./overrule.js";
import { drawMatch } from "./play.js";
import { follow } from "./session.js";
import { attackSheet, challengeSheet } from "../solve/questions.js";

export const liveTable = (root, context) =>
  follow(root, context, `tables/${encodeURIComponent(context.id)}`, show, true);

function show(live, before) {
  const view = live.now;
  const asker = { path: `${live.path}/ask`, names: view.names, change: (command, fields) => live.change(command, fields) };
  const between = view.prompt.kind === "move";
  drawMatch(live, before, {
    about: `${view.role}.`,
    warning: view.warning,
    you: view.settings.npc,
    aside: [
      view.improviser && somethingElse(view.improviser, view.scene, [], (given) => live.change("improvise", given)),
      between &&
        view.switches.map(({ label, note, changes }) =>
          button(`${label} (${note})`, () => live.tap("change", { changes }), { class: "quiet" }),
        ),
    ],
    ending: h(
      "div.row.even",
      view.prompt.carry_on && primary("Carry on anyway", () => live.tap("carry-on"), { "data-main": true }),
      h("a.button", { href: "#table", "data-main": true }, "Another fight"),
    ),
    tools: [
      tool("undo", "Undo", () => live.eachTap("undo"), { disabled: !view.can_undo, "data-key": "u" }),
      view.intervenes && [
        tool("shoot", "Attack", () => attackSheet(asker), { disabled: !between }),
        tool("challenge", "Challenge", () => challengeSheet(asker), { disabled: !between }),
      ],
      tool("more", "More", () => moreSheet(live)),
    ],
  });
}
