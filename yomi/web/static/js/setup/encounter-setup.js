// Set up an encounter: the party, its foes and the ground, beside who should take on whom.

import { Refusal, complain, get, post, superseded } from "../lib/api.js";
import { bullets, button, capital, card, closeSheet, download, fill, h, icon, notice, sheet, table, toast } from "../lib/dom.js";
import { draftOf, followOthers, keep } from "./draft.js";
import { choiceField, clearErrors, flagField, form, picker, submit, textField } from "../lib/fields.js";
import { fileInput, notSaved, resume } from "./files.js";
import { shareButton } from "./links.js";
import { recall, remember } from "../lib/memory.js";
import { ENCOUNTER, keysOf, opened, source } from "./snapshots.js";
import { fighterSheet, getShelf, partySheet, recruiting } from "./recruit.js";
import { SCENE, aimFields, personSummary } from "./scene-setup.js";
import { carryOn } from "../train/train.js";

/**
 * @typedef {import("./recruit.js").Keys} Keys
 * @typedef {{ a: string, b: string, shown: string, flags: string[] }} Matchup
 * @typedef {{ matchups: Matchup[], kinds: Record<string, string>, noun: string, lines: string[], notes: string[] }} Matchups
 */

const PAUSE_MS = 400;
const [OWN_MAP, PAINTED] = ["(its own)", "(painted)"];
const BRAWL = "brawl";
const ONE_SIDED = "Add somebody to each side.";
const EMPTY = { system: ENCOUNTER, party: [], foes: [] };

const encounter = () => keysOf(draftOf(ENCOUNTER));
const hasBothSides = () => encounter().party.length > 0 && encounter().foes.length > 0;
const rulesetOf = (/** @type {Keys} */ keys) => keys.ruleset ?? BRAWL;
const ruling = (/** @type {string} */ key) => key.replace("rules.", "");

/**
 * @param {HTMLElement} root
 * @param {{ menus: { forms: Record<string, any> }, signal: AbortSignal, onReturn: (act: () => void) => void }} context
 */
