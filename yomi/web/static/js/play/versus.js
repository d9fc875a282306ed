// Person against person: starting a match, and the screen of whoever hosts it.

import { get, post, remove } from "../lib/api.js";
import { moveButtons, tool } from "./dock.js";
import { button, card, closeSheet, fill, h, icon, sheet } from "../lib/dom.js";
import { draft, names } from "../setup/draft.js";
import { form, segments, submit, textField } from "../lib/fields.js";
import { host } from "../lib/host.js";
import { noSeats } from "./invite.js";
import { recall, remember } from "../lib/memory.js";
import { drawMatch } from "./play.js";
import { day, folded } from "../train/recent.js";
import { follow } from "./session.js";

/** @typedef {{ id: string, title: string, players: string, over: boolean, updated: string }} Listing */

const IN_SIGHT = 5;

/** @param {AbortSignal} signal */
export async function versusCard(signal) {
  /** @type {{ matches: Listing[] }} */
  const { matches } = await get("versus", signal);
  const last = { game: "fight", a: "", b: "", ...recall("versus") };
  const start = async (/** @type {Record<string, string>} */ given) => {
    const { game, "player-a": a, "player-b": b } = given;
    remember("versus", { game, a, b });
    location.hash = `table/versus/${(await post("versus", { ...given, scenario: draft() }, signal)).id}`;
  };
  const node = form(
    start,
    host.seats ? h("p.muted", "Each plays on their own phone, and gets their own review.") : noSeats(),
    segments("game", "Game", { fight: "This fight", rps: "Rock-paper-scissors" }, last.game),
    h(
      "div.fields",
      textField("player-a", "", last.a, { list: "players" }),
      textField("player-b", "", last.b, { list: "players" }),
    ),
    submit("Start the match", "", ""),
  );
  const label = () => {
    const plain = node.elements.game.value === "rps";
    for (const [side, name] of Object.entries(names())) {
      const field = node.querySelector(`[data-field=player-${side}]`);
      field.dataset.label = plain ? `Player ${side.toUpperCase()}` : `Who plays ${name}`;
      field.querySelector("label").textContent = field.dataset.label;
    }
  };
  node.addEventListener("change", label);
  label();
  const list = h("div");
  listMatches(list, matches);
  return card("Person against person", node, list);
}

/** @param {HTMLElement} list @param {Listing[]} matches */
function listMatches(list, matches) {
  const confirm = (/** @type {Listing} */ { id, players }) => {
    const erase = async () => {
      listMatches(list, (await remove(`versus/${id}`)).matches);
      closeSheet();
    };
    const warning = h("p", `${players} will be gone for good. Each player's history keeps its moves.`);
    sheet("Delete this match?", form(erase, warning, submit("Delete it")));
  };
  const row = (/** @type {Listing} */ match) => [
    h(
      "a",
      { href: `#table/versus/${match.id}` },
      h("b", match.players),
      h("span", match.title),
      h("small", `${match.over ? "Over" : "In play"}, ${day(match.updated)}`),
    ),
    button(icon("close"), () => confirm(match), { class: "quiet", "aria-label": `Delete ${match.players}` }),
  ];
  fill(list, matches.length > 0 && folded(matches.map(row), IN_SIGHT));
}

/** @param {HTMLElement} root @param {import("./session.js").Context & { id: string }} context */
export const liveVersus = (root, context) => follow(root, context, `versus/${context.id}`, show, true);

/** @type {import("./session.js").Draw} */
function show(live, before) {
  const { players, other, can_undo, warning } = /** @type {any} */ (live.now);
  const answer = (/** @type {string} */ action) => {
    closeSheet();
    live.tap("answer", { side: "b", answer: action });
  };
  if (document.querySelector("dialog .moves")) closeSheet();
  drawMatch(live, before, {
    about: `${players.join(" against ")}.`,
    warning,
    you: "",
    ending: h(
      "div.row.even",
      h("a.button", { href: "#table", "data-main": true }, "Another match"),
      ["a", "b"].map((side, i) =>
        h("a.button", { href: `#train/replay/${live.now.stage.match}-${side}/${side}` }, `${players[i]}'s replay`),
      ),
    ),
    tools: [
      tool("undo", "Undo", () => live.eachTap("undo"), { disabled: !can_undo, "data-key": "u" }),
      other && tool("seal", other.text, () => sheet(other.text, moveButtons(other.buttons, answer))),
    ],
  });
}
