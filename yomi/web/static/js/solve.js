// Solve: how often to use each move, and why.

import { post } from "./api.js";
import { bullets, capital, card, fill, h, score, token } from "./dom.js";
import { draft, title } from "./draft.js";
import { duelAnswer, oddsCards } from "./duel.js";
import { explained, form, segments, submit, textField } from "./fields.js";
import { heatMap, legend } from "./map.js";
import { cautions, heading, mixView, scoreBar, splitBar } from "./mix.js";

export const fightHeader = (words = title()) =>
  h("header.spread.titled", h("h1", words), h("a.button", { href: "#setup", "aria-label": "Edit the fight" }, "Edit"));

export async function solve(root, { signal }) {
  const body = { scenario: draft() };
  fill(root, fightHeader());
  if (draft().system === "brawl") {
    const answer = await post("solve", body, signal);
    return fill(root, fightHeader(answer.title), cautions(answer), brawlAnswer(answer));
  }
  const odds = oddsCards(await post("odds", body, signal));
  try {
    const answer = await post("solve", body, signal);
    fill(root, fightHeader(answer.title), duelAnswer(answer, asRead(answer)), odds);
  } catch (error) {
    if (error.status !== 400) throw error;
    fill(root, fightHeader(), explained(error), odds);
  }
}

function brawlAnswer(answer) {
  const mapped = answer.scene.rows.length > 0;
  return [
    h(
      "div.columns",
      h(
        "div.stack",
        card(
          "How to play it",
          h("p.muted", "Each fighter rolls a d20 in secret, and makes the move beside that number."),
          answer.mixes.map((mix) => mixView(mix)),
        ),
        card("Why", bullets(answer.reasons)),
      ),
      h("div.stack", outlookCard(answer), mapped ? footingCard(answer) : asRead(answer)),
    ),
    matrixCard(answer),
    h("div.columns", habitCard(answer), mapped && asRead(answer)),
  ];
}

function outlookCard(answer) {
  const { a_wins, b_wins, unfinished, fights, sentence } = answer.outlook;
  return card(
    "How it tends to end",
    h("p.lead", sentence),
    splitBar([
      ["a", `${answer.names[0]} wins`, a_wins],
      ["none", "unfinished", unfinished],
      ["b", `${answer.names[1]} wins`, b_wins],
    ]),
    h("p.muted", `Estimated from ${fights.toLocaleString("en")} simulated brawls with best play.`),
  );
}

const sideOptions = (names) => ({ a: heading("a", names[0]), b: heading("b", names[1]) });

function footingCard({ scene, footing, names, meaning }) {
  const map = h("div", heatMap(scene, footing.a, "a"));
  const onchange = ({ target }) => fill(map, heatMap(scene, footing[target.value], target.value));
  return card(
    "Where to stand",
    segments("standing", "Whose squares", sideOptions(names), "a", { unseen: true, onchange }),
    map,
    legend(scene),
    h("p.muted", `The fighter's score for starting there, averaged over where the other could stand. ${meaning}`),
  );
}

function matrixCard(answer) {
  const { names, mixes, cells, payoffs, value } = answer;
  const [rows, columns] = mixes.map((mix) => mix.moves.map((move) => move.action));
  const widest = Math.max(...payoffs.flat().map((payoff) => Math.abs(payoff - value)), 0.01);
  const cell = (i, j) =>
    h(
      "td",
      { "data-side": payoffs[i][j] < value ? "b" : "a", "--heat": Math.abs(payoffs[i][j] - value) / widest },
      h("span.narrow-only.against", token("b"), capital(columns[j])),
      h("span", capital(cells[i][j])),
      h("b", score(payoffs[i][j])),
    );
  return card(
    "What happens",
    h("p.muted", `Each pair of moves, and ${names[0]}'s score after it. ${answer.meaning}`),
    h(
      "table.matrix",
      h(
        "thead",
        h(
          "tr",
          h("td"),
          columns.map((action) => h("th", { scope: "col" }, heading("b", `${names[1]}: ${action}`))),
        ),
      ),
      h(
        "tbody",
        rows.map((action, i) =>
          h(
            "tr",
            h("th", { scope: "row" }, heading("a", `${names[0]}: ${action}`)),
            columns.map((_, j) => cell(i, j)),
          ),
        ),
      ),
    ),
    scoreBar(answer),
  );
}

function habitCard({ names }) {
  const result = h("div.stack", { "aria-live": "polite" });
  return card(
    "Punish a habit",
    form(
      async (given) => {
        fill(result);
        const { summary, replies } = await post("habit", { scenario: draft(), ...given });
        fill(
          result,
          h("p.muted", summary),
          replies.map((reply) => [mixView(reply), h("p", reply.summary)]),
        );
      },
      segments("side", "Find a reply for", sideOptions(names), "a"),
      textField("habit", "The other's habit", "", { placeholder: "punch 60, dodge 30, grab 10" }),
      submit("Find the reply", "", ""),
    ),
    result,
  );
}

const asRead = ({ names, fighters, facts, scene, system }) =>
  card(
    "The fight, as yomi read it",
    fighters.map((line, i) => h("p", heading("ab"[i], names[i]), h("br"), line)),
    [...facts, ...(system === "brawl" ? scene.notes : [])].map((line) => h("p.muted", line)),
  );