export async function prepare(root, { menus, signal, onReturn }) {
  /** @type {Keys} */
  let draft = draftOf(ENCOUNTER);
  const shelf = await getShelf(rulesetOf(draft), signal);
  const { unfinished } = await get("encounters", signal);
  /** @type {Keys[]} */
  const past = [];
  const [fields, preview] = [h("div.stack"), h("div.stack", { "aria-live": "polite" })];
  const start = startForm(signal);
  const undo = button([icon("undo"), "Undo"], () => show(past.pop() ?? draft), { id: "undo", class: "quiet" });
  const layout = menus.forms[BRAWL];
  /** @type {(import("./controls.js").Field & { options: Record<string, string> })[]} */
  const rulings = layout.fight.flatMap((/** @type {any} */ group) => (group.heading ? [] : group.fields));
  const rules = () => ({ ...layout.new.rules, ...draft.rules });
  let [timer, solving] = [0, new AbortController()];
  signal.addEventListener("abort", stop);

  function stop() {
    clearTimeout(timer);
    solving.abort();
  }

  /** @param {Keys} next */
  function replace(next) {
    past.push(draft);
    show(next);
  }

  const redraw = () => replace(draftOf(ENCOUNTER));

  /** @param {Keys} changes */
  const change = (changes) => replace({ ...draft, ...changes });

  /** @param {Keys} next */
  function show(next) {
    if (next !== draftOf(ENCOUNTER)) keep(next);
    draft = next;
    if (rulesetOf(draft) !== shelf.system) return restock();
    fill(fields, opening(), partyCard(), sideCard("Foes", "foes"), settingCard());
    start.querySelector("[data-field=lean]").hidden = shelf.system === SCENE;
    undo.disabled = !past.length;
    clearErrors(root);
    stop();
    preview.ariaBusy = "true";
    timer = setTimeout(compare, PAUSE_MS);
  }

  function restock() {
    stop();
    preview.ariaBusy = "true";
    getShelf(rulesetOf(draft), signal).then((found) => {
      Object.assign(shelf, found);
      show(draft);
    }, complain);
  }

  async function compare() {
    solving = new AbortController();
    try {
      if (shelf.system === BRAWL) {
        const { usual } = await post("check", { scenario: { system: BRAWL, rules: rules() } }, solving.signal);
        for (const { key } of rulings) fields.querySelector(`[name="${key}"]`).value = rules()[ruling(key)] ?? usual[key];
      }
      fill(preview, await compared(solving.signal));
    } catch (error) {
      if (superseded(error)) return;
      fill(preview, notice(/** @type {Error} */ (error).message.replaceAll("`", "")));
    }
    preview.ariaBusy = "false";
  }

  function opening() {
    const chooser = fileInput(redraw);
    const known = shelf.encounters.map(({ name, about }) => [
      about || name,
      () => post("prepare/open", { name }, signal).then((keys) => resume(opened(keys, name), redraw), complain),
    ]);
    const empty = (/** @type {Keys} */ more) => () => resume(opened({ ...EMPTY, ...more }), redraw);
    const others = [
      ["An empty one", empty({})],
      ["An empty Feng Shui scene", empty({ ruleset: SCENE })],
      ["A file", () => chooser.click()],
    ];
    return h("div.row", picker("open-encounter", "Open", [["Encounters", known], notSaved(redraw), ["Other", others]]), chooser);
  }

  function settingCard() {
    const asFile = () =>
      post("prepare/download", { encounter: encounter(), ...source(draft.$origin) }, signal).then(download, complain);
    const own = typeof draft.terrain === "object";
    const grounds = {
      ...(own && { [OWN_MAP]: "Its own map" }),
      ...Object.fromEntries(shelf.terrains.map(({ name }) => [name, capital(name)])),
      [PAINTED]: "The map drawn in the workshop",
    };
    const onGround = (/** @type {{ target: HTMLSelectElement }} */ { target }) => {
      const { terrain } = draftOf(shelf.system);
      if (target.value !== PAINTED) return change({ terrain: target.value });
      if (terrain?.map) return change({ terrain });
      toast("Tap Workshop, draw a brawl's map there, and come back.");
      show(draft);
    };
    const rulingField = (/** @type {(typeof rulings)[0]} */ { key, label, options }) =>
      choiceField(key, label, options, rules()[ruling(key)] ?? fields.querySelector(`[name="${key}"]`)?.value, {
        onchange: (/** @type {{ target: HTMLSelectElement }} */ { target }) =>
          change({ rules: { ...draft.rules, [ruling(key)]: target.value } }),
      });
    const onUnarmed = (/** @type {{ target: HTMLInputElement }} */ { target }) =>
      change({ unarmed: target.checked || undefined });
    const saved = shelf.parties.find(({ name }) => name === draft.party);
    const onTitle = (/** @type {{ target: HTMLInputElement }} */ { target }) =>
      keep((draft = { ...draft, title: target.value }));
    return card(
      "",
      h(
        "div.fields",
        textField("title", "Title", draft.title ?? "", { placeholder: "optional", oninput: onTitle }),
        shelf.system === SCENE
          ? aimFields(draft, Array.isArray(draft.party) ? draft.party : (saved?.members ?? []), (next) => change({ rules: next }))
          : [
              choiceField("terrain", "Ground", grounds, own ? OWN_MAP : (draft.terrain ?? "open"), { onchange: onGround }),
              rulings.map(rulingField),
              flagField("unarmed", "Unarmed", draft.unarmed, { onchange: onUnarmed }),
            ],
      ),
      h("div.row.even", button("Download", asFile), shareButton(encounter)),
    );
  }

  /** @param {string} heading @param {"party" | "foes"} key @param {unknown[]} more */
  function sideCard(heading, key, ...more) {
    /** @type {Keys[]} */
    const entries = draft[key];
    const foe = key === "foes";
    const row = (/** @type {Keys} */ each, /** @type {number} */ i) => {
      const put = (/** @type {Keys} */ keys) => change({ [key]: entries.with(i, keys) });
      const count = each.count ?? 1;
      const fewer = () => (count > 1 ? put({ ...each, count: count - 1 }) : change({ [key]: entries.toSpliced(i, 1) }));
      const about = shelf.system === SCENE ? personSummary(each) : `${each.hp} hp, Str ${each.str} Dex ${each.dex} Con ${each.con}`;
      return h(
        "div.listed",
        button([h("b", count > 1 ? `${count} × ${each.name}` : each.name), h("small.muted", about)], () => fighterSheet(each, foe, shelf, put), { class: "quiet" }),
        button("−", fewer, { id: `fewer-${key}-${i}`, "aria-label": `${count > 1 ? "One fewer" : "Remove"} ${each.name}` }),
        foe && button("+", () => put({ ...each, count: count + 1 }), { id: `more-${i}`, "aria-label": `One more ${each.name}` }),
      );
    };
    const add = (/** @type {Keys[]} */ ...added) =>
      change({ [key]: foe ? added.reduce(reinforced, draft[key]) : [...draft[key], ...added] });
    return card(heading, entries.map(row), recruiting(foe, shelf, add), more);
  }

  function partyCard() {
    const saved = shelf.parties.map(({ name, about }) => [`${name}: ${about}`, () => change({ party: name })]);
    const pick = saved.length > 0 && picker("pick-party", "Use a saved party", [["Saved", saved]]);
    if (Array.isArray(draft.party)) {
      const ids = draft.party.map((/** @type {Keys} */ { member }) => member);
      const from = shelf.parties.find(({ members }) => members.some(({ member }) => ids.includes(member)));
      const save = draft.party.length > 0 && button("Save the party", () => partySheet(from?.name ?? "", keepParty));
      return sideCard("The party", "party", (pick || save) && h("div.row", pick, save));
    }
    const party = shelf.parties.find(({ name }) => name === draft.party);
    const rest = async () => {
      Object.assign(shelf, await post("prepare/rest", { name: draft.party, system: shelf.system }, signal));
      show(draft);
      toast("The party has rested.");
    };
    const erase = async () => {
      Object.assign(shelf, await post("prepare/delete", { name: draft.party, system: shelf.system }, signal));
      closeSheet();
      change({ party: party?.members ?? [] });
    };
    const warning = "Its wounds are forgotten. Its members stay in this encounter, and can be saved again.";
    return card(
      draft.party,
      h("p", party?.about ?? "This party is no longer saved."),
      h(
        "div.row",
        party?.hurt && button("Rest", () => rest().catch(complain)),
        button("Change who is in it", () => change({ party: party?.members ?? [] })),
        party && button("Delete", () => sheet(`Delete ${party.name}?`, form(erase, h("p", warning), submit("Delete it")))),
        pick,
      ),
    );
  }

  /** @param {{ name: string, replace: boolean }} given */
  async function keepParty(given) {
    const kept = await post("prepare/party", { ...given, party: draft.party, system: shelf.system }, signal);
    Object.assign(shelf, await getShelf(shelf.system, signal));
    closeSheet();
    change({ party: kept.name });
  }

  fill(
    root,
    h("header", h("div.spread", h("h1", "An encounter"), undo), h("p.muted", "A whole party against its foes, turn by turn.")),
    unfinished && carryOn("encounter", unfinished.title, `#table/${unfinished.id}`),
    h(
      "div.columns",
      fields,
      h("div.stack", card("", start), card("Who should take on whom", preview)),
    ),
  );
  show(draft);
  followOthers(redraw, { signal, onReturn });
}

