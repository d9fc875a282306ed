// The two ratings, and how they have moved.

import { card, h, svg } from "../lib/dom.js";

/**
 * @typedef {{ bout: number, rating: number, margin: number }} Point
 * @typedef {{ name: string, about: string, now: string, points: Point[] }} Rating
 */

const BOX = { left: 40, right: 288, top: 10, bottom: 112 };
const [LOWEST, HIGHEST] = [1000, 2000];
const DOTTED = 30;

/** @param {Rating[]} ratings */
export const ratingsLine = (ratings) =>
  ratings.some(({ points }) => points.length) &&
  h(
    "a.rated",
    { href: "#train/progress" },
    ratings.map(({ name, now, points }) => points.length > 0 && h("span", `${name} `, h("b", now))),
  );

/** @param {Rating[]} ratings */
export const ratingsCard = (ratings) =>
  card(
    "Ratings",
    h("div.charts", ratings.map(chart)),
    h("p.muted", "Dice do not move them. The band is how far off they may be, and narrows as you play."),
  );

/** @param {Rating} rating */
function chart({ name, about, now, points }) {
  if (!points.length) return h("figure", h("figcaption", h("b", name), h("p.muted", now)));
  const [first, last] = [points[0], points[points.length - 1]];
  const x = (/** @type {number} */ bout) =>
    BOX.left + (BOX.right - BOX.left) * (first === last ? 1 : (bout - first.bout) / (last.bout - first.bout));
  const y = (/** @type {number} */ value) =>
    BOX.bottom - (BOX.bottom - BOX.top) * Math.min(Math.max((value - LOWEST) / (HIGHEST - LOWEST), 0), 1);
  const line = (/** @type {number} */ side) => [
    ...(first === last ? [`${BOX.left},${y(first.rating + side * first.margin)}`] : []),
    ...points.map(({ bout, rating, margin }) => `${x(bout)},${y(rating + side * margin)}`),
  ];
  const label = `${name}: from ${first.rating} after bout ${first.bout} to ${now} after bout ${last.bout}`;
  return h(
    "figure",
    h("figcaption", h("span.spread", h("b", name), h("b", now)), h("small.muted", about)),
    svg(
      "svg",
      { viewBox: "0 0 300 136", role: "img", "aria-label": label },
      [LOWEST, (LOWEST + HIGHEST) / 2, HIGHEST].map((level) => [
        svg("line", { x1: BOX.left, x2: BOX.right, y1: y(level), y2: y(level) }),
        svg("text", { x: BOX.left - 6, y: y(level) + 4, "text-anchor": "end" }, String(level)),
      ]),
      first !== last && svg("text", { x: BOX.left, y: 131 }, `bout ${first.bout}`),
      svg("text", { x: BOX.right, y: 131, "text-anchor": "end" }, `bout ${last.bout}`),
      svg("polygon", { points: [...line(1), ...line(-1).reverse()].join(" ") }),
      svg("polyline", { points: line(0).join(" ") }),
      (points.length > DOTTED ? [last] : points).map(({ bout, rating }) =>
        svg("circle", { cx: x(bout), cy: y(rating), r: 3 }),
      ),
    ),
  );
}
