// Mixes, d20 tables and scores.

import { capital, h, icon, notice, percent, score, token } from "./dom.js";

const LIKE = {
  strike: "punch",
  hold: "grab",
  strangle: "grab",
  escape: "dodge",
  release: "dodge",
  incapacitate: "daze",
  "fight on": "punch",
  "give up": "challenge",
  "caught hold": "grab",
  "takes damage": "hazard",
  "out of the fight": "drop",
};
const DRAWN = ["punch", "dodge", "grab", "rock", "paper", "scissors", "defend", "stand", "wait"];

export const actionIcon = (action) =>
  icon(DRAWN.includes(action) ? action : Object.hasOwn(LIKE, action) ? LIKE[action] : "special");

export const bar = (share) => h("span.bar", { "--share": share, "aria-hidden": true }, h("span"));

export const heading = (side, name) => h("span.who", token(side), h("b", name));

/** Bars and the d20 table in one. */
export function mixView({ name, side, moves }, { brief = false } = {}) {
  const row = (move) =>
    h(
      "div.move",
      { role: "row", "data-unused": move.share < 1e-6 },
      h("span.action", { role: "rowheader" }, actionIcon(move.action), capital(move.action)),
      bar(move.share),
      h("b", { role: "cell" }, move.percent),
      h("span.faces", { role: "cell" }, move.faces.replace("-", "–") || "–"),
      !brief &&
        move.then &&
        move.share >= 1e-6 &&
        move.then !== move.action &&
        h("small", { role: "cell" }, `If it wins: ${move.then}`),
    );
  return h(
    "div.mix",
    { role: "table", "aria-label": `${name}: how often to use each move`, "data-side": side },
    h(
      "div.move.head",
      { role: "row" },
      h("span", { role: "columnheader" }, heading(side, name)),
      h("span.unseen", { role: "columnheader" }, "Share"),
      h("span", { role: "columnheader" }, "d20"),
    ),
    moves.map(row),
  );
}

/** A mix on one line. */
export const glance = ({ side, moves }) =>
  h(
    "span.line",
    { "data-side": side },
    token(side),
    moves
      .filter((move) => moves.length <= 3 || move.share >= 1e-6)
      .map((move) => h("span", h("span", `${move.action} `, h("b", move.percent)), bar(move.share))),
  );

/** Shares that add up to 1, side by side. Each part is [side, words, share]. */
export const splitBar = (parts) =>
  h(
    "div.split",
    h(
      "div",
      { "aria-hidden": true },
      parts.map(([side, , share]) => h("span", { "data-side": side, "--share": share })),
    ),
    h(
      "p",
      parts.map(([side, words]) => h("span", { "data-side": side }, words)),
    ),
  );

export function scoreBar({ names: [a, b], value, caveat, chance, meaning }) {
  const show = (own) => `${caveat ? "about " : ""}${chance ? percent(own) : score(own, 2)}`;
  const rounded = Math.round(100 * value) / 100;
  return h(
    chance ? "div" : "details",
    chance ? h("p.label", "Chance to win with best play") : h("summary", "Score with best play"),
    splitBar([
      ["a", [`${a} `, h("b", show(rounded))], value],
      ["b", [`${b} `, h("b", show(1 - rounded))], 1 - value],
    ]),
    !chance && h("small.muted", meaning),
  );
}

export const cautions = ({ caveat, warnings }) => [caveat, ...warnings].map(notice);
