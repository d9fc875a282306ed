// Who is training. The browser remembers the name, and all that the server keeps is filed under it.

import { complain, get, post } from "./api.js";
import { button, card, closeSheet, fill, h, icon, primary, sheet } from "./dom.js";
import { form, submit, textField } from "./fields.js";
import { backupRow, playerRow } from "./keeping.js";
import { recall, remember } from "./memory.js";
import { Controller } from "./play.js";

/** @typedef {import("./play.js").Context} Context */

let unnamed = "";
/** @type {string | null} */
let shown = null;

const chosen = () => recall("training")?.player?.trim() || unnamed;

/** The name on this screen, whatever another tab has switched to since it was drawn. @returns {string} */
export const player = () => shown ?? chosen();

/** As the history files a name. @param {string} name */
const keyOf = (name) => name.normalize("NFKC").toUpperCase().toLowerCase().trim().split(/\s+/).join(" ");

/** @param {string} name */
const isPlaying = (name) => keyOf(name) === keyOf(player());

/** @param {string} name @param {string} place */
function become(name, place) {
  remember("training", { ...recall("training"), player: name });
  closeSheet();
  if (location.hash === place) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = place;
}

/** The name, as a button that switches player. @param {string} usual For one who has given no name. */
export function profileChip(usual) {
  unnamed = usual;
  shown = chosen();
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
 * @param {Controller["draw"]} draw
 */
export const followOwn = (root, context, path, draw) =>
  Controller.follow(root, context, path, (live, before) => {
    const owner = /** @type {{ player: string }} */ (/** @type {unknown} */ (live.now)).player;
    if (isPlaying(owner)) return draw(live, before);
    fill(
      live.page,
      h("header.playing", h("h1", live.now.title)),
      card(
        "",
        h("p.lead", `This is ${owner}'s, and you are playing as ${player()}.`),
        h(
          "div.row",
          primary(`Play as ${owner}`, () => become(owner, location.hash)),
          h("a.button", { href: "#train" }, `Stay as ${player()}`),
        ),
      ),
    );
  });
