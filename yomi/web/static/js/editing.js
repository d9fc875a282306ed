// A control for one key of the draft.

import { read, write } from "./draft.js";
import { choiceField, flagField, textField } from "./fields.js";

/** A value that is left empty, or as usual, is left out of the file. */
export function draftField({ key, label, kind, blank, options, usual }, editor) {
  const set = (value) => {
    write(key, value === usual || value === "" ? undefined : value);
    editor.changed();
  };
  const value = read(key) ?? usual;
  if (kind === "flag") return flagField(key, label, value, { onchange: ({ target }) => set(target.checked) });
  if (kind === "choice")
    return choiceField(key, label, options, value, { onchange: ({ target }) => set(target.value) });
  const typed = (text) => (text.trim() === "" ? "" : kind === "list" ? text.split(/[\s,;]+/).filter(Boolean) : text);
  return textField(key, label, Array.isArray(value) ? value.join(", ") : (value ?? ""), {
    placeholder: blank,
    inputmode: kind === "number" ? "numeric" : null,
    oninput: ({ target }) => set(typed(target.value)),
  });
}
