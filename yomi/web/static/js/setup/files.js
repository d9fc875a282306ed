// The whole fight: start from one, open a file, save it or download it.

import { complain, post } from "../lib/api.js";
import { button, closeSheet, download, fill, h, notice, sheet, toast } from "../lib/dom.js";
import { begin as takeUp, draft, origin, refile, setAside, title } from "./draft.js";
import { form, picker, submit, textField } from "../lib/fields.js";
import { ENCOUNTER, opened, source } from "./snapshots.js";
import { savedSheet } from "./saved.js";

export function resume(fight, redraw) {
  const displaced = takeUp(fight);
  const place = fight.system === ENCOUNTER ? "#encounter" : "#setup";
  if (location.hash === place) redraw();
  else location.hash = place;
  tellOfDisplaced(displaced);
}

export function tellOfDisplaced(displaced) {
  const menu = displaced?.system === ENCOUNTER ? "Open" : "Start from a fight";
  if (displaced) toast(`“${title(displaced)}” was not saved. It is kept under ${menu}.`);
}

export const notSaved = (redraw) => [
  "Not saved",
  setAside().map(({ draft: fight, when }) => [`${title(fight)}, ${when}`, () => resume(fight, redraw)]),
];

export function fileInput(redraw) {
  const input = h("input", {
    type: "file",
    hidden: true,
    onchange: () => {
      const [file] = input.files;
      if (file)
        post("upload", file).then(
          ({ keys, text }) => resume(opened(keys, "", text), redraw),
          (error) =>
            sheet(
              `${file.name} was not opened`,
              notice(error.message.replaceAll("`", "")),
              h("p", "If it holds monsters and not a fight, tap Paste stats, then Read a file."),
            ),
        );
      input.value = "";
    },
  });
  return input;
}

export function fileBar(editor) {
  const begin = (scenario, name) => resume(opened(scenario, name), editor.redraw);
  const listed = (wanted) =>
    editor.scenarios
      .filter(wanted)
      .map(({ name, about, saved, system }) => [
        saved && !system ? `${name} (unreadable)` : saved ? `${name}: ${about}` : about,
        () => post("library/scenario", { name }).then((scenario) => begin(scenario, saved ? name : ""), complain),
      ]);
  const bundled = (system) => listed((each) => !each.saved && each.system === system);
  const anySaved = [...editor.scenarios, ...editor.fighters].some((each) => each.saved);
  const input = fileInput(editor.redraw);
  const asFile = () => post("download", { scenario: draft(), ...source(origin()) }).then(download, complain);
  return h(
    "div.row",
    picker("pick-fight", "Start from a fight", [
      [
        "Yours",
        [...listed((each) => each.saved), ...(anySaved ? [["Rename or delete…", () => savedSheet(editor)]] : [])],
      ],
      notSaved(editor.redraw),
      ...Object.entries(editor.forms).map(([system, form]) => [form.title, bundled(system)]),
    ]),
    button("New fight", () => begin(editor.form.new), { id: "new" }),
    button("Open a file", () => input.click(), { id: "open" }),
    input,
    button("Save", () => saveSheet(editor), { id: "save" }),
    button("Download", asFile, { id: "download" }),
  );
}

function saveSheet(editor) {
  const clash = h("div.stack");
  const name = textField("name", "Name", origin()?.name || title(), { autofocus: true, oninput: () => fill(clash) });
  sheet(
    "Save this fight",
    form(
      async (given, pressed) => {
        const [scenario, from] = [draft(), origin()];
        const result = await post("save", {
          scenario,
          name: given.name,
          replace: pressed === "replace",
          ...source(from),
        });
        if (!result.saved && result.encounter) {
          return fill(
            clash,
            notice(`There is already an encounter called ${result.name}, and this would hide it. Change the name?`),
            submit("Save it anyway", "replace", ""),
          );
        }
        if (!result.saved) {
          return fill(
            clash,
            notice(
              result.name === from.name
                ? `${result.name} has been changed since you opened it. Change the name, or replace it.`
                : `There is already a fight called ${result.name}. Change the name, or replace it.`,
            ),
            submit("Replace it", "replace", ""),
          );
        }
        const kin = (other, fight) => fight.system === scenario.system && other.id === from.id;
        refile((other, fight) => kin(other, fight) && { ...from, name: result.name, was: scenario });
        await editor.reload();
        closeSheet();
        toast(`Saved as ${result.name}.`);
        editor.redraw();
      },
      name,
      h("p.muted", "It joins your list here, and the commands know it by the same name."),
      submit("Save"),
      clash,
    ),
  );
}
