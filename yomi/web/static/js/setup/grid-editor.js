// Edit situations as grids of outcomes: the attacker's moves down the side, the defender's along the top.

import { post } from "../lib/api.js";
import { markAgain, refuse } from "./check-report.js";
import { button, capital, closeSheet, fill, h, icon, sheet } from "../lib/dom.js";
import { draft, names, read, write } from "./draft.js";
import { areaField, choiceField, flagField, form, submit, textField } from "../lib/fields.js";
import { HP, ROLES, newMove, newSituation, nothing, readGame, summary, writeGame } from "./situations.js";

/** @import { Editor, Field } from "./controls.js" */
/** @import { Amounts, Counter, Move, Outcome, Role, Situation, Typed } from "./situations.js" */
/** @typedef {{ target: HTMLInputElement }} Typing */

const ENDINGS = { "": "Play goes on", attacker: "The attacker wins", defender: "The defender wins", draw: "A draw" };
const SIDE_KEYS = ["name", "hp", "max_hp", "health", "hit_points", "maxhp"];
const LONGEST_NAME = 200;
let edits = 0;

/** It also edits the keys `counters` and `start`. @param {Field} field @param {Editor} editor */
export function gridsField({ key, label }, editor) {
  const game = readGame();
  const root = h("div.field.wide.grids", { "data-field": key, "data-label": label });
  /** What follows the typing, which a redraw would interrupt. @type {Set<[HTMLElement, () => unknown]>} */
  const following = new Set();

  /** @param {HTMLElement} node @param {() => unknown} update */
  function follow(node, update) {
    following.add([node, update]);
    update();
    return node;
  }

  /** @param {HTMLElement} node @param {() => string} words */
  const live = (node, words) => follow(node, () => (node.textContent = words()));

  /** A mistake is shown by its key, which holds names. @param {HTMLElement} node @param {() => string} path */
  const keyed = (node, path, as = "field") => follow(node, () => (node.dataset[as] = path()));

  function save(step = `grids ${++edits}`) {
    writeGame(game, step);
    refresh();
    editor.changed();
  }

  function refresh() {
    for (const each of following) each[0].isConnected ? each[1]() : following.delete(each);
    if (!root.isConnected) document.removeEventListener("input", refresh);
  }

  /** @param {() => unknown} change @param {() => void} redraw */
  const reshape =
    (change, redraw = draw) =>
    () => {
      change();
      save();
      redraw();
    };

  /**
   * @param {string} id @param {() => string} path @param {() => string} words @param {Typed} value
   * @param {(typed: string) => void} set
   */
  function typed(id, path, words, value, set, placeholder = "") {
    const oninput = (/** @type {Typing} */ { target }) => {
      set(target.value.trim());
      save(id);
    };
    const node = textField(id, "", String(value), { placeholder, oninput });
    live(node.querySelector("label"), words);
    return keyed(node, path);
  }

  /**
   * While what is typed cannot be a name, the thing keeps the one that it had before.
   * @param {{ name: string }} thing @param {{ name: string }[]} others @param {string} id @param {string} noun
   * @param {string[]} reserved
   */
  function nameBox(thing, others, id, noun, reserved = []) {
    let before = thing.name;
    const objection = (/** @type {string} */ name) => {
      if (!name) return `A ${noun} needs a name`;
      if (others.some((each) => each !== thing && each.name === name)) return `There is already a ${noun} called ${name}`;
      return ["*", ...reserved].includes(name.toLowerCase().replace(/[\s-]+/g, "_")) ? `A ${noun} cannot be called ${name}` : "";
    };
    const oninput = () => {
      const name = input.value.trim().replace(/\s+/g, " ");
      const why = objection(name);
      thing.name = why ? before : name;
      refuse(input, slot, why && `${why}, so this one is still ${before}.`);
      save(id);
    };
    const plain = { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: "false", maxlength: LONGEST_NAME };
    const onblur = () => (before = thing.name);
    const input = h("input", { id, value: thing.name, "aria-label": `The ${noun}'s name`, oninput, onblur, ...plain });
    const slot = h("div");
    return h("div.name-box", input, slot);
  }

  /** @param {string} words @param {() => void} remove */
  const cross = (words, remove) => button(icon("close"), remove, { class: "quiet", "aria-label": `Remove ${words}` });

  /** @param {string} id @param {() => string} path @param {() => string} words @param {Amounts} amounts @param {{ name: string }} gauge */
  const amountField = (id, path, words, amounts, gauge, hint = "") =>
    typed(id, () => `${path()}.${gauge.name}`, words, amounts.get(gauge) ?? "", (text) => amounts.set(gauge, text), hint);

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

  /** @param {Outcome[]} outcomes @param {() => string} pair @param {string} id @param {() => void} redraw */
  function outcomesView(outcomes, pair, id, redraw) {
    const one = (/** @type {Outcome} */ outcome, /** @type {number} */ k) => {
      const path = () => (outcomes.length > 1 ? `${pair()}.${k + 1}` : pair());
      const set = (/** @type {Partial<Outcome>} */ given) => {
        Object.assign(outcome, given);
        save();
      };
      const changes = [HP, ...game.counters].flatMap((gauge, g) =>
        ROLES.map((role) =>
          amountField(
            `${id}-${k}-${role}-${g}`,
            () => `${path()}.${role}`,
            () => `${capital(role)}'s ${gauge === HP ? "hit points" : gauge.name}`,
            outcome[role],
            gauge,
            gauge === HP ? "-12 or -2d6" : "like +1",
          ),
        ),
      );
      const fields = h(
        "div.fields",
        outcomes.length > 1 &&
          typed(`${id}-${k}`, () => `${path()}.chance`, () => "Chance", outcome.chance, (text) => (outcome.chance = text), "like 30%"),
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
    const add = () => {
      const lone = outcomes.length === 1;
      if (lone) outcomes[0].chance = "50%";
      outcomes.push({ ...nothing(), chance: lone ? "50%" : "0%" });
      save();
      redraw();
      select(`field-${id}-${outcomes.length - 1}`);
    };
    return keyed(h("div.field.rows", outcomes.map(one), button("Add another way it can go", add, { id: `${id}-add` })), pair);
  }

  /** @param {Situation} situation @param {Role} role @param {Move} move @param {() => string} path @param {string} id */
  function moveView(situation, role, move, path, id) {
    const remove = reshape(() => {
      const index = situation[role].indexOf(move);
      situation[role].splice(index, 1);
      for (const line of role === "attacker" ? [situation.cells] : situation.cells) line.splice(index, 1);
    });
    return [
      h("label.field", `The ${role}'s move`, nameBox(move, situation[role], `${id}-name`, "move")),
      h(
        "div.fields",
        game.counters.map((each, g) =>
          amountField(`${id}-needs-${g}`, () => `${path()}.needs`, () => `Needs ${each.name}`, move.needs, each, "none"),
        ),
      ),
      button("Remove this move", remove, { disabled: situation[role].length === 1 }),
    ];
  }

  /** @param {Situation} situation @param {number} number */
  function situationView(situation, number) {
    const { attacker, defender, cells } = situation;
    const [id, panel] = [`grid-${number}`, h("div.stack")];
    const path = () => `${key}.${situation.name}`;
    /** A button that opens the panel under the grid. @param {string} own @param {() => string} opens @param {() => unknown[]} view */
    const opener = (own, opens, view) => {
      const node = button("", open, { id: own, "aria-expanded": "false" });
      function open() {
        const wanted = node.ariaExpanded !== "true";
        for (const each of grid.querySelectorAll("[aria-expanded]")) each.ariaExpanded = "false";
        node.ariaExpanded = String(wanted);
        fill(panel, wanted && view());
        markAgain();
        panel.scrollIntoView({ block: "nearest" });
      }
      return keyed(node, opens, "opens");
    };
    const heading = (/** @type {Role} */ role, /** @type {number} */ index) => {
      const [move, own] = [situation[role][index], `${id}-${role}-${index}`];
      const opens = () => `${path()}.${role}.${index + 1}`;
      const needs = () => game.counters.filter((each) => Number(move.needs.get(each)));
      const words = () => [move.name, ...needs().map((each) => `(${move.needs.get(each)} ${each.name})`)].join(" ");
      const node = opener(own, opens, () => moveView(situation, role, move, opens, own));
      return h("th", { scope: role === "attacker" ? "row" : "col" }, live(node, words));
    };
    const cell = (/** @type {number} */ i, /** @type {number} */ j) => {
      const [own, move, reply, outcomes] = [`${id}-${i}-${j}`, attacker[i], defender[j], cells[i][j]];
      const pair = () => `${path()}.outcomes.${move.name}.${reply.name}`;
      /** @returns {unknown[]} */
      const view = () => [
        h("h3", `${capital(move.name)} against ${reply.name}`),
        outcomesView(outcomes, pair, own, () => fill(panel, view())),
      ];
      return h(
        "td",
        live(opener(own, pair, view), () => summary(outcomes, game)),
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
      select(`${id}-${role}-${index}-name`);
    };
    const remove = reshape(() => {
      game.situations.splice(number, 1);
      if (game.start === situation) game.start = game.situations[0];
    });
    return h(
      "section.situation",
      h(
        "div.named",
        nameBox(situation, game.situations, `${id}-name`, "situation"),
        game.situations.length > 1 && cross("this situation", remove),
      ),
      h("div.scrolls", grid),
      ROLES.map((role) => keyed(h("div.slot"), () => `${path()}.${role}`)),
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
      typed(
        `${id}-${side}`,
        () => `${side}.${counter.name}`,
        () => `${names()[side]} starts with`,
        counter[side],
        (text) => (counter[side] = text),
        "0",
      );
    return h(
      "div.entry",
      h(
        "div.fields",
        h("label.field", "Counter", nameBox(counter, game.counters, id, "counter", SIDE_KEYS)),
        typed(`${id}-max`, () => `counters.${counter.name}.max`, () => "At most", counter.max, (text) => (counter.max = text)),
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
  document.addEventListener("input", refresh); // The fighters are named outside the grids.
  return root;
}

/** @param {string} id */
const select = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id)).select();

/** @param {string} stem @param {{ name: string }[]} taken */
function unused(stem, taken) {
  let number = taken.length + 1;
  while (taken.some(({ name }) => name === `${stem} ${number}`)) number++;
  return `${stem} ${number}`;
}

/** The table takes the place only of what yomi filled in itself. @param {Editor} editor */
function pasteSheet(editor) {
  const sample = JSON.stringify(read("situations")) === JSON.stringify(editor.form.new.situations);
  const paste = async (/** @type {{ text: string }} */ { text }) => {
    const game = await post("from-table", { text, system: draft().system });
    const step = `grids ${++edits}`;
    const others = sample ? {} : read("situations");
    const name = game.start in others ? unused(game.start, Object.keys(others).map((name) => ({ name }))) : game.start;
    const sides = ["a", "b"];
    const unchosen = (/** @type {string} */ side) => !read(`${side}.hp`) || (sample && read(`${side}.hp`) === editor.form.new[side].hp);
    if (sides.every(unchosen)) for (const side of sides) write(`${side}.hp`, game[side].hp, step);
    write("situations", { ...others, [name]: game.situations[game.start] }, step);
    write("start", name, step);
    closeSheet();
    editor.redraw();
  };
  const placeholder = ",block,jump\nstrike,0,12\nthrow,7,-4";
  sheet(
    "Paste a table of damage",
    form(
      paste,
      areaField("text", "The table", { rows: 6, placeholder, autofocus: true }),
      h("p.muted", "Copy it from a spreadsheet. A number is what the row deals; below 0, what it takes."),
      !sample && h("p.muted", "It is added as a situation, and play starts there."),
      submit("Use this table"),
    ),
  );
}
