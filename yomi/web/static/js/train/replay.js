// Step through a past bout: what they were likely to do, and what gave it away.

import { get } from "../lib/api.js";
import { reveal } from "../play/dock.js";
import { announce, bullets, button, capital, card, fill, h, primary } from "../lib/dom.js";
import { actionIcon, bar } from "../lib/mix.js";
import { isPlaying, notYours } from "./profile.js";
import { day, folded } from "./recent.js";

/**
 * @typedef {{ when: string, position: string, actions: string[], labels: string[], outcome: string, played: string,
 *   likely: [string, string, number][], percents: string[], tip: string, verdict: string, grade: string }} Frame
 * @typedef {{ heading: string, player: string, opponent: string, side: string, started: string, note: string,
 *   lessons: string[], frames: Frame[] }} Replay
 * @typedef {{ id: string, side: string, heading: string, started: string }} Past
 */

const IN_SIGHT = 3;
const VERDICTS = new Map([
  ["won", "You win"],
  ["lost", "You lose"],
  ["tied", "No winner"],
]);

/** @param {HTMLElement} root @param {{ signal: AbortSignal, id: string }} context */
export async function replay(root, { signal, id }) {
  /** @type {Replay} */
  const bout = await get(`replays/${id}`, signal);
  if (!isPlaying(bout.player)) return fill(root, notYours(bout.heading, bout.player));
  const { frames } = bout;
  const body = h("div.stack");
  const show = (/** @type {number} */ at) => {
    const step = (/** @type {number} */ to) => () => {
      show(to);
      announce(`${frames[to].when}. ${frames[to].tip} ${frames[to].played} ${frames[to].verdict}`);
    };
    fill(
      body,
      h(
        "div.row.even",
        button("Back", step(at - 1), { id: "back", disabled: at === 0, "data-key": "arrowleft" }),
        primary("Next", step(at + 1), { id: "next", disabled: at === frames.length - 1, "data-key": "arrowright" }),
      ),
      frameView(frames[at], bout),
      h(
        "div.frames",
        frames.map(({ when, grade }, i) =>
          button(String(i + 1), step(i), {
            id: `frame-${i}`,
            "aria-label": `${when} ${grade}`,
            "aria-current": i === at,
            "data-grade": grade,
          }),
        ),
      ),
    );
  };
  show(0);
  fill(
    root,
    h("header.playing", h("h1", bout.heading), h("p.muted", `Replay · ${bout.player} · ${day(bout.started)}`)),
    h(
      "div.columns",
      body,
      card(
        "Review",
        bout.note && h("p", bout.note),
        bullets(bout.lessons),
        h("div.row", h("a.button", { href: "#train" }, "Done")),
      ),
    ),
  );
}

/** @param {Frame} frame @param {Replay} bout */
function frameView({ when, position, actions, labels, outcome, played, likely, percents, tip, verdict, grade }, bout) {
  const other = bout.side === "a" ? "b" : "a";
  const hands = [
    { side: bout.side, name: "You", action: actions[0], label: labels[0], won: outcome === "won" },
    { side: other, name: bout.opponent, action: actions[1], label: labels[1], won: outcome === "lost" },
  ];
  return h(
    "section.card.frame",
    h("p.lead", h("b", `${when}. `), tip),
    likely.length > 0 &&
      h(
        "div.likely",
        { "data-side": other, role: "group", "aria-label": "What they were likely to do" },
        likely.map(([action, label, share], i) => [
          h("span.action", actionIcon(action), capital(label)),
          bar(share),
          h("b", percents[i]),
        ]),
      ),
    outcome && reveal(hands, VERDICTS.get(outcome), false),
    h("p", played, " ", h("b.graded", { "data-good": grade === "read" }, verdict)),
    h("small.muted", position),
  );
}

/** Every bout in the history, the latest first. @param {Past[]} past */
export function pastCard(past) {
  const links = past.map(({ id, side, heading, started }) =>
    h("a", { href: `#train/replay/${id}/${side}` }, h("b", heading), h("small", day(started))),
  );
  return card("Replays", folded(links, IN_SIGHT));
}
