// A lesson: a match with a coach's word above the buttons, and a mark after each move.

import { complain, post } from "../lib/api.js";
import { showNews, tool } from "../play/dock.js";
import { announce, button, card, fill, h, primary, sheet } from "../lib/dom.js";
import { markView, stakesView } from "./stakes.js";
import { drawMatch } from "../play/play.js";
import { followOwn, player } from "./profile.js";

/**
 * @typedef {import("../play/session.js").Shown} Shown
 * @typedef {import("../play/play.js").View} View
 * @typedef {{ number: number, title: string, passed: boolean, best: string, underway: boolean }} Listed
 * @typedef {{ passed: boolean, headline: string, moral: string, following: Listed | null }} Ending
 * @typedef {View & { number: number, part: number, parts: number, brief: string, seen: string,
 *   mark: { correct: boolean, answer: string, words: string } | null, stakes: [string, string][],
 *   ending: Ending | null }} Lesson
 */

/**
 * A handler that starts something for the player, and goes to it. A second tap meanwhile starts nothing.
 * @param {string} path
 * @param {string} screen
 * @param {AbortSignal} signal
 */
export function starter(path, screen, signal, body = {}) {
  let busy = false;
  return async () => {
    if (busy) return;
    busy = true;
    try {
      const { id } = await post(path, { ...body, player: player() }, signal);
      location.hash = `train/${screen}/${id}`;
    } catch (error) {
      busy = false;
      complain(error);
    }
  };
}

/** @param {number} number @param {AbortSignal} signal */
export const startLesson = (number, signal) => starter("lessons", "lesson", signal, { number });

/** @param {HTMLElement} root @param {import("../play/session.js").Context & { id: string }} context */
export const lesson = (root, context) => followOwn(root, context, `lessons/${context.id}`, show);

/** @param {Shown} live @param {View | null} before */
function show(live, before) {
  const { title, number, part, parts, brief, seen, mark, stakes, ending } = /** @type {Lesson} */ (live.now);
  if (ending) return finished(live, title, number, ending);
  const next = primary(part < parts ? "Next" : "Finish", () => live.tap("answer", { answer: "next" }), {
    "data-main": true,
  });
  const rules = () => sheet("This exchange", stakesView(stakes));
  drawMatch(live, before, { about: `Lesson ${number}, part ${part} of ${parts}`, you: "a", ending: next });
  const coaching = h(
    "div.coaching",
    mark && markView(mark.correct, mark.answer, mark.words),
    brief && h("p.brief", brief),
    seen && h("p.muted", `Their moves so far: ${seen}.`),
  );
  live.page.querySelector(".dock")?.prepend(coaching);
  if (stakes.length > 0) live.page.querySelector(".asking")?.append(tool("solve", "Rules", rules, { "data-key": "?" }));
  if (before && !live.now.stage.steps) scrollTo(0, 0);
  else if (before) showNews(live.page);
  if (before) announce([mark && `${mark.correct ? "Right." : "Not quite."} ${mark.words}`, brief].join(" "));
}

/** @param {Shown} live @param {string} title @param {number} number @param {Ending} ending */
function finished({ page, signal }, title, number, { passed, headline, moral, following }) {
  const lead = { class: "primary", "data-main": true };
  const again = button(passed ? "Play it again" : "Try again", startLesson(number, signal), passed ? {} : lead);
  const onward = following
    ? button(`Next: ${following.title}`, startLesson(following.number, signal), passed ? lead : {})
    : h(passed ? "a.button.primary" : "a.button", { href: "#train", "data-main": passed }, "Meet your rivals");
  fill(
    page,
    h("header.playing", h("h1", title), h("p.muted", `Lesson ${number}`)),
    h(
      "div.narrow",
      card(
        "",
        h("p.headline", headline),
        h("blockquote", moral),
        passed ? [onward, again] : [again, onward],
        following && h("a.button.quiet", { href: "#train" }, "Stop for now"),
      ),
    ),
  );
  announce(`${headline} ${moral}`);
  scrollTo(0, 0);
}
