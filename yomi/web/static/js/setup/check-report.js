// Shows what the server's check of the draft found: mistakes, what blanks mean, and what is folded and in force.

import { button, capital, fill, h, icon, notice } from "../lib/dom.js";
import { read } from "./draft.js";
import { clearErrors, showError } from "../lib/fields.js";

/** @typedef {{ key: string, place: string, sentence: string, missing: boolean }} Fault */
/** @typedef {{ key: string, owner: string, words: string }} InForce */
/** @typedef {{ faults: Fault[], usual: Record<string, string | boolean>, in_force: InForce[] }} Checked */

/** Characters. On a phone the list lies over the fields that it names. */
const LONGEST_LIST = 72;

/** @param {HTMLElement} root @param {string} key @returns {HTMLElement | null} */
const fieldAt = (root, key) => root.querySelector(`[data-field="${CSS.escape(key)}"]`);

/** The button that opens the field of this key, in a grid. @param {HTMLElement} root @param {string} key */
const openerOf = (root, key) =>
  [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll("[data-opens]"))]
    .filter(({ dataset }) => `${key}.`.startsWith(`${dataset.opens}.`))
    .sort((one, other) => String(other.dataset.opens).length - String(one.dataset.opens).length)[0];

/** Mark the last mistakes again, after fields have come or gone. */
export let markAgain = () => {};

/** @param {HTMLElement} root @param {Checked} checked */
export function showChecked(root, { faults, usual, in_force: inForce }) {
  markFaults(root, faults);
  for (const [key, value] of Object.entries(usual)) showUsual(root, key, value);
  for (const fold of root.querySelectorAll("details")) {
    const count = inForce.filter(({ key }) => fieldAt(fold, key)).length;
    fold.querySelector("summary small")?.replaceChildren(count ? `${count} set` : "");
  }
}

/** A field that is only waiting to be filled in is outlined, and not told off. @param {HTMLElement} root @param {Fault[]} faults */
export function markFaults(root, faults) {
  markAgain = () => markFaults(root, faults);
  clearErrors(root);
  for (const fault of faults) {
    const [field, opener] = [fieldAt(root, fault.key), openerOf(root, fault.key)];
    const input = field?.querySelector("input");
    if (opener) opener.ariaInvalid = "true";
    if (fault.missing && input && !field?.closest("details")) input.ariaInvalid = "true";
    else if (field) showError(root, fault);
    else opener?.closest(".scrolls")?.after(h("p.error", icon("warn"), h("span", `Check ${fault.place}.`)));
  }
}

/**
 * Say in `slot` why what is typed in `input` was not taken. With no `words`, it was.
 * @param {HTMLElement} input @param {HTMLElement} slot @param {string} words
 */
export function refuse(input, slot, words) {
  input.ariaInvalid = words ? "true" : null;
  input.toggleAttribute("data-refused", Boolean(words));
  fill(slot, words && h("p.error.refusal", { role: "alert" }, icon("warn"), h("span", words)));
}

/** @param {HTMLElement} root @param {string} key @param {string | boolean} usual */
function showUsual(root, key, usual) {
  const input = root.querySelector(`[name="${CSS.escape(key)}"]`);
  if (input instanceof HTMLSelectElement) input.value = read(key) ?? usual;
  else if (!(input instanceof HTMLInputElement)) return;
  else if (input.type === "checkbox") input.checked = read(key) ?? usual;
  else input.placeholder = String(usual || (input.dataset.hint ?? ""));
}

/** @param {HTMLElement | null} field */
function goTo(field) {
  field?.closest("details")?.setAttribute("open", "");
  (field?.querySelector(".error") ?? field)?.scrollIntoView({ block: "center" });
  /** @type {HTMLElement | null | undefined} */ (field?.querySelector("input, select, textarea"))?.focus({
    preventScroll: true,
  });
}

/** What stands in place of the answer. @param {HTMLElement} root @param {Fault[]} faults */
export function faultsView(root, faults) {
  const wrong = faults.filter(({ missing }) => !missing);
  const named = wrong.length ? wrong : faults;
  const { key } = named[0];
  if (!fieldAt(root, key) && !openerOf(root, key)) return notice(named[0].sentence);
  const showMe = () => {
    if (!fieldAt(root, key)) openerOf(root, key)?.click();
    goTo(fieldAt(root, key));
  };
  const places = named.map(({ place }) => place);
  if (places.length > 1 && places.join(", ").length > LONGEST_LIST)
    places.splice(1, Infinity, `${places.length - 1} more`);
  const list = new Intl.ListFormat("en-GB").format(places);
  return h(
    "div.spread.titled",
    wrong.length ? notice(`Check ${list}.`) : h("p.muted", `Fill in ${list}.`),
    button("Show me", showMe),
  );
}

/** For beside the answer. With the form at `root`, a tap opens the field. @param {InForce[]} inForce @param {HTMLElement} [root] */
export function inForceView(inForce, root) {
  const item = (/** @type {InForce} */ { key, owner, words }, /** @type {number} */ i) => {
    const first = owner !== inForce[i - 1]?.owner;
    const shown = first && !owner ? capital(words) : words;
    const onclick = () => root && goTo(fieldAt(root, key));
    return [
      i > 0 && (first ? ". " : ", "),
      first && owner && `${owner}: `,
      root ? h("a", { href: "#setup", onclick }, shown) : shown,
    ];
  };
  return inForce.length > 0 && h("p.in-force", h("b", "Also in force. "), inForce.map(item), ".");
}
