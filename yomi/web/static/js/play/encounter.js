// A live encounter: everybody at a glance, what has just happened, and the next step under the thumb.

import { boardButton, pieceToken } from "./board.js";
import { choiceButtons, tool } from "./dock.js";
import { button, h, primary, sheet } from "../lib/dom.js";
import { form, submit, textField } from "../lib/fields.js";
import { saveStory, somethingElse } from "./stunts.js";
import { bar } from "../lib/mix.js";
import { drawStage, ended, question } from "./play.js";
import { follow } from "./session.js";
import { figureSheet, moreSheet, order, woundSheet } from "./referee.js";

/** @typedef {import("./session.js").Shown} Shown */
/** @typedef {import("./referee.js").Figure} Figure */
/** @typedef {import("./referee.js").Encounter} Encounter */

const OFFERS_IN_SIGHT = 2;

/**
 * @param {HTMLElement} root
 * @param {import("./session.js").Context & { id: string }} context
 */
export const liveEncounter = (root, context) =>
  follow(root, context, `encounters/${encodeURIComponent(context.id)}`, draw, true);

/**
 * @param {Shown} live
 * @param {import("./play.js").View | null} before
 */
function draw(live, before) {
  const view = /** @type {Encounter} */ (live.now);
  const { ground, fighters, stage } = view;
  const map = ground.rows.length > 0 && boardButton(ground, fighters);
  drawStage(live, before, {
    look: "encounter",
    about: view.position,
    warning: view.warning,
    scene: h("section.card.scene", { "aria-label": "How the fight stands" }, map, roster(live, view)),
    cards: stage.revealed !== null,
    aside: [
      view.pair && h("p.muted.numbers", view.pair),
      view.improviser && somethingElse(view.improviser, ground, fighters, (given) => live.change("improvise", given)),
    ],
    next: nextStep(live, view),
    advice: view.advice,
    tools: [
      tool("undo", "Undo", () => live.eachTap("undo"), { disabled: stage.steps === 0, "data-key": "u" }),
      tool("more", "More", () => moreSheet(live)),
    ],
  });
}

/** @param {Shown} live @param {Encounter} view */
const roster = (live, view) =>
  h(
    "div.roster",
    view.fighters.map((each, i) =>
      button(
        [
          pieceToken(each),
          h("b", each.name),
          h("span", `${each.hp}/${each.most}`),
          bar(each.hp / each.most),
          (each.fate || each.against) && h("small", each.fate ?? `v ${each.against}`),
        ],
        () => figureSheet(live, each),
        { id: `figure-${i}`, "data-side": each.side, "data-out": Boolean(each.fate), "aria-current": each.acting },
      ),
    ),
  );

/** @param {Shown} live @param {Encounter} view */
function nextStep(live, view) {
  const { asking } = view.stage;
  if (view.over)
    return ended(
      asking,
      h(
        "div.row.even",
        primary("Save the story", () => saveStory(live), { "data-main": true }),
        h("a.button", { href: "#setup/encounter" }, "Another encounter"),
      ),
    );
  if (view.round === 0)
    return h(
      "div.row.even",
      button("Type initiative", () => initiativeSheet(live, view)),
      primary("Roll initiative", () => live.tap("answer", { answer: "" }), { "data-main": true }),
    );
  if (!view.offered) return [question(asking, live), view.notes.map((note) => h("small.muted", note))];
  const answer = (/** @type {string} */ words) => live.tap("answer", { answer: words });
  const passing = asking.ranked ? view.prompt.default : null;
  const choices = asking.buttons.filter(({ action }) => action !== passing);
  return [
    h("p.asking", h("b", asking.text)),
    view.advice && h("p.advice", view.advice),
    choiceButtons(choices, answer, asking.text, OFFERS_IN_SIGHT),
    passing &&
      h(
        "div.row.even",
        button("Ordinary attack…", () => woundSheet(live), { id: "wound" }),
        primary("Next turn", () => answer(passing), { id: "next", "data-key": "n", "data-main": true }),
      ),
  ];
}

/** @param {Shown} live @param {Encounter} view */
function initiativeSheet(live, view) {
  const field = (/** @type {Figure} */ { name, initiative }) =>
    textField(name, name, String(initiative ?? ""), { inputmode: "numeric", placeholder: "rolled for you" });
  sheet(
    "Initiative",
    form(
      (/** @type {Record<string, string>} */ scores) => order(live, { kind: "initiative", scores }),
      h("div.fields", view.fighters.map(field)),
      submit("Begin"),
    ),
  );
}
