// The controller of whatever is played a step at a time, and the screen that a bout and a table share.

import { complain, get, post } from "./api.js";
import { choiceButtons, moveButtons, reveal, sealLine, showNews, storyView } from "./dock.js";
import { announce, button, capital, fill, h, notice, primary, resting } from "./dom.js";
import { form, submit, textField } from "./fields.js";
import { Link, newStep } from "./link.js";
import { sceneView } from "./scene.js";
import { seatsButton } from "./seats.js";

/**
 * @typedef {{ low: number, high: number, how: string, words: string[] }} Pad
 * @typedef {{ action: string, label: string, note: string }} Button
 * @typedef {{ kind: string, text: string, buttons: Button[], ranked: boolean, caption: string, seal: string | null,
 *   whose: string, note: string, pad: Pad | null }} Asking
 * @typedef {{ match: string, revision: number, steps: number, hands: object[], verdict: string,
 *   revealed: number | null, earlier: string[], lines: string[], asking: Asking }} Stage
 * @typedef {{ title: string, position: string, scene: object | null, stage: Stage }} View
 * @typedef {{ signal: AbortSignal, onReturn: (act: () => void) => void }} Context
 * @typedef {Error & { status?: number }} Failure
 * @typedef {{ about: string, warning?: string, tools?: unknown[], after?: unknown, aside?: unknown }} Extras
 */

const STALE = 409;
const WORTH_RETRYING = [423, 503];
const PAUSES_MS = [300, 1200];
const MOST_FACES = 12;

/** Keeps one screen in step with the server, and plays one step for one tap. */
export class Controller {
  /** @type {HTMLElement} */
  page = h("div.stack");
  shared = false;
  #rest = resting(this.page);
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** The step last sent. Sending it again, by a retry or another tap, uses the same id, so it is played once. */
  #sent = { what: "", id: "" };

  /**
   * @param {string} path
   * @param {AbortSignal} signal
   * @param {View} now
   * @param {(live: Controller, before: View | null) => void} draw `before` is the view that a step here answered.
   */
  constructor(path, signal, now, draw) {
    this.path = path;
    this.signal = signal;
    /** @type {View} */
    this.now = now;
    this.draw = draw;
  }

  /**
   * @param {HTMLElement} root
   * @param {Context} context
   * @param {string} path
   * @param {Controller["draw"]} draw
   * @param {boolean} shared Whether others play it too, so that it has seats and keeps up unasked.
   */
  static async follow(root, { signal, onReturn }, path, draw, shared = false) {
    const live = new Controller(path, signal, await get(path, signal), draw);
    live.shared = shared;
    draw(live, null);
    fill(root, live.page);
    if (shared) live.#watch();
    else onReturn(() => live.#catchUp());
  }

  /**
   * Does nothing while something else is under way, and ignores the second tap of a double tap.
   * @param {() => unknown} act
   */
  async once(act) {
    if (this.page.ariaBusy === "true") return;
    this.#rest();
    await this.#busy(act);
  }

  /**
   * For forms, which show a refusal themselves.
   * @param {string} name
   */
  change(name, body = {}) {
    return this.once(() => this.#send(name, body));
  }

  /** @param {string} name */
  tap(name, body = {}) {
    return this.change(name, body).catch(complain);
  }

  /**
   * For a step such as undo, where every quick tap is meant.
   * @param {string} name
   */
  eachTap(name) {
    this.#queue = this.#queue.then(() => this.#busy(() => this.#send(name, {}))).catch(complain);
  }

  /** @param {() => unknown} act */
  async #busy(act) {
    this.page.ariaBusy = "true";
    try {
      await act();
    } finally {
      this.page.ariaBusy = "false";
    }
  }

  /**
   * @param {string} name
   * @param {object} body
   */
  async #send(name, body) {
    const before = this.now;
    const ticket = { match: before.stage.match, revision: before.stage.revision };
    const what = JSON.stringify([name, body, ticket]);
    if (what !== this.#sent.what) this.#sent = { what, id: newStep() };
    for (const pause of [...PAUSES_MS, 0]) {
      try {
        this.now = await post(`${this.path}/${name}`, { ...body, ...ticket, step: this.#sent.id }, this.signal);
        break;
      } catch (error) {
        const { status = 0 } = /** @type {Failure} */ (error);
        if (status === STALE) await this.#catchUp();
        if (!pause || !WORTH_RETRYING.includes(status)) throw error;
        await new Promise((resume) => setTimeout(resume, pause));
      }
    }
    this.draw(this, before);
  }

  async #watch() {
    const link = new Link(this.signal);
    for (await link.pause(); !this.signal.aborted; await link.pause()) {
      const { status, body: next } = await link.look(`/page/${this.path}`);
      if (status !== 200 || this.signal.aborted) continue;
      const before = this.now;
      if (this.page.ariaBusy === "true") link.forget();
      // Another fight of the same name is not slipped under the thumb: the next tap is refused, and says why.
      else if (next.stage.match === before.stage.match && next.stage.revision > before.stage.revision) {
        this.now = next;
        this.#rest(); // A thumb may be on its way to a button that has just changed.
        this.draw(this, before);
      }
    }
  }

  /** Show what another tab or device has done, unless a step made here meanwhile has brought something newer. */
  async #catchUp() {
    const before = this.now;
    const next = await get(this.path, this.signal).catch((error) => void complain(error));
    if (!next || this.now !== before || JSON.stringify(next) === JSON.stringify(before)) return;
    this.now = next;
    this.draw(this, null);
  }
}

/**
 * Draw a match. `ending` takes the place of the buttons once it is over; without one, the dock goes.
 * @param {Controller} live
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
 * @param {Controller} live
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
 * @param {Controller} live
 */
export function question({ text, buttons, ranked, caption, seal, whose, note, pad }, live) {
  const answer = (/** @type {string | number} */ words) => live.tap("answer", { answer: String(words) });
  return [
    h("p.asking", h("b", text), caption && h("small.muted", caption), seal && sealLine(whose, seal)),
    note &&
      h(
        "div.spread.kept",
        h("p.muted", note),
        button("Draw afresh", () => live.tap("redraw")),
      ),
    pad ? rollPad(pad, answer, live) : ranked ? choiceButtons(buttons, answer, text) : moveButtons(buttons, answer),
  ];
}

/**
 * A button for each total if there are few, or for the likeliest of an open-ended roll.
 * @param {Pad} pad
 * @param {(total: string | number) => unknown} answer
 * @param {Controller} live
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
