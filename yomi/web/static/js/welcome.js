// The game in one screen, one tap from learning it or from running it.

import { card, fill, h, icon, primary } from "./lib/dom.js";
import { startLesson } from "./train/lesson.js";

const MOVES = [
  ["punch", "Punch", "grab", "stronger"],
  ["grab", "Grab", "dodge", "tougher"],
  ["dodge", "Dodge", "punch", "quicker"],
];

/** @param {HTMLElement} root @param {{ signal: AbortSignal }} context */
export function welcome(root, { signal }) {
  const move = (/** @type {string[]} */ [name, label, beaten, tie]) =>
    h("li", icon(name), h("b", label), h("span", `beats ${beaten}`), h("small.muted", `Tie: the ${tie}`));
  fill(
    root,
    h(
      "div.stack.narrow.welcome",
      h("h1", "Yomi: read their mind"),
      card(
        "",
        h("p.lead", "Two fighters each pick a move in secret. Only the winner's move happens."),
        h("ul.ring", MOVES.map(move)),
        h("p", "It is rock, paper, scissors, but a cliff or a dropped sword changes what each win is worth. Guess what they want, and you know what they will do."),
        primary("Play a first fight", startLesson(1, signal), { "data-main": true }),
      ),
      card(
        "",
        h("p", h("b", "Running a game?"), " The player says their move, and you tap it. yomi has sealed the foe's, and rolls the dice."),
        h("a.button", { href: "#brawl" }, "Brawl now"),
      ),
    ),
  );
}
