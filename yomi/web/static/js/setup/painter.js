// The map editor: pick a brush, then tap, drag or use the keys.

import { announce, button, capital, card, fill, h, icon, toast } from "../lib/dom.js";
import { read, write } from "./draft.js";
import { draftField } from "./editing.js";
import { picker, segments } from "../lib/fields.js";
import * as ground from "./ground.js";
import { WALL, find, isFighter, nameOf, scroller, square } from "../lib/map.js";
import { scrolledTo, sizeFields } from "./map-size.js";
import { swapTerrain } from "./swap.js";

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
let brush = "#";

/** `editor` has the library's `terrains`, the `form`, and `changed`, `redraw` and `take` from Set up. */
export function groundCard(editor) {
  const pick = picker("pick-ground", "Pick a terrain", [
    [
      "Terrains",
      editor.terrains.map(({ name }) => [
        capital(name),
        () => editor.take("terrain", name, (terrain) => swapTerrain(terrain, editor)),
      ]),
    ],
  ]);
  const head = h("header.spread", h("h2", "Ground"), pick);
  if (read("terrain.map")) return card("", head, painter(editor));
  const begin = () => {
    write("terrain.map", ground.BLANK_MAP, null);
    editor.redraw();
  };
  return card(
    "",
    head,
    h("p.muted", "Endless bare floor: no walls, drops or props."),
    h("div.row", button("Draw a map", begin, { id: "field-brush-#" })),
  );
}

function painter(editor) {
  const marks = [".", "#", "~", "A", "B", ...Object.keys(read("terrain.legend") ?? {})];
  if (!marks.includes(brush)) brush = "#";
  const features = ground.features();
  const brushes = Object.fromEntries(
    marks.map((mark) => [
      mark,
      [
        square(mark, features[mark], { "aria-hidden": true }),
        isFighter(mark) ? `Move ${mark}` : capital(nameOf(mark, features[mark])),
      ],
    ]),
  );
  const palette = segments("brush", "Pick a brush, then tap the squares", brushes, brush, {
    look: "brushes",
    onchange: ({ target }) => (brush = target.value),
  });
  const attempt = (change) => () => {
    const refusal = change();
    return refusal ? toast(refusal) : editor.redraw();
  };
  const add = (kind) =>
    button(
      `+ ${capital(kind)}`,
      attempt(() => {
        const mark = ground.addFeature(kind);
        brush = mark ?? brush;
        return mark ? "" : "The legend is full. Remove something first.";
      }),
      { id: `add-${kind}`, class: "quiet" },
    );
  const frame = h("div.field", { "data-field": "terrain.map", "data-label": "The map" });
  const draw = () => {
    const map = canvas(editor, palette);
    fill(frame, scroller(map, {}, scrolledTo(map)));
  };
  const size = sizeFields(editor.form.largest_map, () => {
    draw();
    editor.changed();
  });
  draw();
  palette.lastChild.append(...Object.keys(ground.NEW_FEATURES).map(add));
  return [
    size,
    palette,
    frame,
    h("p.muted.keys-only", { id: "map-keys" }, "On the map, arrow keys move, Space paints, and 1 to 9 pick a brush."),
    marks.slice(5).map((mark) => featureRow(mark, editor, draw)),
  ];
}

