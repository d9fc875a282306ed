// The screen that a bout, a table and an encounter share.

import { choiceButtons, moveButtons, reveal, showNews, storyView } from "./dock.js";
import { announce, button, capital, closeSheet, fill, h, icon, notice, primary, sheet } from "../lib/dom.js";
import { form, submit, textField } from "../lib/fields.js";
import { sceneView } from "./scene.js";
import { seatsButton } from "./invite.js";

/**
 * @typedef {{ low: number, high: number, how: string, words: string[] }} Pad
 * @typedef {{ action: string, label: string, note: string }} Button
 * @typedef {{ kind: string, text: string, buttons: Button[], ranked: boolean, caption: string, seal: string | null,
 *   note: string, pad: Pad | null }} Asking
 * @typedef {{ match: string, revision: number, steps: number, hands: object[], verdict: string,
 *   revealed: number | null, earlier: string[], lines: string[], asking: Asking }} Stage
 * @typedef {{ title: string, position: string, scene: object | null, stage: Stage }} View
 * @typedef {import("./session.js").Shown} Shown
 * @typedef {{ about: string, warning?: string, tools?: unknown[], after?: unknown, aside?: unknown }} Extras
 */

const MOST_FACES = 12;
export const TAKES_DAMAGE = "takes damage";

/**
 * Draw a match. `ending` takes the place of the buttons once it is over; without one, the dock goes.
 * @param {Shown} live
 * @param {View | null} before
 * @param {Extras & { you: string, ending?: unknown }} extras
 */
export function drawMatch(live, before, { you, ending, ...extras }) {
  const { position, scene, stage } = live.now;
  drawStage(live, before, {
    ...extras,
    scene: scene ? sceneView(scene, { [you]: "you" }) : h("p.card.lead", capital(position)),
    cards: stage.hands.length > 0,
    next: stage.asking.kind !== "over" ? question(stage.asking, live) : ending && ended(stage.asking, ending),
  });
}

/** @param {Asking} asking @param {unknown} ending */
export const ended = ({ text }, ending) => [h("p.headline.ending", text), ending];

/**
 * How things stand, what has just happened, and the `next` step under the thumb.
 * @param {Shown} live
 * @param {View | null} before
 * @param {Extras & { scene: unknown, cards: boolean, next: unknown, advice?: string, look?: string }} parts
 */
export function drawStage(live, before, { about, warning, scene, cards, aside, next, advice, tools, after, look }) {
  const { title, stage } = live.now;
  const { hands, verdict, revealed, lines, earlier, asking } = stage;
  const fresh = before !== null && (revealed ?? 0) > before.stage.steps;
  const heading = h("div.playing", h("h1", title), h("p.muted", about));
  fill(
    live.page,
    h("header", live.shared ? h("div.spread.titled", heading, seatsButton(live)) : heading),
    notice(warning),
    h(
      look ? `div.play.${look}` : "div.play",
      scene,
      h(
        "div.stack",
        h(
          "section.card.stage",
          { "aria-label": "What happened" },
          cards && reveal(hands, verdict, fresh),
          storyView(lines, earlier),
          aside,
        ),
        Boolean(next) && h("section.dock", { "aria-label": "Next step" }, next, h("div.tools", tools)),
      ),
    ),
    after,
  );
  if (before === null) return;
  announce([fresh && verdict && `${verdict}.`, ...lines, asking.text, advice].filter(Boolean).join(" "));
  showNews(live.page);
}

/**
 * @param {Asking} asking
 * @param {Shown} live
 */
export function question({ text, buttons, ranked, caption, seal, note, pad }, live) {
  const answer = (/** @type {string | number} */ words) =>
    words === TAKES_DAMAGE ? fallSheet(live) : live.tap("answer", { answer: String(words) });
  return [
    h("p.asking", h("b", text), caption && h("small.muted", caption), seal && sealButton(seal)),
    note &&
      h(
        "div.spread.kept",
        h("p.muted", note),
        button("Draw afresh", () => live.tap("redraw")),
      ),
    pad ? rollPad(pad, answer, live) : ranked ? choiceButtons(buttons, answer, text) : moveButtons(buttons, answer),
  ];
}

/** @param {string} seal */
function sealButton(seal) {
  const proof = "It is the start of the SHA-256 of that move and a salt. The story shows both, once the move is revealed.";
  const show = () => sheet("The other move is sealed", h("p", h("code", seal)), h("p.muted", proof));
  return button([icon("seal"), "Sealed"], show, { id: "seal", class: "quiet aside" });
}

/** @param {Shown} live @param {string} [who] In an encounter, where several may be asked about at once. */
export function fallSheet(live, who) {
  const fall = async (/** @type {{ damage: string }} */ { damage }) => {
    await live.change("decide", { who, answer: TAKES_DAMAGE, damage });
    closeSheet();
  };
  const field = textField("damage", "Damage", "", { placeholder: "like 3d6, or 11", autofocus: true });
  sheet("The fall", form(fall, field, submit("Out of this brawl")));
}

/**
 * A button for each total if there are few, or for the likeliest of an open-ended roll.
 * @param {Pad} pad
 * @param {(total: string | number) => unknown} answer
 * @param {Shown} live
 */
function rollPad({ low, high, how, words }, answer, live) {
  const few = high - low < MOST_FACES;
  const [first, count] = few ? [low, high - low + 1] : [1 - MOST_FACES / 2, low < 0 ? MOST_FACES : 0];
  const face = (/** @type {number} */ total) =>
    button(words.length ? capital(words[total]) : String(total).replace("-", "−"), () => answer(total), {
      "data-key": few && high < 10 && String(total),
    });
  const typed = textField("answer", how, "", { inputmode: low < 0 ? "text" : "numeric" });
  return [
    count > 0 &&
      h(
        "div.faces-pad",
        Array.from({ length: count }, (_, i) => face(first + i)),
      ),
    !few &&
      form(
        (/** @type {{ answer: string }} */ given) => given.answer.trim() && live.change("answer", given),
        h("div.typed", typed, submit("Enter", "", "")),
      ),
    primary("Roll it for me", () => answer(""), { id: "roll", "data-main": true }),
  ];
}
