// What bouts and tables share: the buttons under the thumb, the reveal, and the story.

import { button, capital, closeSheet, h, icon, sheet, token } from "../lib/dom.js";
import { actionIcon } from "../lib/mix.js";

const SHORT_LIST = 3;

const keyed = (key, id, first) => ({ id, "data-key": key, "aria-keyshortcuts": key, "data-main": first });

/** A big button for each move, with its initial as its key where that is free. */
export function moveButtons(choices, choose) {
  const taken = new Set(["u", "?"]);
  return h(
    "div.moves",
    {
      "data-many": choices.length > 3,
      "data-long": choices.some(({ label }) => label.length > 8),
      "--across": choices.length === 4 ? 2 : 3,
    },
    choices.map(({ action, label }, i) => {
      const key = [...label.toLowerCase(), String(i + 1)].find((each) => /[a-z\d]/.test(each) && !taken.has(each));
      taken.add(key);
      return button(
        [actionIcon(action), h("span", capital(label)), h("kbd", { "aria-hidden": true }, key)],
        () => choose(action),
        keyed(key, `move-${action}`, i === 0),
      );
    }),
  );
}

/** Numbered choices, each with a `note`. Past the first few, the rest are in a sheet. */
export function choiceButtons(choices, choose, heading, most = SHORT_LIST) {
  const item = ({ action, label, note }, attributes) =>
    button(
      [
        attributes && h("kbd", { "aria-hidden": true }, attributes["data-key"]),
        h("span", capital(label)),
        h("small", note),
      ],
      () => {
        closeSheet();
        choose(action);
      },
      attributes,
    );
  const shown = choices.length > most + 1 ? choices.slice(0, most) : choices;
  const all = () =>
    sheet(
      heading,
      h(
        "div.choices",
        choices.map((choice) => item(choice)),
      ),
    );
  return h(
    "div.choices",
    shown.map((choice, i) => item(choice, keyed(String(i + 1), `choice-${i}`, i === 0))),
    shown !== choices && button(`All ${choices.length} choices…`, all, { class: "quiet", id: "all-choices" }),
  );
}

export const tool = (name, label, onclick, attributes = {}) =>
  button([icon(name), label], onclick, { id: `tool-${name}`, class: "quiet", ...attributes });

/** Two cards. Each has a `side`, a `name`, and unless it is face down an `action`; `turning` flips it over. */
export function reveal(cards, verdict, fresh) {
  const up = (action, label, turning) =>
    h(
      "div.face",
      actionIcon(action),
      h("b", capital(label)),
      turning && h("span.back", icon("seal")),
    );
  const down = (turning) =>
    h("div.face", { "data-down": true }, turning ? [icon("seal"), "Sealed"] : [h("b", "?"), "To choose"]);
  const face = ({ side, name, action, label, won, turning }) =>
    h(
      "div.hand",
      { "data-side": side, "data-won": won, "data-turning": turning },
      action ? up(action, label, turning) : down(turning),
      h("span.who", token(side), h("span", name)),
    );
  return h(
    "div.reveal",
    { "data-fresh": fresh },
    face(cards[0]),
    h(
      "p.verdict",
      { "data-long": /\S{8}/.test(verdict) },
      verdict && h("b", verdict),
      verdict ? cards.some((card) => card.won) && h("small", "the exchange") : h("small", "Last exchange"),
    ),
    face(cards[1]),
  );
}

export const storyView = (lines, earlier = []) =>
  h(
    "div.story",
    earlier.map((line) => h("p.muted", line)),
    lines.map((line) => h("p", line)),
  );

/** Bring the latest news into sight above the dock. */
export function showNews(root) {
  const [news, dock] = [root.querySelector(".stage"), root.querySelector(".dock")];
  if (!news || !dock) return;
  const { top, bottom } = news.getBoundingClientRect();
  const hidden = bottom + 8 - dock.getBoundingClientRect().top;
  if (hidden > 8) scrollBy(0, Math.min(hidden, top));
}
