// A map with anybody on it, and a field that is filled in by tapping a square.

import { button, h, sheet } from "../lib/dom.js";
import { WALL, legend, nameOf, scroller, square, squaresOf } from "../lib/map.js";

/**
 * @typedef {{ name: string, mark: string, side: string, square: number[] | null, acting?: boolean }} Piece
 * @typedef {{ rows: string[], legend: string[], features: Record<string, { kind: string, name?: string }> }} Ground
 */

/**
 * @param {Ground} ground
 * @param {Piece[]} pieces
 * @param {(r: number, c: number, name: string) => object} [attributes] For each square, counted from 1.
 */
function boardSquares({ rows, features }, pieces, attributes = () => ({})) {
  /** @type {string[][]} */
  const grid = squaresOf(rows);
  const squares = grid.flatMap((row, r) =>
    row.map((mark, c) => {
      const piece = pieces.find((each) => each.square?.[0] === r && each.square[1] === c);
      const feature = features[mark] ?? WALL;
      const node = square(mark, feature, attributes(r + 1, c + 1, piece?.name ?? nameOf(mark, feature)));
      if (piece) node.replaceChildren(pieceToken(piece));
      return node;
    }),
  );
  return { squares, columns: grid[0].length };
}

/** @param {Ground} ground @param {Piece[]} pieces @param {string} look */
function board(ground, pieces, look) {
  const where = pieces.flatMap(({ name, square }) =>
    square ? `${name} at row ${square[0] + 1}, column ${square[1] + 1}` : [],
  );
  const { squares, columns } = boardSquares(ground, pieces);
  const label = `Map: ${where.join("; ")}.`;
  return h(`div.map.${look}`, { role: "img", "aria-label": label, "--columns": columns }, squares);
}

/** A small map that opens the whole one. @param {Ground} ground @param {Piece[]} pieces */
export function boardButton(ground, pieces) {
  const enlarge = () => sheet("The map", scroller(board(ground, pieces, "whole")), legend(ground));
  return button(board(ground, pieces, "shared"), enlarge, { id: "enlarge", title: "Show the whole map" });
}

/** @param {Piece} piece */
export const pieceToken = ({ mark, side, acting }) => h("span.token", { "data-side": side, "data-acting": acting }, mark);

/**
 * Its value is a row and a column, "3,4". Tapping the chosen square again goes back to `value`.
 * @param {string} key
 * @param {string} label
 * @param {Ground} ground
 * @param {Piece[]} pieces
 */
export function squareField(key, label, ground, pieces = [], value = "") {
  const input = h("input", { type: "hidden", name: key, value });
  const { squares, columns } = boardSquares(ground, pieces, (r, c, name) => ({
    role: "radio",
    "aria-label": `Row ${r}, column ${c}, ${name}`,
    "data-square": `${r},${c}`,
    onclick: () => choose(input.value === `${r},${c}` ? value : `${r},${c}`),
  }));

  /** @param {string} chosen */
  function choose(chosen) {
    input.value = chosen;
    const marked = squares.find((each) => each.dataset.square === chosen);
    for (const each of squares) {
      each.ariaChecked = String(each === marked);
      each.tabIndex = each === (marked ?? squares[0]) ? 0 : -1;
    }
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
    const next = step && squares[squares.indexOf(event.target) + step];
    if (!next) return;
    event.preventDefault();
    choose(next.dataset.square);
    next.focus();
  }

  choose(value);
  const map = h("div.map.canvas.picking", { role: "radiogroup", "aria-label": label, "--columns": columns, onkeydown }, squares);
  return h("div.field.wide", { "data-field": key, "data-label": "The square" }, h("p.label", label), input, scroller(map, { tabindex: -1 }));
}
