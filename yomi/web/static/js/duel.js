// A Fisticuffs turn, solved, and the odds of every roll.

import { bullets, capital, card, h, score } from "./dom.js";
import { actionIcon, bar, heading, mixView, scoreBar } from "./mix.js";
import { sceneView } from "./scene.js";

export function duelAnswer(answer, asRead) {
  return h(
    "div.columns",
    h(
      "div.stack",
      card(
        "",
        h("p.label", `Shot ${answer.shot}`),
        h("p.headline", answer.headline),
        answer.mixed && answer.mixes.map((mix) => mixView(mix)),
        bullets(answer.reasons),
      ),
      card("What each action is worth", optionList(answer)),
    ),
    h("div.stack", sceneView(answer.scene), card("", scoreBar(answer), h("p.muted", answer.meaning)), asRead),
  );
}

export function optionList({ options, side, target, names }) {
  const replies = ({ reply, stand, defend }) =>
    reply
      ? `${score(stand)} if ${target} stands, ${score(defend)} against a defence. Best reply: ${reply}.`
      : "No defence is possible.";
  return h(
    "div.mix.worths",
    { "data-side": side },
    h("p.muted", `${names["ab".indexOf(side)]}'s score, with best play afterwards.`),
    options.map((option) =>
      h(
        "div.move",
        h("span.action", actionIcon(option.label), capital(option.label)),
        bar(option.worth),
        h("b", score(option.worth)),
        h("span", option.best && h("small.tag", "best")),
        h("small", replies(option)),
      ),
    ),
  );
}

export function oddsCards({ actors, notes }) {
  const chance = (label, { value, difficulty, summary }, look) =>
    h("tr", { class: look }, h("th", { scope: "row" }, label), h("td", `${value} v ${difficulty}`), h("td", summary));
  const rows = (line) => [
    chance(capital(line.label), line.passive, "first"),
    line.defended && chance(`v ${line.defended.reply}`, line.defended),
    line.escapes.map((way) => chance(`then ${way.label}`, way.passive)),
  ];
  const actor = ({ name, side, lines }) => [
    h("h3", heading("ab"[side], name)),
    lines.length
      ? h("table.odds", h("tbody", lines.map(rows)))
      : h("p.muted", "Nothing to roll for while holding: wait or release."),
  ];
  return card(
    "The odds of every roll",
    h(
      "div.columns",
      [0, 1].map((side) => h("div.stack", actors.filter((each) => each.side === side).map(actor))),
    ),
    h("p.muted", ["Wounds are the average for a hit. Defending costs 1 shot.", ...notes].join(" ")),
  );
}