/** @param {AbortSignal} signal */
function startForm(signal) {
  const start = async (/** @type {{ real: boolean, lean: boolean }} */ { real, lean }) => {
    if (!hasBothSides()) throw new Refusal({ message: ONE_SIDED });
    remember("table", { ...recall("table"), real });
    location.hash = `table/${(await post("encounters", { encounter: encounter(), real, lean: lean && rulesetOf(encounter()) === BRAWL }, signal)).id}`;
  };
  return form(
    start,
    flagField("real", "We roll our own dice", recall("table")?.real),
    flagField("lean", "Foes read the players' habits", false),
    submit("Start the encounter"),
  );
}

/** @param {AbortSignal} signal */
async function compared(signal) {
  if (!hasBothSides()) return h("p.muted", ONE_SIDED);
  return matchupsView(await post("prepare/matchups", { encounter: encounter() }, signal));
}

/**
 * More of a foe who is already listed are counted on that row.
 * @param {Keys[]} foes
 * @param {Keys} more
 */
function reinforced(foes, more) {
  const kind = (/** @type {Keys} */ keys) => JSON.stringify({ ...keys, count: undefined });
  const i = foes.findIndex((each) => kind(each) === kind(more));
  return i < 0 ? [...foes, more] : foes.with(i, { ...more, count: (foes[i].count ?? 1) + (more.count ?? 1) });
}

/** @param {Matchups} found */
function matchupsView({ matchups, kinds, noun, lines, notes }) {
  const cell = (/** @type {Matchup} */ { shown, flags }) =>
    h("span.matchup", { "data-deadly": flags.includes("deadly") }, shown, h("small", flags.join(", ")));
  const party = [...new Set(matchups.map(({ a }) => a))];
  const rows = party.map((name) => [name, ...matchups.filter(({ a, b }) => a === name && Object.hasOwn(kinds, b)).map(cell)]);
  const grid = h("details", h("summary", "Every match-up"), table([capital(noun), ...Object.values(kinds)], rows));
  return [bullets([...lines, ...notes]), grid];
}
