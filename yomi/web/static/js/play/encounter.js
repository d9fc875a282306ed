// A live encounter: everybody at a glance, what has just happened, and the next step under the thumb.

import { boardButton, pieceToken } from "./board.js";
import { choiceButtons, tool } from "./dock.js";
import { button, capital, h, primary, sheet } from "../lib/dom.js";
import { form, submit, textField } from "../lib/fields.js";
import { saveStory, somethingElse } from "./stunts.js";
import { bar } from "../lib/mix.js";
import { drawStage, ended, question } from "./play.js";
import { follow } from "./session.js";
import { figureSheet, isScene, moreSheet, order, woundSheet } from "./referee.js";

/** @typedef {import("./session.js").Shown} Shown */
/** @typedef {import("./referee.js").Figure} Figure */
/** @typedef {import("./referee.js").Encounter} Encounter */

const OFFERS_IN_SIGHT = 2;
const USUAL = "attack as usual";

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

/** @param {Figure} figure @param {boolean} scene Its notes are the shot counter and the holds. */
const state = ({ fate, conditions, brawling, posture, notes }, scene) =>
  fate ??
  [...(scene ? notes : []), ...conditions, brawling.length && `v ${brawling.join(", ")}`, posture].filter(Boolean).join(", ");

/** @param {Shown} live @param {Encounter} view */
const roster = (live, view) =>
  h(
    "div.roster",
    view.fighters.map((each, i) =>
      button(
        [
          pieceToken(each),
          h("b", each.name),
          h("span", each.summary.replace(/ (hp|wounds)$/, "")),
          bar(each.hp / each.most),
          state(each, isScene(view)) && h("small", state(each, isScene(view))),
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
        h("a.button", { href: "#encounter" }, "Another encounter"),
      ),
    );
  if (asking.kind === "wait")
    return [
      view.switches.map(({ label, note, order: { kind, ...given } }) =>
        button(`${label} (${note})`, () => live.tap(kind, given), { class: "quiet" }),
      ),
      h(
        "div.row.even",
        button("Type initiative", () => initiativeSheet(live, view)),
        primary("Roll initiative", () => live.tap("answer", { answer: "" }), { "data-main": true }),
      ),
    ];
  if (!view.offered)
    return [question(asking, live), [view.advice, ...view.notes].map((note) => note && h("small.muted", note))];
  return turnButtons(live, view);
}

/** The main one takes the advice, if there is any. @param {Shown} live @param {Encounter} view */
function turnButtons(live, view) {
  const { asking } = view.stage;
  const answer = (/** @type {string} */ words) => live.tap("answer", { answer: words });
  const passing = asking.ranked ? view.prompt.default : null;
  const main = view.advised ?? passing;
  const advised = asking.buttons.find(({ action }) => action === main && action !== passing);
  const choices = asking.buttons.filter(({ action }) => action !== passing && action !== main);
  /** @param {string} action @param {unknown} label @param {() => unknown} act @param {object} attributes */
  const step = (action, label, act, attributes) =>
    action === main ? primary(label, act, { ...attributes, "data-main": true }) : button(label, act, attributes);
  const others = choiceButtons(choices, answer, asking.text, (isScene(view) ? 2 : 1) * (view.advised ? 1 : OFFERS_IN_SIGHT));
  if (main) others.querySelector("[data-main]")?.removeAttribute("data-main");
  return [
    h("p.asking", h("b", asking.text)),
    view.advice && h("p.advice", view.advice),
    others,
    passing &&
      h(
        "div.row.even",
        step(USUAL, "Ordinary attack…", () => woundSheet(live), { id: "wound" }),
        step(passing, "Next turn", () => answer(passing), { id: "next", "data-key": "n" }),
      ),
    advised && step(advised.action, capital(advised.label), () => answer(advised.action), { id: "advised" }),
  ];
}

/** @param {Shown} live @param {Encounter} view */
function initiativeSheet(live, view) {
  const field = (/** @type {Figure} */ { name, initiative }) =>
    textField(name, name, String((view.round ? null : initiative) ?? ""), { inputmode: "numeric", placeholder: "rolled for you" });
  sheet(
    "Initiative",
    form(
      (/** @type {Record<string, string>} */ scores) => order(live, { kind: "initiative", scores }),
      h("div.fields", view.fighters.filter(({ fate }) => !(fate && view.round)).map(field)),
      submit("Begin"),
    ),
  );
}
