// Solve: how often to use each move, and why.

import { asReadCard, chartCard, footingCard, headlineCard, listingView, matrixCard, mixesCard, sideOptions } from "./answer.js";
import { post } from "../lib/api.js";
import { inForceView } from "../setup/check-report.js";
import { bullets, card, fill, h, primary } from "../lib/dom.js";
import { draft, title, write } from "../setup/draft.js";
import { explained, form, segments, submit, textField } from "../lib/fields.js";
import { shareButton } from "../setup/links.js";
import { cautions, mixView } from "../lib/mix.js";

export const fightHeader = (words = title()) => h("header.spread.titled", h("h1", words), shareButton(draft));

export async function solve(root, { signal }) {
  const body = { scenario: draft() };
  fill(root, fightHeader());
  const inForce = inForceView((await post("check", body, signal)).in_force);
  const { listings, notes } = await post("odds", body, signal);
  const odds =
    listings.length > 0 &&
    card("The odds of every roll", h("div.columns", listings.map(listingView)), h("p.muted", notes.join(" ")));
  try {
    const answer = await post("solve", body, signal);
    const mend = () => {
      for (const [key, value] of Object.entries(answer.mend)) write(key, value ?? undefined, "mend");
      return solve(root, { signal });
    };
    fill(root, fightHeader(answer.title), inForce, cautions(answer), wholeAnswer(answer, mend), odds);
  } catch (error) {
    if (error.status !== 400 || !odds) throw error;
    fill(root, fightHeader(), inForce, explained(error), odds);
  }
}

function wholeAnswer(answer, mend) {
  const mapped = Object.keys(answer.footing.a).length > 0;
  return [
    headlineCard(answer, Object.keys(answer.mend).length > 0 && primary("Use lively rulings, so that it ends", mend)),
    h(
      "div.columns",
      h("div.stack", mixesCard(answer), answer.listings.map((listing) => card("", listingView(listing)))),
      h(
        "div.stack",
        card("Why", bullets(answer.reasons)),
        answer.charts.map(chartCard),
        mapped ? footingCard(answer, answer.footing) : asReadCard(answer),
      ),
    ),
    matrixCard(answer),
    h("div.columns", answer.matrix && habitCard(answer), mapped && asReadCard(answer)),
  ];
}

function habitCard({ names, matrix }) {
  const example = (moves) =>
    [[100], [60, 40], [60, 30, 10]][Math.min(moves.length, 3) - 1].map((share, i) => `${moves[i]} ${share}`).join(", ");
  const result = h("div.stack", { "aria-live": "polite" });
  const habit = textField("habit", "");
  const ask = (side) => {
    const other = side === "a" ? 1 : 0;
    habit.dataset.label = habit.querySelector("label").textContent = `${names[other]}'s habit`;
    habit.querySelector("input").placeholder = example(matrix.moves[other]);
    fill(result);
  };
  ask("a");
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
      segments("side", "Find a reply for", sideOptions(names), "a", { onchange: ({ target }) => ask(target.value) }),
      habit,
      submit("Find the reply", "", ""),
    ),
    result,
  );
}
