// Draws a map: plain, or shaded by how good each square is to stand on.

import { h, icon, percent, score, token } from "./dom.js";

const NEAR = { rows: 8, columns: 10 };
const NARROWEST_SCALE = 0.05;
const DRAWN = ["drop", "hazard", "prop", "spent", "exit"];

export const FLOOR = { kind: "floor" };
export const WALL = { kind: "wall" };

/** Rows as arrays of characters. A short row ends in wall. */
export function squaresOf(rows) {
  const grid = rows.map((row) => [...row]);
  const width = Math.max(...grid.map((row) => row.length));
  return grid.map((row) => [...row, ..."#".repeat(width - row.length)]);
}

export function find(grid, mark) {
  const r = grid.findIndex((row) => row.includes(mark));
  return [r, grid[r]?.indexOf(mark)];
}

export const isFighter = (mark) => mark === "A" || mark === "B";

export const nameOf = (mark, feature) => (isFighter(mark) ? `fighter ${mark}` : (feature.name ?? feature.kind));

export function square(mark, feature, attributes = {}) {
  const drawn = isFighter(mark) ? token(mark.toLowerCase()) : DRAWN.includes(feature.kind) && icon(feature.kind === "spent" ? "prop" : feature.kind);
  const letter = !"AB.#~".includes(mark) && h("small", mark);
  return h("span.square", { "data-kind": feature.kind, ...attributes }, drawn, letter);
}

/** A map that is too large to show at once scrolls, and starts at the fighters. */
export function scroller(map, attributes = { tabindex: 0 }, from = null) {
  const node = h("div.scrolls.window", attributes, map);
  const watcher = new ResizeObserver(() => {
    const [box, fighter] = [node, map.querySelector(".token") ?? node].map((each) => each.getBoundingClientRect());
    if (from) node.scrollTo(...from);
    else node.scrollBy(fighter.x - box.x - box.width / 2, fighter.y - box.y - box.height / 2);
    watcher.disconnect();
  });
  watcher.observe(node);
  return node;
}

const span = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => from + i);

function around(centre, size, most) {
  const from = Math.max(0, Math.min(centre - Math.floor(most / 2), size - most));
  return span(from, Math.min(size, from + most) - 1);
}

/** The ground near the fighters. */
export function sceneMap({ rows, features }) {
  const grid = squaresOf(rows);
  const present = ["A", "B"].map((mark) => [mark, ...find(grid, mark)]).filter(([, r]) => r >= 0);
  const [, row, column] = present[0] ?? ["", 0, 0];
  const [down, across] = [around(row, grid.length, NEAR.rows), around(column, grid[0].length, NEAR.columns)];
  const label = `Map: ${present.map(([mark, r, c]) => `${mark} at row ${r + 1}, column ${c + 1}`).join("; ")}.`;
  const draw = (mark) => square(mark, features[mark] ?? WALL);
  return h(
    "div.map.small",
    { role: "img", "aria-label": label, "--columns": across.length },
    down.map((r) => across.map((c) => draw(grid[r][c]))),
  );
}

/** All of the ground, with its rows and columns numbered. */
export function wholeMap({ rows, features }) {
  const grid = squaresOf(rows);
  const ruler = (i) => h("span.ruler", String(i + 1));
  return scroller(
    h(
      "div.map.whole",
      { role: "img", "aria-label": "The whole map", "--columns": grid[0].length + 1 },
      h("span"),
      grid[0].map((_, c) => ruler(c)),
      grid.map((row, r) => [ruler(r), row.map((mark) => square(mark, features[mark] ?? WALL))]),
    ),
  );
}

export function legend({ legend: lines, features }) {
  const item = ([mark, , ...words]) =>
    h("li", square(mark, features[mark] ?? WALL, { "aria-hidden": true }), words.join(""));
  return lines.length > 0 && h("ul.legend", lines.map(item));
}

/** `scores` has "row,column" keys. Only the part of the map that has scores is drawn. */
export function heatMap({ rows, features }, scores, side, chance) {
  const show = (value) => (chance ? percent(value) : score(value, 2));
  const grid = squaresOf(rows);
  const places = Object.keys(scores).map((key) => key.split(",").map(Number));
  const [down, across] = [grid.length, grid[0].length].map((size, axis) => {
    const along = places.map((place) => place[axis]);
    return span(Math.max(Math.min(...along) - 1, 0), Math.min(Math.max(...along) + 1, size - 1));
  });
  const rounded = Object.values(scores).map((value) => score(value, 2));
  const [low, high] = [Math.min(...rounded), Math.max(...rounded)];

  function cell(r, c) {
    const [mark, value] = [grid[r][c], scores[`${r},${c}`]];
    const feature = features[mark] ?? WALL;
    const where = `Row ${r + 1}, column ${c + 1}, ${nameOf(mark, feature)}`;
    if (value === undefined) return square(mark, feature, { role: "cell", "aria-label": where });
    const shown = show(value);
    const heat = high > low ? (score(value, 2) - low) / Math.max(high - low, NARROWEST_SCALE) : 0.3;
    const node = square(mark, feature, {
      role: "cell",
      "aria-label": `${where}: ${shown}`,
      "--heat": heat,
      "data-scored": true,
    });
    node.append(h("b", shown));
    return node;
  }

  const map = h(
    "div.map.heat",
    { role: "table", "aria-label": "Score on each square", "--columns": across.length },
    down.map((r) =>
      h(
        "div",
        { role: "row" },
        across.map((c) => cell(r, c)),
      ),
    ),
  );
  return h(
    "div.stack",
    { "data-side": side },
    scroller(map),
    high > low
      ? h("p.scale", `Worst ${show(low)}`, h("span"), `Best ${show(high)}`)
      : h("p.muted", `The squares differ by less than ${show(0.01)}.`),
  );
}
