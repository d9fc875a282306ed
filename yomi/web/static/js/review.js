// What a bout has to teach.

import { bullets, capital, card, h, primary } from "./dom.js";

export const scoreLines = (sentences) =>
  h(
    "dl.lines",
    Object.entries(sentences).map(([label, words]) => h("div", h("dt", label), h("dd", words))),
  );

export function reviewView(review, opponent, again) {
  const parts = Object.entries(review.parts).map(([label, figure], i, all) =>
    h("div", h("dt", capital(label)), h("dd", `${i === all.length - 1 ? "= " : ""}${figure.replace("-", "−")}`)),
  );
  return h(
    "section.stack.review",
    { "aria-label": "Review" },
    card(
      "",
      h("p.label", "Review"),
      h("h2.headline", `${capital(review.ending).replace(/\.$/, "")}.`),
      h("p.lead", review.verdict),
      h("p.muted", "Your score with best play from the start, and what moved it."),
      h("dl.sum", parts),
      h(
        "div.row",
        primary("Another bout", again, { id: "again", "data-main": true }),
        h("a.button", { href: "#train/drills" }, "Drills"),
        h("a.button", { href: "#train/progress" }, "Progress"),
        h("a.button", { href: "#train" }, "Change opponent"),
      ),
    ),
    h(
      "div.columns",
      card(
        "How you played",
        scoreLines(review.sentences),
        review.moments.length > 0 && [
          h("h3", "Costliest moments"),
          bullets(review.moments.map((moment) => moment.sentence)),
        ],
      ),
      h(
        "div.stack",
        "Being read" in review.sentences && card("Your tells", bullets(review.tells.sentences)),
        card(`${opponent} says`, h("blockquote", review.debrief)),
      ),
    ),
  );
}
