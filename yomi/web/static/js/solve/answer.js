// The parts of a solved fight's answer, for any rule set.

import { bullets, capital, card, fill, h, svg, token } from "../lib/dom.js";
import { segments } from "../lib/fields.js";
import { heatMap, legend } from "../lib/map.js";
import { bar, cautions, heading, mixView, scoreBar, splitBar } from "../lib/mix.js";

/**
 * These mirror yomi/core/answer.py, where a side is 0 or 1.
 * @typedef {{cells: string[], marked: boolean, under: boolean, bar: number | null}} Row
 * @typedef {{title: string, side: number, header: string[], rows: Row[]}} Listing
 * @typedef {{moves: string[][], payoffs: number[][], shown: string[][], cells: string[][]}} Matrix
 * @typedef {{title: string, side: number, axis: string, points: number[], shares: Record<string, number[]>,
 *   lines: string[], marks: number[]}} Chart
 * @typedef {{a_wins: number, b_wins: number, unfinished: number}} Outlook
 * @typedef {{rows: string[], legend: string[], notes: string[], features: object}} Scene
 * @typedef {{title: string, names: [string, string], value: number, headline: string, mixes: any[], mixed: boolean,
 *   reasons: string[], scene: Scene, fighters: string[], facts: string[], chance: boolean, noun: string,
 *   meaning: string, caveat: string, warnings: string[], outlook: Outlook | null, mend: Record<string, unknown>,
 *   matrix: Matrix | null, listings: Listing[], charts: Chart[]}} Answer
 */

/** @param {number} side */
const letter = (side) => (side ? "b" : "a");

/** @param {string[]} names */
export const sideOptions = ([a, b]) => ({ a: heading("a", a), b: heading("b", b) });

/**
 * What is likely to happen, or what to do.
 * @param {Answer} answer
 * @param {unknown} mend Offered under the headline.
 */
export function headlineCard(answer, mend) {
  const { outlook, names } = answer;
  const parts = outlook && [
    ["a", `${names[0]} wins`, outlook.a_wins],
    ...(answer.chance ? [] : [["none", "unfinished", outlook.unfinished]]),
    ["b", `${names[1]} wins`, outlook.b_wins],
  ];
  return card("", h("p.headline", answer.headline), parts ? splitBar(parts) : scoreBar(answer), mend);
}

/** @param {Answer} answer */
export const mixesCard = ({ mixed, mixes }) =>
  mixed &&
  card(
    "How to play it",
    h("p.muted", "Roll a d20 in secret, and make the move beside that number."),
    mixes.map((mix) => mixView(mix)),
  );

/**
 * All that matters in a live fight, for a sheet.
 * @param {Answer} answer
 */
export const briefAnswer = (answer) => [
  cautions(answer),
  answer.headline && h("p.lead", answer.headline),
  answer.mixed && answer.mixes.map((mix) => mixView(mix)),
  answer.listings.map(listingView),
  scoreBar(answer),
  bullets(answer.reasons),
];

/** @param {Listing} listing */
export function listingView({ title, side, header, rows }) {
  /** @param {Row} row */
  const line = ({ cells: [name = "", ...rest], marked, under, bar: share }) =>
    h(
      "tr",
      { "data-marked": marked, "data-under": under },
      h("th", { scope: "row" }, under ? name : capital(name), share !== null && bar(share)),
      rest.map((cell) => h("td", cell)),
    );
  const listing = h(
    "table.listing",
    { "data-side": letter(side) },
    h("caption", heading(letter(side), title)),
    header.length > 0 && h("thead", h("tr", header.map((name) => h("th", { scope: "col" }, capital(name))))),
    h("tbody", rows.map(line)),
  );
  return h("div.scrolls", { tabindex: 0 }, listing);
}

/** @param {Answer} answer */
export function matrixCard(answer) {
  const { names, matrix, value } = answer;
  if (!matrix) return null;
  const [rows = [], columns = []] = matrix.moves;
  const widest = Math.max(...matrix.payoffs.flat().map((payoff) => Math.abs(payoff - value)), 0.01);
  /** @param {number} i */
  const cells = (i) =>
    columns.map((reply, j) => {
      const lead = (matrix.payoffs[i]?.[j] ?? value) - value;
      return h(
        "td",
        { "data-side": lead < 0 ? "b" : "a", "--heat": Math.abs(lead) / widest },
        h("span.narrow-only.against", token("b"), capital(reply)),
        h("span", capital(matrix.cells[i]?.[j] ?? "")),
        h("b", matrix.shown[i]?.[j]),
      );
    });
  const grid = h(
    "details",
    h("summary", "What happens after each pair of moves"),
    h("p.muted", `The number is ${names[0]}'s ${answer.noun}. ${answer.meaning}`),
    h(
      "table.matrix",
      h("thead", h("tr", h("td"), columns.map((move) => h("th", { scope: "col" }, heading("b", `${names[1]}: ${move}`))))),
      h("tbody", rows.map((move, i) => h("tr", h("th", { scope: "row" }, heading("a", `${names[0]}: ${move}`)), cells(i)))),
    ),
    answer.outlook && !answer.chance && scoreBar(answer),
  );
  return card("", grid);
}

/**
 * The moves' shares stacked to 100%, in steps along the axis.
 * @param {Chart} chart
 */
export function chartCard({ title, axis, points, shares, lines, marks }) {
  const moves = Object.entries(shares).filter(([, own]) => own.some((share) => share > 0.005));
  const tops = points.map(() => 0);
  const bands = moves.map(([, own], index) => {
    const steps = own.map((share, i) => `V${100 * (1 - (tops[i] = (tops[i] ?? 0) + share))}H${i + 1}`);
    return svg("path", { d: `M0 100${steps.join("")}V100Z`, class: `band-${index % 6}` });
  });
  const picture = { viewBox: `0 0 ${points.length} 100`, preserveAspectRatio: "none", role: "img" };
  return card(
    title,
    h(
      "div.ruled",
      svg("svg", { ...picture, class: "bands", "aria-label": lines.join(" ") }, bands.reverse()),
      marks.map((mark) => h("b", { "--at": points.filter((at) => at <= mark).length / points.length }, String(mark))),
    ),
    h("p.spread.muted", h("span", String(points[0])), h("span", axis), h("span", String(points.at(-1)))),
    h("p.band-key", moves.map(([move], index) => h("span", h("i", { class: `band-${index % 6}` }), move))),
    bullets(lines),
  );
}

/**
 * @param {Answer} answer
 * @param {Record<string, Record<string, number>>} footing
 */
export function footingCard({ scene, names, noun, chance }, footing) {
  const map = h("div", heatMap(scene, footing.a, "a", chance));
  /** @param {{target: HTMLInputElement}} event */
  const onchange = ({ target }) => fill(map, heatMap(scene, footing[target.value], target.value, chance));
  const look = { unseen: true, onchange };
  return card(
    "Where to stand",
    segments("standing", "Whose squares", sideOptions(names), "a", look),
    map,
    legend(scene),
    h("p.muted", `The fighter's ${noun} from there, averaged over where the other could stand.`),
  );
}

/** @param {Answer} answer */
export const asReadCard = ({ names, fighters, facts, scene, caveat, meaning, matrix }) =>
  card(
    "The fight, as yomi read it",
    fighters.map((line, i) => h("p", heading(letter(i), names[i]), h("br"), line)),
    [...facts, ...scene.notes, matrix ? "" : meaning].map((line) => line && line !== caveat && h("p.muted", line)),
  );
