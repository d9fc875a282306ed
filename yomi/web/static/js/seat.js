// A player's own page: it shows their view, and sends their move until the server has answered for it.

import { card, fill, h, notice, toast } from "./lib/dom.js";
import { Link, newStep } from "./lib/poll.js";
import { SightScreen } from "./play/player-view.js";

const [STALE, BUSY] = [409, 423];
const GONE = [403, 410];
const MISSES_UNTOLD = 2;

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const link = new Link();
const trouble = h("div.trouble", { role: "status" });
const screen = new SightScreen(choose);
/** @type {{ turn: string, action: string, step: string } | null} */
let move = null;

/** @param {string} turn @param {string} action */
function choose(turn, action) {
  if (move) return;
  move = { turn, action, step: newStep() };
  screen.sending(action);
  link.wake();
}

/** @param {string} words */
function warn(words) {
  if (trouble.textContent !== words) fill(trouble, notice(words));
}

async function follow() {
  for (let misses = 0; ; ) {
    const sent = move;
    const { status, body } = await (sent ? link.send("move", sent) : link.look("view"));
    if (GONE.includes(status)) return fill(main, card("", h("h1", "No seat"), h("p.lead", body.message)));
    const answered = status !== 0 && status !== BUSY;
    misses = answered ? 0 : misses + 1;
    if (sent && answered) {
      move = null;
      screen.sending(null);
    }
    if (body?.turn) screen.show(body);
    if (sent && status === STALE) toast("Play had moved on, so that was not played.");
    if (misses > MISSES_UNTOLD) warn(status ? "The table is working something out…" : "No connection. Trying again…");
    else if (answered && sent && body.message) toast(body.message);
    else if (answered) warn(body?.message ?? "");
    if (sent || !move) await link.pause();
  }
}

addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog")) return;
  const keyed = /** @type {NodeListOf<HTMLElement>} */ (main.querySelectorAll("[data-key]"));
  [...keyed].find((each) => each.dataset.key === event.key.toLowerCase())?.click();
});
fill(main, trouble, screen.page);
follow();
