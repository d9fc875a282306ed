// Draws the player's view.

import { boardButton, pieceToken } from "./board.js";
import { choiceButtons, moveButtons, reveal, showNews, storyView, tool } from "./dock.js";
import { announce, bullets, button, capital, card, fill, h, icon, resting, sheet } from "../lib/dom.js";
import { legend, sceneMap, wholeMap } from "../lib/map.js";
import { bar } from "../lib/mix.js";
import { scoreLines } from "../train/review.js";

/**
 * As yomi/play/seats/player_view.py makes them.
 * @typedef {{ mark: string, side: string, name: string, you: boolean, health: number | null, summary: string,
 *   notes: string[], square: number[] | null, acting: boolean, near: boolean }} Figure
 * @typedef {{ kind: string, text: string, buttons: { action: string, label: string }[], listed: boolean,
 *   passing: boolean }} Question
 * @typedef {{ headline: string, lines: Record<string, string>, tells: string[] }} Review
 * @typedef {{ title: string, name: string, turn: string, figures: Figure[], map: any, notes: string[],
 *   story: string[], reveal: { hands: object[], verdict: string, line: number } | null, question: Question,
 *   theirs: string, review: Review | null }} Sight
 */

const MOST_LINES = 4;

/** Only the parts that have changed are drawn again, so that no button is replaced under a thumb. */
export class SightScreen {
  #parts = {
    header: h("header.playing"),
    scene: h("section.card.scene", { "aria-label": "How the fight stands" }),
    stage: h("section.card.stage", { "aria-label": "What happened" }),
    others: h("section.card.others", { "aria-label": "The others" }),
    asking: h("p.asking"),
    buttons: h("div.answers"),
    review: h("section.stack", { "aria-label": "Review" }),
  };
  /** @type {Map<HTMLElement, string>} */
  #drawn = new Map();
  /** @type {Sight | null} */
  #now = null;
  /** @type {HTMLElement} */
  page = h("div.stack");
  /** Ignores taps for a moment, since a thumb may be on its way to a button that has just changed. */
  rest = resting(this.page);

  /** @param {(turn: string, action: string) => void} choose */
  constructor(choose) {
    this.choose = choose;
  }

  /** @param {Sight} now */
  show(now) {
    const { header, scene, stage, asking, buttons, review, others } = this.#parts;
    const { title, name, turn, story, question, theirs } = now;
    const before = this.#now;
    const fresh = before !== null && now.reveal !== null && now.reveal.line >= before.story.length;
    this.#now = now;
    if (before === null) this.#layOut();
    document.title = `${name} · yomi`;
    this.#draw(header, [title, name], () => [h("h1", title), h("p.muted", `You are ${name}.`)]);
    this.#draw(scene, [now.figures, now.map, now.notes], () => sceneParts(now));
    this.#draw(others, now.figures, () => now.figures.filter((each) => !each.near).map(standing));
    this.#draw(stage, [now.reveal, story, !story.length && question.kind], () => stageParts(now, fresh));
    this.#draw(asking, [question.text, theirs], () => [
      h(question.kind === "over" ? "b.headline" : "b", question.text),
      theirs && h("span.sealed", icon("seal"), theirs),
    ]);
    this.#draw(review, now.review, () => now.review && reviewParts(now.review));
    if (turn === before?.turn) return;
    this.rest();
    const choose = (/** @type {string} */ action) => this.choose(turn, action);
    const deeds = question.buttons.slice(0, question.passing ? -1 : undefined);
    fill(
      buttons,
      question.listed ? choiceButtons(deeds, choose, question.text, Infinity) : moveButtons(deeds, choose),
      question.buttons.slice(deeds.length).map(({ action, label }) => button(capital(label), () => choose(action))),
    );
    if (before) announce([...story.slice(before.story.length), question.text].join(" "));
    if (question.buttons.length > 0) scrollTo(0, 0);
    if (now.review) review.scrollIntoView({ block: "nearest" });
    else showNews(this.page);
  }

  /**
   * Mark the move that is on its way, or with null that none is.
   * @param {string | null} action
   */
  sending(action) {
    const { buttons } = this.#parts;
    this.page.ariaBusy = String(action !== null);
    for (const each of buttons.querySelectorAll("button")) each.toggleAttribute("data-sent", each.id === `move-${action}`);
  }

  #layOut() {
    const { header, scene, stage, asking, buttons, review, others } = this.#parts;
    const told = () => sheet("The story so far", h("div", { tabindex: 0 }, bullets(this.#now?.story ?? [])));
    const tools = h("div.tools", tool("table", "Story", told));
    const dock = h("section.dock", { "aria-label": "Next step" }, asking, buttons, tools);
    fill(this.page, header, h("div.play", scene, h("div.stack", stage, review, others, dock)));
  }

  /** @param {HTMLElement} part @param {unknown} from @param {() => unknown} make */
  #draw(part, from, make) {
    const key = JSON.stringify(from);
    if (this.#drawn.get(part) !== key) fill(part, make());
    this.#drawn.set(part, key);
  }
}

/** @param {Sight} now */
function sceneParts({ figures, map, notes }) {
  const placed = figures.some((each) => each.mark !== each.side.toUpperCase());
  const enlarge = () => sheet("The map", wholeMap(map), legend(map));
  const near = () => button(sceneMap(map), enlarge, { id: "enlarge", title: "Show the whole map" });
  const ground = map && (placed ? boardButton(map, figures) : near());
  if (figures.length === 0) return h("p.lead", notes.map(capital));
  return [
    h("div.beside", ground, h("div.standings", figures.filter((each) => each.near).map(standing))),
    map && h("div.wide-only", legend(map)),
    notes.length > 0 &&
      h(
        "p.muted.notes",
        notes.map((note) => h("span", note)),
      ),
  ];
}

/** @param {Figure} figure */
function standing(figure) {
  const { side, name, you, health, summary, notes } = figure;
  const words = notes.map((note, i) => (summary || i ? `, ${note}` : note));
  return h(
    "div.standing",
    { "data-side": side, "data-you": you },
    h("p", h("span.who", pieceToken(figure), h("b", name)), you && h("small.tag", "you")),
    health !== null && bar(health),
    h("p.numbers", h("b", summary), words),
  );
}

/** @param {Sight} now @param {boolean} fresh */
function stageParts({ reveal: shown, story, question }, fresh) {
  const opening = question.kind === "move" ? "Tap your move. Both are shown together." : "Nothing has happened yet.";
  const lines = story.slice(shown ? shown.line + 1 : 0).slice(-MOST_LINES);
  return [
    shown && reveal(shown.hands, shown.verdict, fresh),
    storyView(story.length ? lines : [opening]),
  ];
}

/** @param {Review} review */
const reviewParts = ({ headline, lines, tells }) =>
  card(
    "",
    h("p.label", "Your review"),
    h("h2.headline", headline),
    scoreLines(lines),
    tells.length > 0 && [h("h3", "Your tells"), bullets(tells)],
  );
