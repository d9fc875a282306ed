// What a bout has to teach.

import { bullets, capital, card, h, primary } from "../lib/dom.js";
import { markView, namingView } from "./habit-guess.js";

export const scoreLines = (sentences) =>
  h(
    "dl.lines",
    Object.entries(sentences).map(([label, words]) => h("div", h("dt", label), h("dd", words))),
  );

export function reviewView(live, again) {
  const { review, ladder, hidden, name, side, stage } = live.now;
  const played = review.scores.choices > 0;
  const onward = !ladder ? "Another bout" : ladder.following ? "Next rival" : "Play again";
  const naming = ladder?.asking
    ? namingView(live, `That's the match. What is ${name}'s habit?`, ladder.suspects)
    : hidden?.asking && namingView(live, hidden.question, hidden.suspects);
  return h(
    "section.stack.review.narrow",
    { "aria-label": "Review" },
    naming ||
        card(
          "",
          h("h2.headline", { tabindex: -1, "data-main": true }, review.ending),
          hidden && h(hidden.named_right === null ? "p" : "p.graded", { "data-good": hidden.named_right }, hidden.named),
          review.debrief && h("blockquote", `${name}: “${review.debrief}”`),
          ladder?.marking && markView(ladder),
          bullets(review.lessons),
          h(
            "div.row.even",
            primary(onward, again, { id: "again" }),
            played && h("a.button", { href: `#train/replay/${stage.match}/${side}` }, "Replay"),
            h("a.button", { href: ladder ? "#train/ladder" : "#train/bouts" }, ladder ? "The ladder" : "Change opponent"),
            !ladder && h("a.button", { href: "#train/progress" }, "Progress"),
          ),
          played && (!ladder || review.finished) && ledger(review, ladder),
        ),
  );
}

function ledger(review, ladder) {
  const parts = Object.entries(review.parts).map(([label, figure], i, all) =>
    h("div", h("dt", capital(label)), h("dd", `${i === all.length - 1 ? "= " : ""}${figure.replace("-", "−")}`)),
  );
  return h(
    "details",
    h("summary", "The ledger"),
    h(
      "div.stack",
      h("p", review.verdict),
      h("p.muted", `${ladder ? "The fights" : "The score"} that best play expected, and what moved that.`),
      h("dl.sum", parts),
      scoreLines({ ...review.sentences, ...("Being read" in review.sentences && { Tell: review.tells.sentences[0] }) }),
      review.moments.length > 0 && [
        h("h3", "Costliest moments"),
        bullets(review.moments.map((moment) => moment.sentence)),
      ],
    ),
  );
}
