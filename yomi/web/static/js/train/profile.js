// Who is training. Each tab keeps its own name, and a new tab starts as the last one chosen.
// All that the server keeps is filed under it.

import { complain, get, post } from "../lib/api.js";
import { button, card, closeSheet, fill, h, icon, primary, sheet } from "../lib/dom.js";
import { form, submit, textField } from "../lib/fields.js";
import { backupRow, playerRow } from "./backup.js";
import { recall, remember } from "../lib/memory.js";
import { follow } from "../play/session.js";

/** @typedef {import("../play/session.js").Context} Context */

let shown = "";

/** The name on this screen. @returns {string} */
export const player = () => shown;

/** As the history files a name. @param {string} name */
const keyOf = (name) => name.normalize("NFKC").toUpperCase().toLowerCase().trim().split(/\s+/).join(" ");

/** @param {string} name */
export const isPlaying = (name) => keyOf(name) === keyOf(player());

/** Keep the name in this tab, through reloads. @param {string} name */
function stay(name) {
  shown = name;
  remember("player", name, "sessionStorage");
}

/** @param {string} name @param {string} place */
function become(name, place) {
  remember("training", { ...recall("training"), player: name });
  stay(name);
  closeSheet();
  if (location.hash === place) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = place;
}

/** The name, as a button that switches player. @param {string} usual For one who has given no name. */
export function profileChip(usual) {
  stay(recall("player", null, "sessionStorage") || recall("training")?.player?.trim() || usual);
  return button([icon("player"), h("span", player())], () => chooser().catch(complain), {
    id: "profile",
    "aria-label": `Playing as ${player()}. Switch player`,
  });
}

async function chooser() {
  /** @type {{ players: string[] }} */
  const { players } = await get("players");
  const place = /^#train\/\w+$/.test(location.hash) ? location.hash : "#train";
  const names = players.some(isPlaying) ? players : [player(), ...players];
  const add = async (/** @type {{ player: string }} */ given) => become((await post("players", given)).player, place);
  sheet(
    "Who is playing?",
    h("p.muted", "Each player has their own course, rivals, bouts and record."),
    h(
      "div.choices",
      names.map((name) =>
        button([h("span", name), isPlaying(name) && h("small", "playing now")], () => become(name, place)),
      ),
    ),
    form(add, h("div.typed", textField("player", "A new player's name", "", { autocapitalize: "words" }), submit("Add"))),
    players.some(isPlaying) && playerRow(player(), (name) => become(name, place)),
    backupRow(),
  );
}

/**
 * Follow something that belongs to one player. Nobody else can play it, or their moves would be filed as that one's.
 * @param {HTMLElement} root
 * @param {Context} context
 * @param {string} path
 * @param {import("../play/session.js").Draw} draw
 */
export const followOwn = (root, context, path, draw) =>
  follow(root, context, path, (live, before) => {
    const owner = /** @type {{ player: string }} */ (/** @type {unknown} */ (live.now)).player;
    if (isPlaying(owner)) draw(live, before);
    else fill(live.page, notYours(live.now.title, owner));
  });

/** What is shown in place of something of another player's. @param {string} title @param {string} owner */
export const notYours = (title, owner) => [
  h("header.playing", h("h1", title)),
  card(
    "",
    h("p.lead", `This is ${owner}'s, and you are playing as ${player()}.`),
    h(
      "div.row",
      primary(`Play as ${owner}`, () => become(owner, location.hash)),
      h("a.button", { href: "#train" }, `Stay as ${player()}`),
    ),
  ),
];
