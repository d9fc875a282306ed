// Edit situations as grids of outcomes: the attacker's moves down the side, the defender's along the top.

import { post } from "./api.js";
import { button, capital, closeSheet, fill, h, icon, sheet } from "./dom.js";
import { begin, draft, names } from "./draft.js";
import { areaField, choiceField, flagField, form, submit, textField } from "./fields.js";
import { HP, ROLES, newMove, newSituation, nothing, readGame, summary, writeGame } from "./gridded.js";
import { opened } from "./origins.js";

/** @import { Editor, Field } from "./controls.js" */
/** @import { Amounts, Counter, Outcome, Role, Situation, Typed } from "./gridded.js" */
/** @typedef {{ target: HTMLInputElement }} Typing */

const ENDINGS = { "": "Play goes on", attacker: "The attacker wins", defender: "The defender wins", draw: "A draw" };
const SIDE_KEYS = ["name", "hp", "max_hp", "health", "hit_points", "maxhp"].map((name) => ({ name }));
let edits = 0;

/** It also edits the keys `counters` and `start`. @param {Field} field @param {Editor} editor */
export function gridsField({ key, label }, editor) {
  const game = readGame();
  const root = h("div.field.wide.grids", { "data-field": key, "data-label": label });
  /** Words that follow the typing, which a redraw would interrupt. @type {Map<HTMLElement, () => string>} */
  const following = new Map();

  /** @param {HTMLElement} node @param {() => string} words */
  function live(node, words) {
    following.set(node, words);
    node.textContent = words();
    return node;
  }

  function save(step = `grids ${++edits}`) {
    writeGame(game, step);
    for (const [node, words] of following) node.isConnected ? live(node, words) : following.delete(node);
    editor.changed();
  }

  /** @param {() => unknown} change @param {() => void} redraw */
  const reshape =
    (change, redraw = draw) =>
    () => {
      change();
      save();
      redraw();
    };

  /** @param {string} name @param {string} words @param {Typed} value @param {(typed: string) => void} set */
  function typed(name, words, value, set, placeholder = "", id = name) {
    const oninput = (/** @type {Typing} */ { target }) => {
      set(target.value.trim());
      save(id);
    };
    const node = textField(id, words, String(value), { placeholder, oninput });
    node.dataset.field = name; // The server's mistakes do not say which of a pair's outcomes they are in.
    return node;
  }

  /** A name that is blank or taken is not used. @param {{ name: string }} thing @param {{ name: string }[]} others */
  function nameBox(thing, others, id = "", words = "") {
    const oninput = (/** @type {Typing} */ { target }) => {
      const name = target.value.trim().replace(/\s+/g, " ");
      const free = name && name !== "*" && !others.some((each) => each !== thing && each.name === name);
      target.ariaInvalid = free ? null : "true";
      if (!free) return;
      thing.name = name;
      save(id);
    };
    const onblur = (/** @type {Typing} */ { target }) => Object.assign(target, { value: thing.name, ariaInvalid: null });
    const plain = { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
    return h("input", { id, value: thing.name, "aria-label": words, oninput, onblur, ...plain });
  }

  /** @param {string} words @param {() => void} remove */
  const cross = (words, remove) => button(icon("close"), remove, { class: "quiet", "aria-label": `Remove ${words}` });

  /** @param {string} stem @param {{ name: string }[]} taken */
  function unused(stem, taken) {
    let number = taken.length + 1;
    while (taken.some(({ name }) => name === `${stem} ${number}`)) number++;
    return `${stem} ${number}`;
  }

  /** @param {Amounts} amounts @param {{ name: string }} gauge @param {string} name @param {() => string} words */
  function amountField(amounts, gauge, name, words, hint = "", id = name) {
    const node = typed(name, words(), amounts.get(gauge) ?? "", (text) => amounts.set(gauge, text), hint, id);
    live(node.querySelector("label"), words);
    return node;
  }

  /** @param {string} id @param {string} words @param {Situation | undefined} now @param {(picked: Situation) => void} set */
  function situationMenu(id, words, now, set, none = "") {
    const onchange = (/** @type {Typing} */ { target }) => {
      set(game.situations[Number(target.value)]);
      save();
    };
    const node = choiceField(id, words, none ? { "-1": none } : {}, "-1", { onchange });
    const option = (/** @type {Situation} */ each, /** @type {number} */ value) =>
      live(h("option", { value, selected: each === now }), () => each.name);
    node.querySelector("select").append(...game.situations.map(option));
    return node;
  }

  /** @param {Outcome[]} outcomes @param {string} path @param {string} id @param {() => void} redraw */
  function outcomesView(outcomes, path, id, redraw) {
    const evenOut = () => outcomes.forEach((each) => (each.chance = `1/${outcomes.length}`));
    const one = (/** @type {Outcome} */ outcome, /** @type {number} */ k) => {
      const set = (/** @type {Partial<Outcome>} */ given) => {
        Object.assign(outcome, given);
        save();
      };
      const changes = [HP, ...game.counters].flatMap((gauge, g) =>
        ROLES.map((role) =>
          amountField(
            outcome[role],
            gauge,
            `${path}.${role}.${gauge.name}`,
            () => `${capital(role)}'s ${gauge === HP ? "hit points" : gauge.name}`,
            gauge === HP ? "like -12 or -2d6" : "like +1",
            `${id}-${k}-${role}-${g}`,
          ),
        ),
      );
      const fields = h(
        "div.fields",
        outcomes.length > 1 &&
          typed(`${path}.chance`, "Chance", outcome.chance, (text) => (outcome.chance = text), "30%", `${id}-${k}`),
        outcomes.length > 1 && h("span"),
        changes,
        situationMenu(`${id}-${k}-next`, "Next", outcome.next, (next) => (outcome.next = next), "The same"),
        choiceField(`${id}-${k}-wins`, "Result", ENDINGS, outcome.wins, {
          onchange: (/** @type {Typing} */ { target }) => set({ wins: target.value }),
        }),
        flagField(`${id}-${k}-swap`, "The two swap roles", outcome.swap, {
          onchange: (/** @type {Typing} */ { target }) => set({ swap: target.checked }),
        }),
      );
      const drop = reshape(() => outcomes.splice(k, 1), redraw);
      return h("div.entry", fields, outcomes.length > 1 && cross(`outcome ${k + 1}`, drop));
    };
    const add = reshape(() => outcomes.push(nothing()) && evenOut(), redraw);
    return h(
      "div.field.rows",
      { "data-field": path, "data-label": "This pair" },
      outcomes.map(one),
      button("Add another way it can go", add, { id: `${id}-add` }),
    );
  }

  /** @param {Situation} situation @param {Role} role @param {number} index @param {string} id */
  function moveView(situation, role, index, id) {
    const { needs } = situation[role][index];
    const remove = reshape(() => {
      situation[role].splice(index, 1);
      for (const line of role === "attacker" ? [situation.cells] : situation.cells) line.splice(index, 1);
    });
    const path = `${key}.${situation.name}.${role}.needs`;
    return [
      h(
        "div.fields",
        game.counters.map((each, g) =>
          amountField(needs, each, `${path}.${each.name}`, () => `Needs ${each.name}`, "none", `${id}-needs-${g}`),
        ),
      ),
      button("Remove this move", remove, { disabled: situation[role].length === 1 }),
    ];
  }

  /** @param {Situation} situation @param {number} number */
  function situationView(situation, number) {
    const { attacker, defender, cells } = situation;
    const [id, panel] = [`grid-${number}`, h("div.stack")];
    /** A button that opens the panel under the grid. @param {string} own @param {() => unknown[]} view */
    const opener = (own, view) => {
      const node = button("", open, { id: own, "aria-expanded": "false" });
      function open() {
        const wanted = node.ariaExpanded !== "true";
        for (const each of grid.querySelectorAll("[aria-expanded]")) each.ariaExpanded = "false";
        node.ariaExpanded = String(wanted);
        fill(panel, wanted && view());
        panel.scrollIntoView({ block: "nearest" });
      }
      return node;
    };
    const heading = (/** @type {Role} */ role, /** @type {number} */ index) => {
      const [move, own] = [situation[role][index], `${id}-${role}-${index}`];
      const view = () => [
        h("label.field", `The ${role}'s move`, nameBox(move, situation[role], `${own}-name`, "The move's name")),
        moveView(situation, role, index, own),
      ];
      const needs = () => game.counters.filter((each) => Number(move.needs.get(each)));
      const words = () => [move.name, ...needs().map((each) => `(${move.needs.get(each)} ${each.name})`)].join(" ");
      return h("th", { scope: role === "attacker" ? "row" : "col" }, live(opener(own, view), words));
    };
    const cell = (/** @type {number} */ i, /** @type {number} */ j) => {
      const own = `${id}-${i}-${j}`;
      /** @returns {unknown[]} */
      const view = () => [
        h("h3", `${capital(attacker[i].name)} against ${defender[j].name}`),
        outcomesView(
          cells[i][j],
          `${key}.${situation.name}.outcomes.${attacker[i].name}.${defender[j].name}`,
          own,
          () => fill(panel, view()),
        ),
      ];
      return h(
        "td",
        live(opener(own, view), () => summary(cells[i][j], game)),
      );
    };
    const grid = h(
      "table",
      h(
        "tr",
        h("td.muted", "attacker ↓", h("br"), "defender →"),
        defender.map((_, j) => heading("defender", j)),
      ),
      attacker.map((_, i) =>
        h(
          "tr",
          heading("attacker", i),
          defender.map((_, j) => cell(i, j)),
        ),
      ),
    );
    const add = (/** @type {Role} */ role) => () => {
      const index = situation[role].push(newMove(unused("move", situation[role]))) - 1;
      if (role === "attacker") cells.push(defender.map(() => [nothing()]));
      else for (const row of cells) row.push([nothing()]);
      save();
      draw();
      document.getElementById(`${id}-${role}-${index}`)?.click();
      /** @type {HTMLInputElement} */ (document.getElementById(`${id}-${role}-${index}-name`)).select();
    };
    const remove = reshape(() => {
      game.situations.splice(number, 1);
      if (game.start === situation) game.start = game.situations[0];
    });
    return h(
      "section.situation",
      h(
        "div.named",
        nameBox(situation, game.situations, `${id}-name`, "The situation's name"),
        game.situations.length > 1 && cross("this situation", remove),
      ),
      h("div.scrolls", grid),
      panel,
      h(
        "div.row",
        ROLES.map((role) => button(`Add ${role}'s move`, add(role), { id: `${id}-add-${role}` })),
      ),
    );
  }

  /** @param {Counter} counter @param {number} number */
  function counterView(counter, number) {
    const id = `counter-${number}`;
    const level = (/** @type {"a" | "b"} */ side) =>
      typed(`${side}.${counter.name}`, `${names()[side]} starts with`, counter[side], (text) => (counter[side] = text), "0", `${id}-${side}`);
    return h(
      "div.entry",
      h(
        "div.fields",
        h("label.field", "Counter", nameBox(counter, [...SIDE_KEYS, ...game.counters], id, "The counter's name")),
        typed(`counters.${counter.name}.max`, "At most", counter.max, (text) => (counter.max = text), "", `${id}-max`),
        level("a"),
        level("b"),
      ),
      cross(
        "this counter",
        reshape(() => game.counters.splice(number, 1)),
      ),
    );
  }

  function draw() {
    const addSituation = () => game.situations.push(newSituation(unused("situation", game.situations)));
    const addCounter = () => game.counters.push({ name: unused("meter", game.counters), max: 2, a: "", b: "" });
    fill(
      root,
      h("p.muted", "Tap a cell to say what a pair of moves does, or a move to rename it."),
      game.situations.map(situationView),
      h("div.rows", { "data-field": "counters", "data-label": "Counters" }, game.counters.map(counterView)),
      h(
        "div.row",
        button("Add a situation", reshape(addSituation), { id: "add-situation" }),
        button("Add a counter", reshape(addCounter), { id: "add-counter" }),
        button("Paste a table of damage", () => pasteSheet(editor), { id: "paste-table" }),
      ),
      situationMenu("first", "It starts in", game.start, (start) => (game.start = start)),
    );
  }

  draw();
  return root;
}

/** @param {Editor} editor */
function pasteSheet(editor) {
  const paste = async (/** @type {{ text: string }} */ { text }) => {
    begin(opened(await post("from-table", { text, system: draft().system })));
    closeSheet();
    editor.redraw();
  };
  const placeholder = ",block,jump\nstrike,0,12\nthrow,7,-4";
  sheet(
    "Start from a table of damage",
    form(
      paste,
      areaField("text", "The table", { rows: 6, placeholder, autofocus: true }),
      h("p.muted", "Copy it from a spreadsheet. A number is what the row deals; below 0, what it takes."),
      submit("Make it a game"),
    ),
  );
}