function canvas(editor, palette) {
  let shown = ground.grid();
  let cursor = find(shown, "A");
  let stroke = null;

  const cell = (mark, r, c, features) =>
    square(mark, features[mark] ?? WALL, {
      role: "gridcell",
      tabindex: r === cursor[0] && c === cursor[1] ? 0 : -1,
      "data-at": `${r},${c}`,
      "aria-label": `Row ${r + 1}, column ${c + 1}: ${nameOf(mark, features[mark] ?? WALL)}`,
    });
  const features = ground.features();
  const map = h(
    "div.map.canvas",
    { role: "grid", "aria-label": "Map", "aria-describedby": "map-keys", "--columns": shown[0].length },
    shown.map((row, r) =>
      h(
        "div",
        { role: "row" },
        row.map((mark, c) => cell(mark, r, c, features)),
      ),
    ),
  );
  const at = ([r, c]) => map.children[r]?.children[c];
  const under = (event) => event.target.closest("[data-at]")?.dataset.at.split(",").map(Number);

  function moveTo(place) {
    if (!at(place)) return;
    at(cursor).tabIndex = -1;
    cursor = place;
    at(cursor).tabIndex = 0;
    at(cursor).focus();
  }

  function paint(place, step = null) {
    if (!place) return;
    const path = stroke && !isFighter(brush) ? between(cursor, place) : [place];
    const refusal = path.map((each) => ground.paint(...each, brush, step)).at(-1);
    if (refusal && !stroke) toast(refusal);
    const [now, features] = [ground.grid(), ground.features()];
    const moved = String(now) !== String(shown);
    now.forEach((row, r) =>
      row.forEach((mark, c) => mark !== shown[r][c] && at([r, c]).replaceWith(cell(mark, r, c, features))),
    );
    shown = now;
    moveTo(place);
    if (moved) editor.changed();
  }

  // A mouse paints as it drags. A finger paints by tapping, so that a drag still scrolls the page.
  let [mouse, inside] = [false, true];
  map.addEventListener("pointerdown", (event) => {
    mouse = event.pointerType === "mouse";
    if (!mouse || event.button) return;
    event.preventDefault();
    const step = Symbol();
    paint(under(event), step);
    [stroke, inside] = [step, true];
    addEventListener("pointerup", () => (stroke = null), { once: true });
  });
  map.addEventListener("pointerleave", () => (inside = !stroke));
  map.addEventListener("pointerover", (event) => {
    const place = stroke && event.buttons && under(event);
    if (!place) return;
    if (!inside) moveTo(place); // A stroke that went round the outside draws no line across the map.
    inside = true;
    paint(place, stroke);
  });
  map.addEventListener("click", (event) => (mouse && event.detail) || paint(under(event)));
  map.addEventListener("keydown", (event) => {
    const [step, chosen] = [STEPS[event.key], /^[1-9]$/.test(event.key) && palette.elements[event.key - 1]];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (step) moveTo([cursor[0] + step[0], cursor[1] + step[1]]);
    else if (event.key === " " || event.key === "Enter") paint(cursor);
    else if (chosen?.type === "radio") {
      [chosen.checked, brush] = [true, chosen.value];
      announce(`Brush: ${chosen.parentNode.lastChild.textContent}`);
    } else return;
    event.preventDefault();
  });
  return map;
}

/** A fast drag reports only some of the squares that it crosses. */
function between([r, c], [row, column]) {
  const steps = Math.max(Math.abs(row - r), Math.abs(column - c), 1);
  return Array.from({ length: steps }, (_, i) => [
    Math.round(r + ((row - r) * (i + 1)) / steps),
    Math.round(c + ((column - c) * (i + 1)) / steps),
  ]);
}

function featureRow(mark, editor, drawMap) {
  const feature = ground.features()[mark];
  const field = (key, label, kind = "text") =>
    draftField({ key: `terrain.legend.${mark}.${key}`, label, kind, usual: false }, editor);
  const remove = () => {
    ground.removeFeature(mark);
    editor.redraw();
  };
  const name = field("name", capital(feature.kind));
  const cross = button(icon("close"), remove, { class: "quiet", "aria-label": `Remove ${nameOf(mark, feature)}` });
  name.addEventListener("input", () => {
    const now = nameOf(mark, ground.features()[mark]);
    const label = document.getElementById(`field-brush-${mark}`).parentNode;
    label.lastChild.replaceWith(capital(now));
    cross.ariaLabel = `Remove ${now}`;
    drawMap();
  });
  return h(
    "div.feature",
    square(mark, feature, { "aria-hidden": true }),
    name,
    ["hazard", "prop"].includes(feature.kind) ? field("damage", "Damage") : h("span"),
    cross,
    feature.kind === "prop" && field("reusable", "Never runs out", "flag"),
  );
}
