// A fighter's card in Set up: pick one, paste one, or type the numbers.

import { post } from "./api.js";
import { bullets, button, capital, closeSheet, fill, h, notice, sheet, toast, token } from "./dom.js";
import { draft, read, write } from "./draft.js";
import { draftField } from "./editing.js";
import { areaField, flagField, form, picker, submit, values } from "./fields.js";

const MOST_LISTED = 50;

export function fighterCard(side, editor) {
  const field = (spec) => draftField({ ...spec, key: `${side}.${spec.key}` }, editor);
  const brawl = draft().system === "brawl";
  const extras = Object.entries(editor.form.extras).map(([heading, specs]) => {
    const used = specs.filter((spec) => ![undefined, spec.usual].includes(read(`${side}.${spec.key}`)));
    return editor.fold(
      `${side} ${heading}`,
      [heading, used.length > 0 && h("small", `${used.length} set`)],
      specs.map(field),
    );
  });
  return h(
    "section.card",
    { "aria-label": `Fighter ${side.toUpperCase()}` },
    h("div.named", token(side), field({ key: "name", label: "Name", kind: "text", blank: side.toUpperCase() })),
    h(
      "div.row",
      pickFighter(side, editor, brawl),
      brawl && button("Paste stats", () => pasteSheet(side, editor), { id: `paste-${side}` }),
    ),
    h("div.stats", { "--columns": brawl ? 4 : 3 }, editor.form.fighter.map(field)),
    h("div", extras),
  );
}

function put(side, fighter, editor) {
  write(side, fighter, null);
  editor.redraw();
}

function pickFighter(side, editor, brawl) {
  const listed = (saved) =>
    editor.fighters
      .filter((each) => each.saved === saved)
      .map(({ name, about }) => [`${capital(name)}: ${about.split(",")[0]}`, () => editor.take("fighter", name, side)]);
  const duellists = editor.duellists.map(({ fighter, from }) => [
    `${fighter.name ?? "Unnamed"} (${from})`,
    () => put(side, { ...fighter, holding: undefined }, editor),
  ]);
  return picker(
    `pick-${side}`,
    "Pick a fighter",
    brawl
      ? [
          ["Yours", listed(true)],
          ["Bundled", listed(false)],
        ]
      : [["From duels", duellists]],
  );
}

function pasteSheet(side, editor) {
  const results = h("div.stack");
  const use = async (fighter) => {
    try {
      if (values(node).keep) {
        const { name, note } = await post("keep", { fighter });
        toast(note ? `${capital(note)}.` : `Kept as ${name}.`);
        await editor.reload();
      }
      closeSheet();
      put(side, fighter, editor);
    } catch (error) {
      results.append(notice(error.message));
    }
  };
  const node = form(
    async ({ text }) => {
      fill(results);
      const { fighters, unread } = await post("paste", { text });
      fill(
        results,
        fighters.slice(0, MOST_LISTED).map(({ fighter, summary, assumed }) =>
          h(
            "div.inset.stack",
            h("p", h("b", fighter.name), `: ${summary}`),
            assumed.length > 0 && bullets(assumed.map((note) => `Assumed: ${note}`)),
            button(`Use ${fighter.name} as ${side.toUpperCase()}`, () => use(fighter), { class: "primary" }),
          ),
        ),
        fighters.length > MOST_LISTED &&
          notice(`Only the first ${MOST_LISTED} are listed. “yomi import --save” keeps them all.`),
        unread.slice(0, MOST_LISTED).map((line) => notice(`Could not read ${line}`)),
      );
      results.querySelector("button").focus();
    },
    areaField("text", "The text", {
      rows: 6,
      autofocus: true,
      placeholder: "A stat block, an old-school stat line, monster JSON or rows of a roster",
    }),
    flagField("keep", "Keep the fighter for other fights", false),
    submit("Read it", "", ""),
  );
  sheet("Paste a fighter", node, results);
}
