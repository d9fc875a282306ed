// Reading the opponent during a bout: the last few exchanges at a glance, and calling the next.

import { moveButtons, showNews } from "../play/dock.js";
import { button, capital, fill, h, percent } from "../lib/dom.js";
import { recall, remember } from "../lib/memory.js";
import { actionIcon } from "../lib/mix.js";

/**
 * @typedef {{ secret: boolean, exchange: number, player: string, opponent: string, outcome: string, reveal: string,
 *   call: { action: string } | null }} Turn
 * @typedef {{ turns: Turn[], side: string, calls?: { action: string, label: string }[],
 *   sureness: Record<string, number> }} Reading
 * @typedef {import("../play/session.js").Shown} Shown
 */

const IN_TRAIL = 9;

/** Their moves above yours, the winner's filled in. @param {Reading} now */
export function trail({ turns, side }) {
  const latest = turns.filter((turn) => turn.secret).slice(-IN_TRAIL);
  const other = side === "a" ? "b" : "a";
  const column = (/** @type {Turn} */ { player, opponent, outcome, reveal, call }) =>
    h(
      "li",
      { title: reveal },
      h("p.unseen", reveal),
      h(
        "span",
        { "data-side": other, "data-won": outcome === "lost", "data-called": call?.action === opponent },
        actionIcon(opponent),
      ),
      h("span", { "data-side": side, "data-won": outcome === "won" }, actionIcon(player)),
    );
  return (
    latest.length > 0 &&
    h(
      "ol.trail",
      { "aria-label": "The last exchanges" },
      h("li", { "aria-hidden": true }, h("small", "Them"), h("small", "You")),
      latest.map(column),
    )
  );
}

/**
 * Put a row of calls above the moves. A call is one tap, goes with the move, and is as sure as the last one was.
 * @param {Shown} live
 * @param {boolean} stepped Whether there is news to keep in sight.
 */
export function offerCall(live, stepped) {
  const { calls, sureness } = /** @type {Reading} */ (/** @type {unknown} */ (live.now));
  const dock = live.page.querySelector(".dock");
  if (!calls || !dock) return;
  const levels = Object.keys(sureness);
  let sure = levels.includes(recall("sure")) ? recall("sure") : levels[1];
  let call = "";
  const row = h("div.calls", { role: "group", "aria-label": "Call their move" });
  const draw = () =>
    fill(
      row,
      h("small", "They'll"),
      calls.map(({ action, label }, i) =>
        button(capital(label), () => choose(call === action ? "" : action, sure), {
          id: `call-${action}`,
          "aria-label": `Call ${label}`,
          "aria-pressed": String(call === action),
          "data-key": calls.length <= 3 && String(i + 1),
        }),
      ),
      button(`${percent(sureness[sure])} sure`, () => choose(call, levels[(levels.indexOf(sure) + 1) % levels.length]), {
        id: "sure",
        class: "quiet",
        "aria-label": `${percent(sureness[sure])} sure. Change`,
      }),
    );
  const choose = (/** @type {string} */ action, /** @type {string} */ level) => {
    [call, sure] = [action, level];
    remember("sure", sure);
    draw();
  };
  draw();
  const answer = (/** @type {string} */ action) => live.tap("answer", { answer: action, call: call ? [call, sureness[sure]] : null });
  fill(dock, dock.firstChild, row, moveButtons(live.now.stage.asking.buttons, answer), dock.lastChild);
  if (stepped) showNews(live.page);
}
