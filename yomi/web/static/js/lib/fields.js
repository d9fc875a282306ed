// Labelled controls, and errors shown beside them.

import { Refusal, superseded } from "./api.js";
import { closeSheet, h, icon, notice } from "./dom.js";

const idOf = (key) => `field-${key}`;

function wrap(key, label, control, ...more) {
  return h(
    "div.field",
    { "data-field": key, "data-label": label },
    h("label", { for: idOf(key) }, label),
    control,
    more,
  );
}

export function textField(key, label, value = "", attributes = {}) {
  const usual = { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  return wrap(key, label, h("input", { id: idOf(key), name: key, value, ...usual, ...attributes }));
}

export const areaField = (key, label, attributes) =>
  wrap(key, label, h("textarea", { id: idOf(key), name: key, spellcheck: "false", ...attributes }));

export function choiceField(key, label, options, value, attributes = {}, hint = "") {
  const items = Object.entries(options).map(([each, words]) =>
    h("option", { value: each, selected: each === value }, words),
  );
  return wrap(
    key,
    label,
    h("select", { id: idOf(key), name: key, ...attributes }, items),
    hint && h("small.muted", hint),
  );
}

export function flagField(key, label, checked, attributes = {}) {
  const box = h("input", { type: "checkbox", id: idOf(key), name: key, checked: Boolean(checked), ...attributes });
  return h("div.field.wide", { "data-field": key, "data-label": `“${label}”` }, h("label.flag", box, label));
}

/** Radio buttons drawn as one strip or, with the "tiles" look, as a list. */
export function segments(key, label, options, value, { look = "strip", unseen = false, ...attributes } = {}) {
  const items = Object.entries(options).map(([each, words]) =>
    h(
      "label",
      h("input", { type: "radio", id: idOf(`${key}-${each}`), name: key, value: each, checked: each === value }),
      words,
    ),
  );
  return h(
    "fieldset.field.wide",
    { "data-field": key, "data-label": label, ...attributes },
    h(unseen ? "legend.unseen" : "legend", label),
    h(`div.${look}`, items),
  );
}

/** A menu that does something when an item is picked. Each group is a label and its [words, action] pairs. */
export function picker(id, label, groups) {
  const actions = [];
  const item = ([words, action]) => h("option", { value: actions.push(action) }, words);
  const onchange = ({ target }) => {
    const action = actions[target.value - 1];
    target.value = "";
    action?.();
  };
  const onkeydown = (event) => {
    // On a closed menu these keys would pick an item at once.
    if (!/^(Arrow.*|Page.*|End|\S)$/.test(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.target.showPicker?.();
  };
  return h(
    "select.picker",
    { id, "aria-label": label, onchange, onkeydown },
    h("option", { value: "" }, `${label}…`),
    groups
      .filter(([, items]) => items.length)
      .map(([group, items]) => h("optgroup", { label: group }, items.map(item))),
  );
}

export function clearErrors(root) {
  for (const node of root.querySelectorAll(".error:not(.refusal)")) node.remove();
  for (const control of root.querySelectorAll("[aria-invalid]:not([data-refused])")) {
    control.removeAttribute("aria-invalid");
    control.removeAttribute("aria-describedby");
  }
}

/** Show an error beside the field that it names, and return that field if there is one. */
export function showError(root, error) {
  const fields = [...root.querySelectorAll("[data-field]")];
  const field = error.key && fields.find((each) => each.dataset.field === error.key);
  if (!field) return null;
  const words = h(
    "p.error",
    { id: `error-${error.key}`, role: "alert" },
    icon("warn"),
    h("span", sentence(field, error)),
  );
  if (field.parentNode.matches(".fields, .stats, .feature"))
    field.after(words); // It takes the whole row below.
  else if (field.matches(".rows"))
    field.prepend(words); // Its first control is the one marked, and its end may be screens away.
  else field.append(words);
  const control = field.querySelector("input, select, textarea");
  control?.setAttribute("aria-invalid", "true");
  control?.setAttribute("aria-describedby", `error-${error.key}`);
  field.closest("details")?.setAttribute("open", "");
  return field;
}

function sentence(field, { problem, sentence }) {
  if (sentence) return sentence;
  if (problem.startsWith("is missing")) return `${field.dataset.label} is needed.`;
  const words = problem.replaceAll("`", "");
  return /^(is|has|must|needs|cannot|could|holds|lists) /.test(words) ? `${field.dataset.label} ${words}` : words;
}

export function values(node) {
  const found = Object.fromEntries(new FormData(node));
  for (const box of node.querySelectorAll("[type=checkbox]")) found[box.name] = box.checked;
  return found;
}

/** A form that runs once at a time. `act` gets its values and the value of the button that was pressed. */
export function form(act, ...children) {
  const node = h("form.stack", { novalidate: true, onsubmit }, children);

  async function onsubmit(event) {
    event.preventDefault();
    if (node.ariaBusy === "true") return;
    node.ariaBusy = "true";
    clearErrors(node);
    try {
      await act(values(node), event.submitter?.value);
    } catch (error) {
      if (superseded(error)) return;
      if (!(error instanceof Refusal)) throw error;
      const field = showError(node, error);
      if (field) field.querySelector("input, select, textarea")?.focus();
      else node.appendChild(h("div.error", { role: "alert" }, explained(error))).scrollIntoView({ block: "nearest" });
    } finally {
      node.ariaBusy = "false";
    }
  }

  return node;
}

/** An error with no field on this screen. One about the fight points the way to Set up. */
export function explained(error) {
  const onclick = () => {
    closeSheet();
    document.querySelector(".preview .spread button")?.click();
  };
  return notice([
    error.message.replaceAll("`", ""),
    error.fault && [" ", h("a", { href: "#setup", onclick }, "Mend it in Set up.")],
  ]);
}

export const submit = (label, value = "", look = "primary") =>
  h("button", { type: "submit", class: look, value }, label);
