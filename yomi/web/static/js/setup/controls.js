// The control for each kind of field. A rule set asks for one of `KINDS` by name, in its form.py.

import { button, h, icon } from "../lib/dom.js";
import { read, write } from "./draft.js";
import { draftField } from "./editing.js";
import { areaField } from "../lib/fields.js";
import { gridsField } from "./grid-editor.js";

/**
 * @typedef {object} Field As yomi/app/setup/form.py makes it.
 * @property {string} key
 * @property {string} label
 * @property {string} kind
 * @property {string} hint
 * @property {Field[]} columns
 */
/** @typedef {{ heading: string, fields: Field[] }} Group */
/**
 * @typedef {object} Editor What Set up lends to its parts.
 * @property {any} form The rule set's layout.
 * @property {Record<string, string | boolean>} usual What leaving each key out means.
 * @property {() => void} changed Call it after a `write`.
 * @property {() => void} redraw Or this, if fields come or go.
 * @property {() => Promise<void>} reload Fetches the saved things again.
 * @property {(name: string, summary: unknown, fields: unknown) => HTMLElement} fold
 */

const MOST_IN_A_ROW = 4;

/**
 * Each edits its key with `read` and `write`. A mistake is shown at the element whose `data-field` is its key.
 * @type {Record<string, (field: Field, editor: Editor) => HTMLElement>}
 */
const KINDS = { rows: rowsField, data: dataField, grids: gridsField, "in-grids": () => h("div", { hidden: true }) };

/** @param {Field} field @param {Editor} editor @param {string} prefix @returns {HTMLElement} */
export const control = (field, editor, prefix = "") =>
  (KINDS[field.kind] ?? draftField)({ ...field, key: prefix + field.key }, editor);

/** @param {Group[]} groups @param {Editor} editor @param {string} prefix */
export const inSight = (groups, editor, prefix = "") =>
  groups
    .filter(({ heading }) => !heading)
    .map(({ fields }) =>
      h(
        prefix && fields.length <= MOST_IN_A_ROW && !fields.some(({ kind }) => kind in KINDS)
          ? "div.stats"
          : "div.fields",
        { "--columns": fields.length },
        fields.map((field) => control(field, editor, prefix)),
      ),
    );

/** @param {Group[]} groups @param {Editor} editor @param {string} prefix */
export const folded = (groups, editor, prefix = "") =>
  groups
    .filter(({ heading }) => heading)
    .map(({ heading, fields }) =>
      editor.fold(
        prefix + heading,
        [prefix ? heading : h("h2", heading), h("small")],
        fields.map((field) => control(field, editor, prefix)),
      ),
    );

/** A short list of tables, such as allies. @param {Field} field @param {Editor} editor */
function rowsField({ key, label, hint, columns }, editor) {
  /** @returns {object[]} */
  const rows = () => read(key) ?? [];
  /** @param {object[]} next */
  const set = (next) => {
    write(key, next.length ? next : undefined, null);
    editor.redraw();
  };
  const add = () => {
    set([...rows(), {}]);
    document.getElementsByName(`${key}.${rows().length}.${columns[0].key}`)[0]?.focus();
  };
  return h(
    "div.field.wide.rows",
    { "data-field": key, "data-label": label },
    rows().map((_, i) =>
      h(
        "div.entry",
        { role: "group", "aria-label": `${label}, number ${i + 1}` },
        h(
          "div.fields",
          columns.map((column) => control(column, editor, `${key}.${i + 1}.`)),
        ),
        button(icon("close"), () => set(rows().toSpliced(i, 1)), {
          class: "quiet",
          "aria-label": `Remove number ${i + 1} of ${label}`,
        }),
      ),
    ),
    button(hint || `Add to ${label}`, add, { id: `add-${key}` }),
  );
}

/** Any other structure, as JSON. Text that is not yet JSON is kept as typed. @param {Field} field @param {Editor} editor */
function dataField({ key, label, hint }, editor) {
  const value = read(key) ?? "";
  const node = areaField(key, label, { rows: 6, placeholder: hint || "JSON" });
  const area = node.querySelector("textarea");
  area.value = typeof value === "string" ? value : JSON.stringify(value, null, 2);
  area.addEventListener("input", () => {
    write(key, parsed(area.value));
    editor.changed();
  });
  node.classList.add("wide");
  return node;
}

/** @param {string} text */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text.trim() ? text : undefined;
  }
}
