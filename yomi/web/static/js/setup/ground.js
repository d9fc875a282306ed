// Changes to the draft's map. Each returns a sentence if it cannot be made.

import { read, write } from "./draft.js";
import { FLOOR, WALL, find, isFighter, squaresOf } from "../lib/map.js";

const BUILT_IN = { ".": FLOOR, "#": WALL, "~": { kind: "drop" }, A: FLOOR, B: FLOOR };
const AROUND = [
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
  [1, 1],
  [1, -1],
  [-1, 1],
  [-1, -1],
];

export const NEW_FEATURES = {
  hazard: { kind: "hazard", name: "fire", damage: "d4" },
  prop: { kind: "prop", name: "crate", damage: "d6" },
  exit: { kind: "exit", name: "door" },
};
export const BLANK_MAP = "......\n......\n..AB..\n......\n......\n";

export const features = () => ({ ...BUILT_IN, ...read("terrain.legend") });
export const grid = () => squaresOf(read("terrain.map").trimEnd().split("\n"));

const keep = (squares, step) => write("terrain.map", `${squares.map((row) => row.join("")).join("\n")}\n`, step);

export function paint(r, c, mark, step) {
  const squares = grid();
  if (squares[r][c] === mark) return "";
  if (isFighter(mark)) return place(squares, r, c, mark, step);
  if (isFighter(squares[r][c])) return `${squares[r][c]} stands there. Move that fighter first.`;
  squares[r][c] = mark;
  keep(squares, step);
  return "";
}

/** Brawlers are always neighbours, so the other follows, or swaps places. */
function place(squares, r, c, mark, step) {
  if (!".AB".includes(squares[r][c])) return `${mark} can only start on bare floor. Paint that square first.`;
  const other = mark === "A" ? "B" : "A";
  const [was, theirs] = [find(squares, mark), find(squares, other)];
  for (const [row, column] of [was, theirs]) squares[row][column] = ".";
  const free = AROUND.map(([down, across]) => [r + down, c + across]).filter(
    ([row, column]) => squares[row]?.[column] === ".",
  );
  const wanted = theirs[0] === r && theirs[1] === c ? was : theirs;
  const distance = ([row, column]) => Math.hypot(row - wanted[0], column - wanted[1]);
  const [beside] = free.sort((x, y) => distance(x) - distance(y));
  if (!beside) return `${other} needs a floor square beside that one.`;
  squares[r][c] = mark;
  squares[beside[0]][beside[1]] = other;
  keep(squares, step);
  return "";
}

/** Add or remove the last rows or columns. What is cut off comes back if the map grows again. */
export function resize(height, width, largest, step) {
  const squares = grid();
  if (Math.max(height, width) > largest) return `A map is at most ${largest} squares a side.`;
  if ([..."AB"].some((mark) => find(squares, mark)[0] >= height || find(squares, mark)[1] >= width)) {
    return "That would leave a fighter off the map. Move them first.";
  }
  const earlier = (read("$uncut") ?? []).map((row) => [...row]);
  const drawn = (rows, columns) =>
    Array.from({ length: rows }, (_, r) =>
      Array.from({ length: columns }, (_, c) => squares[r]?.[c] ?? earlier[r]?.[c] ?? "."),
    );
  const whole = drawn(Math.max(squares.length, earlier.length), Math.max(squares[0].length, earlier[0]?.length ?? 0));
  write("$uncut", whole.map((row) => row.join("").replace(/[AB]/g, ".")), step);
  keep(drawn(height, width), step);
  return "";
}

/** Add a hazard, prop or exit to the legend, and return its character. */
export function addFeature(kind) {
  const feature = NEW_FEATURES[kind];
  const mark = [...`${feature.name[0]}cdefghijkmnpqrstuvwxyz23456789`].find((each) => !(each in features()));
  if (mark) write(`terrain.legend.${mark}`, feature, null);
  return mark;
}

export function removeFeature(mark) {
  const step = Symbol();
  write("terrain.map", read("terrain.map").replaceAll(mark, "."), step);
  write("$uncut", read("$uncut")?.map((row) => row.replaceAll(mark, ".")), step);
  write(`terrain.legend.${mark}`, undefined, step);
}
