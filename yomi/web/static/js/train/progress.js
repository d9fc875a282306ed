// A player's progress: the three scores over time, and their tells.

import { post } from "../lib/api.js";
import { bullets, button, capital, card, download, fill, h, svg } from "../lib/dom.js";
import { player } from "./profile.js";
import { ratingsCard } from "./ratings.js";
import { pastCard } from "./replay.js";
import { scoreLines } from "./review.js";
import { trainHeader } from "./train.js";

const CHARTS = [
  ["mistake_rate", "Mistakes", "Share of your choices. Lower is better."],
  ["read_edge", "Being read", "The Reader's edge on a move. Lower is better."],
  ["reading_rate", "Reading", "Share you took of what was on offer. Higher is better."],
];
const BOX = { left: 46, right: 288, top: 12, bottom: 112 };

export async function progress(root, { signal }) {
  const { ratings, games, past, course, sentences, csv } = await post("progress", { player: player() }, signal);
  fill(
    root,
    trainHeader("train/progress"),
    games.length > 0 && [ratingsCard(ratings), pastCard(past)],
    games.map(gameCard),
    course.length > 0 && card("The course", h("p", course[0]), course.slice(1).map((line) => h("p.muted", line))),
    sentences.length > 0 && card("Drills", bullets(sentences)),
    games.length > 0
      ? h(
          "div.row",
          button("Download a spreadsheet", () => download({ name: "yomi-progress.csv", text: csv })),
        )
      : card(
          "",
          h("p.lead", "Play a bout, and your scores and tells will start to show."),
          h("div.row", h("a.button.primary", { href: "#train/bouts" }, "Choose a bout")),
        ),
  );
}

function gameCard(game) {
  return card(
    capital(game.heading),
    h(
      "div.charts",
      CHARTS.map((each) => chart(game.periods, ...each)),
    ),
    game.periods.length < 2 &&
      h("p.muted", "Each point stands for about 30 choices or more. Play on, and they become a line."),
    game.trend && h("p", game.trend),
    scoreLines({
      ...game.sentences,
      ...("Being read" in game.sentences && { Tells: game.tells.sentences.map((line) => h("p", line)) }),
    }),
  );
}

function chart(periods, key, title, about) {
  const points = periods.filter((period) => period[key] !== null).map((period) => [period.last, 100 * period[key]]);
  if (!points.length) return null;
  const scores = points.map(([, score]) => score);
  const [low, high] = [10 * Math.floor(Math.min(0, ...scores) / 10), 10 * Math.ceil(Math.max(10, ...scores) / 10)];
  const bouts = periods.at(-1).last;
  const x = (bout) => BOX.left + ((BOX.right - BOX.left) * bout) / bouts;
  const y = (score) => BOX.bottom - ((BOX.bottom - BOX.top) * (score - low)) / (high - low);
  const words = (score) => `${Math.round(score) || 0}%`.replace("-", "−");
  const levels = [low, high, ...([low, high].every((level) => Math.abs(y(level) - y(0)) > 14) ? [0] : [])];
  const label = `${title}: ${points.map(([bout, score]) => `${words(score)} by bout ${bout}`).join(", ")}`;
  return h(
    "figure",
    h("figcaption", h("span.spread", h("b", title), h("b", `now ${words(scores.at(-1))}`)), h("small.muted", about)),
    svg(
      "svg",
      { viewBox: "0 0 300 136", role: "img", "aria-label": label },
      levels.map((level) => [
        svg("line", { x1: BOX.left, x2: BOX.right, y1: y(level), y2: y(level) }),
        svg("text", { x: BOX.left - 6, y: y(level) + 4, "text-anchor": "end" }, words(level)),
      ]),
      svg("text", { x: BOX.left, y: 131 }, "start"),
      svg("text", { x: BOX.right, y: 131, "text-anchor": "end" }, `bout ${bouts}`),
      svg("polyline", { points: points.map(([bout, score]) => `${x(bout)},${y(score)}`).join(" ") }),
      points.map(([bout, score]) => svg("circle", { cx: x(bout), cy: y(score), r: 3.5 })),
    ),
  );
}
