// Read fighters from pasted text or from a file, and choose one.

import { post, Refusal } from "../lib/api.js";
import { bullets, button, capital, closeSheet, fill, h, notice, primary, sheet, toast } from "../lib/dom.js";
import { areaField, flagField, form, submit, values } from "../lib/fields.js";
import { finder } from "../lib/search-list.js";

/** @typedef {import("./snapshots.js").Keys} Keys */
/** @typedef {{ fighter: Keys, summary: string, assumed: string[], doubts: string[] }} Found */
/** @typedef {{ fighters: Found[], unread: string[] }} Reading */

const MOST_UNREAD = 10;
const LARGEST_PARTY = 12;

/** The text and what was last read outlast the dialog, so that the other fighter can come from them too. */
export const lastPaste = { text: "", /** @type {Reading | null} */ reading: null };

/**
 * @param {string} whom Such as "B" or "a foe".
 * @param {string} system
 * @param {() => Promise<unknown>} reload Fetches the saved fighters again.
 * @param {(fighter: Keys, news: string) => void} put
 * @param {(fighters: Keys[]) => Promise<unknown>} [putAll] For a party, which may be a whole roster.
 */
export function importSheet(whom, system, reload, put, putAll) {
  const results = h("div.stack");
  const onchange = () => chooser.files[0] && node.requestSubmit();
  const chooser = h("input", { type: "file", multiple: true, hidden: true, onchange });

  const refused = (/** @type {Error} */ error) => results.prepend(notice(error.message));

  /** Resolves to what became of them. @param {Keys[]} fighters */
  async function keep(fighters) {
    const { kept } = await post("keep", { fighters, system });
    await reload();
    if (kept.length === 1) return kept[0].note ? `${capital(kept[0].note)}.` : `Kept as ${kept[0].name}.`;
    const older = kept.flatMap((/** @type {{ older: string }} */ { older }) => older || []);
    const others = older.length > 1 ? ` and ${older.length - 1} more` : "";
    const aside = older.length ? ` What differed from them is still there, as ${older[0]}${others}.` : "";
    return `Kept ${kept.length} fighters. Pick from them in any fight.${aside}`;
  }

  /** @param {Keys} fighter */
  async function use(fighter) {
    const news = values(node).keep ? await keep([fighter]) : "";
    closeSheet();
    put(fighter, news);
  }

  /** @param {Keys[]} fighters */
  async function keepAll(fighters) {
    toast(await keep(fighters));
    closeSheet();
  }

  /** @param {Reading} reading */
  function show({ fighters, unread }) {
    const view = (/** @type {Found} */ found) => foundView(found, whom, (fighter) => use(fighter).catch(refused));
    const all = () => keepAll(fighters.map(({ fighter }) => fighter)).catch(refused);
    fill(
      results,
      putAll &&
        fighters.length > 1 &&
        fighters.length <= LARGEST_PARTY &&
        primary(`Add all ${fighters.length}`, () => putAll(fighters.map(({ fighter }) => fighter)).then(closeSheet, refused)),
      fighters.length > 1 && button(`Keep all ${fighters.length} for other fights`, all),
      finder(fighters, (found) => found.fighter.name, view),
      unread.slice(0, MOST_UNREAD).map((line) => notice(`Could not read ${line}`)),
      unread.length > MOST_UNREAD && notice(`${unread.length - MOST_UNREAD} more could not be read.`),
    );
  }

  /** @param {{ text: string }} given */
  async function readIt({ text }) {
    const files = [...chooser.files];
    chooser.value = "";
    fill(results);
    lastPaste.reading = null;
    show((lastPaste.reading = await (files.length ? post("import", joined(files)) : post("paste", { text }))));
    results.querySelector("[name=find], .primary")?.focus();
  }

  const text = areaField("text", "The text", {
    rows: 4,
    autofocus: true,
    placeholder: "A stat block, an old-school stat line, monster JSON or rows of a roster",
    oninput: () => (lastPaste.text = area.value),
  });
  const area = text.querySelector("textarea");
  area.value = lastPaste.text;
  const node = form(
    readIt,
    text,
    h(
      "div.row.even",
      submit("Read it", "", ""),
      button("Read a file", () => chooser.click()),
    ),
    flagField("keep", "Keep the fighter for other fights", false),
  );
  if (lastPaste.reading) show(lastPaste.reading);
  sheet("Paste a fighter", node, chooser, results);
  (results.querySelector("[name=find]") ?? area).select();
}

/** JSON files read as one, such as a party's sheets or Open5e's tables. @param {File[]} files */
function joined(files) {
  if (files.length > 1 && !files.every((file) => /\.json$/i.test(file.name))) {
    throw new Refusal({ message: "Choose one file at a time. Only JSON files can be read together." });
  }
  return new Blob(files);
}

/** @param {Found} found @param {string} whom @param {(fighter: Keys) => void} use */
const foundView = ({ fighter, summary, assumed, doubts }, whom, use) =>
  h(
    "div.inset.stack",
    h("p", h("b", fighter.name), `: ${summary}`),
    doubts.map((doubt) => notice(capital(doubt))),
    assumed.length > 0 && bullets(assumed.map(capital)),
    primary(`Use ${fighter.name} as ${whom}`, () => use(fighter)),
  );
