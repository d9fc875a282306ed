// A control for one key of the draft.

import { read, write } from "./draft.js";
import { choiceField, flagField, textField } from "../lib/fields.js";

/** A value that is left empty, or as usual, is left out of the file. */
export function draftField({ key, label, kind, hint, options, usual: plain }, editor) {
  const usual = () => editor.usual[key] ?? plain;
  const picked = kind === "flag" || kind === "choice";
  const set = (value) => {
    write(key, (picked && value === usual()) || value === "" ? undefined : value);
    editor.changed();
  };
  const value = read(key) ?? (picked ? usual() : "");
  if (kind === "flag") return flagField(key, label, value, { onchange: ({ target }) => set(target.checked) });
  if (kind === "choice")
    return choiceField(key, label, options, value, { onchange: ({ target }) => set(target.value) }, hint);
  const typed = (text) => (text.trim() === "" ? "" : text);
  return textField(key, label, Array.isArray(value) ? value.join(", ") : (value ?? ""), {
    placeholder: usual() || hint,
    "data-hint": hint,
    inputmode: kind === "number" ? "numeric" : null,
    oninput: ({ target }) => set(typed(target.value)),
  });
}
