// The whole fight: start from one, open a file, save it or download it.

import { complain, post } from "./api.js";
import { button, closeSheet, download, fill, h, notice, sheet, toast } from "./dom.js";
import { begin as takeUp, draft, origin, refile, title } from "./draft.js";
import { form, picker, submit, textField } from "./fields.js";
import { aside, opened } from "./origins.js";
import { savedSheet } from "./saved.js";

export function fileBar(editor) {
  const resume = (fight) => {
    const displaced = takeUp(fight);
    editor.redraw();
    if (displaced) toast(`“${title(displaced)}” was not saved. It is kept under Start from a fight.`);
  };
  const begin = (scenario, name) => resume(opened(scenario, name));
  const listed = (wanted) =>
    editor.scenarios
      .filter(wanted)
      .map(({ name, about, saved, system }) => [
        saved && !system ? `${name} (unreadable)` : saved ? `${name}: ${about}` : about,
        () => post("library/scenario", { name }).then((scenario) => begin(scenario, saved ? name : ""), complain),
      ]);
  const bundled = (system) => listed((each) => !each.saved && each.system === system);
  const anySaved = [...editor.scenarios, ...editor.fighters].some((each) => each.saved);
  const input = h("input", {
    type: "file",
    hidden: true,
    onchange: () => {
      const [file] = input.files;
      if (file)
        post("upload", file).then(begin, (error) =>
          sheet(
            `${file.name} was not opened`,
            notice(error.message),
            h("p", "If it holds monsters and not a fight, tap Paste stats under a brawler, then Read a file."),
          ),
        );
      input.value = "";
    },
  });
  return h(
    "div.row",
    picker("pick-fight", "Start from a fight", [
      [
        "Yours",
        [...listed((each) => each.saved), ...(anySaved ? [["Rename or delete…", () => savedSheet(editor)]] : [])],
      ],
      ["Not saved", aside().map((fight) => [title(fight), () => resume(fight)])],
      ...Object.entries(editor.forms).map(([system, form]) => [form.title, bundled(system)]),
    ]),
    button("New fight", () => begin(editor.form.new), { id: "new" }),
    button("Open a file", () => input.click(), { id: "open" }),
    input,
    button("Save", () => saveSheet(editor), { id: "save" }),
    button("Download", () => post("download", { scenario: draft() }).then(download, complain), { id: "download" }),
  );
}

function saveSheet(editor) {
  const clash = h("div.stack");
  const name = textField("name", "Name", origin()?.name || title(), { autofocus: true, oninput: () => fill(clash) });
  sheet(
    "Save this fight",
    form(
      async (given, pressed) => {
        const [scenario, from] = [draft(), origin() ?? {}];
        const result = await post("save", {
          scenario,
          name: given.name,
          replace: pressed === "replace",
          opened: from.name,
          was: from.was ?? {},
        });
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
