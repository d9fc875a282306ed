// The whole fight: start from one, open a file, save it or download it.

import { complain, post } from "./api.js";
import { button, closeSheet, download, fill, h, notice, sheet, toast } from "./dom.js";
import { draft, replace, title } from "./draft.js";
import { form, picker, submit, textField } from "./fields.js";

export function fileBar(editor) {
  const begin = (scenario) => {
    replace(scenario);
    editor.redraw();
  };
  const listed = (wanted) =>
    editor.scenarios
      .filter(wanted)
      .map(({ name, about, saved, system }) => [
        saved && !system ? `${name} (unreadable)` : saved ? `${name}: ${about}` : about,
        () => post("library/scenario", { name }).then(begin, complain),
      ]);
  const bundled = (system) => listed((each) => !each.saved && each.system === system);
  const input = h("input", {
    type: "file",
    accept: ".toml,.txt",
    hidden: true,
    onchange: () => {
      const [file] = input.files;
      if (file)
        post("upload", file).then(begin, (error) => sheet(`${file.name} was not opened`, notice(error.message)));
      input.value = "";
    },
  });
  return h(
    "div.row",
    picker("pick-fight", "Start from a fight", [
      ["Yours", listed((each) => each.saved)],
      ["Brawls", bundled("brawl")],
      ["Fisticuffs", bundled("fisticuffs")],
    ]),
    button("Open a file", () => input.click(), { id: "open" }),
    input,
    button("Save", () => saveSheet(editor), { id: "save" }),
    button("Download", () => post("download", { scenario: draft() }).then(download, complain), { id: "download" }),
  );
}

function saveSheet(editor) {
  const clash = h("div.stack");
  const name = textField("name", "Name", title(), { autofocus: true, oninput: () => fill(clash) });
  sheet(
    "Save this fight",
    form(
      async (given, pressed) => {
        const result = await post("save", { scenario: draft(), name: given.name, replace: pressed === "replace" });
        if (!result.saved) {
          return fill(
            clash,
            notice(`There is already a fight called ${result.name}. Change the name, or replace it.`),
            submit("Replace it", "replace", ""),
          );
        }
        closeSheet();
        toast(`Saved as ${result.name}.`);
        await editor.reload();
        editor.redraw();
      },
      name,
      h("p.muted", "It joins your list here, and the commands know it by the same name."),
      submit("Save"),
      clash,
    ),
  );
}
