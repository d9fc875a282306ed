// Train's first screen: what this player could do next.

import { post } from "../lib/api.js";
import { button, card, fill, h, icon, primary } from "../lib/dom.js";
import { ladderCard } from "./ladder.js";
import { startLesson, starter } from "./lesson.js";
import { player } from "./profile.js";
import { trainHeader } from "./train.js";

/** @typedef {import("./lesson.js").Listed} Listed */
/** @typedef {{ begun: boolean, done: boolean, words: string }} Today */

/** @param {HTMLElement} root @param {{ signal: AbortSignal }} context */
export async function home(root, { signal }) {
  /** @type {{ lessons: Listed[], today: Today }} */
  const { lessons, today } = await post("standing", { player: player() }, signal);
  const learning = lessons.some(({ passed }) => !passed);
  const [course, daily] = [courseCard(lessons, signal), dailyCard(today, learning, signal)];
  const rivals = await ladderCard(signal);
  fill(root, trainHeader("train"), h("div.columns", learning ? [course, rivals, daily] : [daily, rivals, course]));
}

/** @param {Listed[]} lessons @param {AbortSignal} signal */
function courseCard(lessons, signal) {
  const next = lessons.find(({ passed }) => !passed);
  const done = lessons.filter(({ passed }) => passed).length;
  const words = done ? `${done} of ${lessons.length} lessons passed.` : `${lessons.length} lessons of a few minutes each.`;
  const item = (/** @type {Listed} */ { number, title, passed, best, underway }) =>
    button(
      [h("span", `${number}. ${title}`), h("small", underway ? "Carry on" : best), passed && icon("right")],
      startLesson(number, signal),
    );
  return card(
    "The course",
    h("p", words, !done && " ", !done && h("a", { href: "#welcome" }, "How a brawl works")),
    h(
      "div.pips",
      { "aria-hidden": true },
      lessons.map(({ passed }) => h("span", { "data-passed": passed })),
    ),
    next &&
      primary(
        `${next.underway ? "Carry on with lesson" : "Lesson"} ${next.number}: ${next.title}`,
        startLesson(next.number, signal),
      ),
    h("details", h("summary", "All the lessons"), h("div.choices", lessons.map(item))),
  );
}

/** @param {Today} today @param {boolean} learning @param {AbortSignal} signal */
function dailyCard({ begun, done, words }, learning, signal) {
  const label = begun ? "Carry on with today's set" : "Start today's set";
  return card(
    "Five minutes a day",
    h("p", words),
    !done && (learning ? button : primary)(label, starter("daily", "drill", signal)),
  );
}
