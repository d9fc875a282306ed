// Brawl now: tap a hero, name a foe, and the three moves are there. The first of them starts an ordinary table.

import { complain, get, post, superseded } from "../lib/api.js";
import { moveButtons } from "./dock.js";
import { button, capital, card, closeSheet, fill, h, notice, sheet } from "../lib/dom.js";
import { choiceField, clearErrors, flagField, form, picker, segments, showError, textField, values } from "../lib/fields.js";
import { recall, remember } from "../lib/memory.js";
import { getShelf, recruiting } from "../setup/recruit.js";
import { matching } from "../lib/search-list.js";
import { openWith } from "./table.js";
import { carryOn } from "../train/train.js";

/**
 * @typedef {import("../setup/snapshots.js").Keys} Keys
 * @typedef {{ party: string, members: Keys[] }} Heroes
 * @typedef {{ entry: string, name: string, hp: number, about: string, saved: boolean }} Foe
 * @typedef {{ heroes: Heroes[], foes: Foe[], grounds: string[], unfinished: { id: string, title: string } | null }} Choices
 */

const PAUSE_MS = 300;
const MOST_SUGGESTED = 3;
const MOVES = ["punch", "dodge", "grab"].map((action) => ({ action, label: action }));
const SIZES = { medium: "Medium", large: "Large", huge: "Huge", gargantuan: "Gargantuan" };
const CONTESTS = { stronger: "Stronger", quicker: "Quicker", tougher: "Tougher" };
const FLAGS = { unarmed: "Unarmed", knockout: "To a knock-out", hidden: "Hide the foe's scores" };
const NUMBER = { inputmode: "numeric", onfocus: selectAll };

/** What was last entered, until the page is closed: the next brawl is often in the same room. @type {Keys} */
let entered = {};

/** @param {HTMLElement} root @param {{ menus: Keys, signal: AbortSignal }} context */
export async function brawlNow(root, { menus, signal }) {
  /** @type {Choices} */
  const choices = await get("brawl", signal);
  /** @type {Keys} */
  const last = { ground: "open", size: "medium", real: recall("table")?.real, ...recall("brawl"), ...entered };
  const [heroPart, foePart, asking] = [h("div.stack"), h("div.stack"), h("b")];
  const forecast = h("div.forecast", { "aria-live": "polite" });
  let heroes = choices.heroes.find(({ party }) => party === last.party) ?? choices.heroes[0];
  let [move, timer, solving] = ["", 0, new AbortController()];
  /** @type {{ asked: string, done: Promise<unknown> } | null} */
  let ahead = null;

  const field = (/** @type {string} */ name) => node.elements[name];
  const typedIn = () => /** @type {Keys} */ (values(node));
  const hero = () => heroes.members.find(({ name }) => name === typedIn().hero);
  /** @returns {Keys} */
  const lineup = () => ({ ...typedIn(), hero: hero() });

  /** @param {string} wanted The name of the one to pick, if they are there. */
  function drawHeroes(wanted) {
    const names = Object.fromEntries(heroes.members.map(({ name }) => [name, name]));
    const chips = segments("hero", heroes.party || "A sample hero, or add yours", names, wanted, { look: "chips" });
    chips.lastChild.append(button("+", () => addHeroes().catch(complain), { id: "add-hero", "aria-label": "Add a hero" }));
    const others = choices.heroes.filter((each) => each !== heroes).map((each) => [each.party, () => useParty(each)]);
    fill(heroPart, chips, others.length > 0 && h("div.row", picker("other-party", "Another party", [["Saved", others]])));
  }

  /** @param {Heroes} party */
  function useParty(party, wanted = "") {
    heroes = party;
    drawHeroes(wanted);
    changed("hero");
  }

  async function addHeroes() {
    const shelf = await getShelf("brawl", signal);
    const add = async (/** @type {Keys[]} */ ...more) => {
      const members = shelf.parties.find(({ name }) => name === heroes.party)?.members ?? [];
      const kept = await post("prepare/party", { name: heroes.party, party: [...members, ...more] }, signal);
      Object.assign(choices, await get("brawl", signal));
      closeSheet();
      const party = choices.heroes.find((each) => each.party === kept.name) ?? heroes;
      useParty(party, party.members.at(-1)?.name);
    };
    sheet(`Add to ${heroes.party || "your party"}`, recruiting(false, shelf, add));
  }

  /** @param {string} [wanted] The entry to pick, or "" for a new foe. Otherwise the best match is. */
  function drawFoes(wanted) {
    const typed = field("b.name").value.trim();
    const ownFirst = choices.foes.toSorted((one, other) => Number(other.saved) - Number(one.saved));
    const found = typed ? matching(ownFirst, ({ name }) => name, typed).slice(0, MOST_SUGGESTED) : [];
    const options = Object.fromEntries([...found.map(({ entry, name }) => [entry, name]), ["", "On no list"]]);
    const picked = wanted !== undefined && wanted in options ? wanted : (found[0]?.entry ?? "");
    fill(foePart, found.length > 0 && segments("foe", "Which foe", options, picked, { look: "chips", unseen: true }));
  }

  /** Bring the rest of the form into line with the control called `cause`. @param {string} cause */
  function changed(cause) {
    if (cause === "b.name") drawFoes();
    const [given, own] = [typedIn(), hero()];
    const foe = choices.foes.find(({ entry }) => entry === given.foe);
    const named = Boolean(given["b.name"].trim());
    if (cause === "hero") field("a.hp").value = own?.hp ?? "";
    if (field("b.hp").dataset.of !== (foe?.entry ?? "")) field("b.hp").value = foe?.hp ?? "";
    field("b.hp").dataset.of = foe?.entry ?? "";
    const [heroName, foeName] = [own?.name ?? "Hero", foe?.name ?? (given["b.name"].trim() || "Foe")];
    relabel(field("a.hp"), `${heroName}'s hit points`);
    relabel(field("b.hp"), `${capital(foeName)}'s hit points`);
    sketch.hidden = !named || Boolean(foe);
    about.textContent = foe?.about ?? "";
    const ready = Boolean(own && named && field("b.hp").value.trim());
    asking.textContent = !own ? "Tap a hero." : !named ? "Name a foe." : ready ? `${heroName}'s move` : "Give the foe's hit points.";
    for (const each of dock.querySelectorAll("button")) each.disabled = !ready;
    entered = { ...given, "a.hp": undefined, "b.hp": foe ? undefined : field("b.hp").value, foe: foe?.entry ?? "" };
    remember("brawl", { party: heroes.party, hero: own?.name });
    clearErrors(node);
    clearTimeout(timer);
    if (ahead?.asked === JSON.stringify(lineup())) return;
    solving.abort();
    ahead = null;
    fill(forecast);
    if (ready) timer = setTimeout(foretell, PAUSE_MS);
  }

  /** It also solves the fight while the player is still thinking. */
  function foretell() {
    solving = new AbortController();
    const done = post("brawl/forecast", lineup(), solving.signal).then(
      ({ headline }) => fill(forecast, h("p", headline)),
      (error) => superseded(error) || showError(node, error) || fill(forecast, notice(error.message.replaceAll("`", ""))),
    );
    ahead = { asked: JSON.stringify(lineup()), done };
  }

  async function start() {
    clearTimeout(timer);
    const asked = lineup();
    await ahead?.done;
    clearErrors(node);
    const { id } = await post("brawl", asked, signal);
    remember("table", { ...recall("table"), real: asked.real });
    openWith(id, move);
  }

  /** @param {string} action */
  function begin(action) {
    if (node.ariaBusy === "true") return;
    move = action;
    node.requestSubmit();
  }

  const about = h("p.muted");
  const contest = (/** @type {string[]} */ [key, label]) =>
    segments(key, label, { hero: "Hero", even: "Even", foe: "Foe" }, last[key] ?? "even");
  const sketch = h(
    "div.stack",
    segments("size", "Size", SIZES, last.size, { unseen: true }),
    h("div.stack.contests", Object.entries(CONTESTS).map(contest)),
    h(
      "div.fields",
      textField("b.punch", "Its damage", last["b.punch"] ?? "", { placeholder: "by its size" }),
      textField("b.soak", "Armour takes off", last["b.soak"] ?? "", { ...NUMBER, placeholder: "0" }),
    ),
  );
  const dock = h(
    "section.dock",
    { "aria-label": "Next step" },
    forecast,
    h("p.asking", asking, button("No move yet", () => begin(""), { id: "just-start", class: "quiet aside" })),
    moveButtons(MOVES, begin),
  );
  const grounds = Object.fromEntries(choices.grounds.map((name) => [name, capital(name.replaceAll("-", " "))]));
  const temperaments = Object.fromEntries(
    Object.entries(menus.temperaments).map(([name, blurb]) => [name, `${capital(name)}: ${blurb}`]),
  );
  const node = form(
    start,
    card(
      "",
      heroPart,
      textField("b.name", "Foe", last["b.name"] ?? "", { placeholder: "like ogre", enterkeyhint: "done", onfocus: selectAll }),
      foePart,
      about,
      h("div.fields", textField("a.hp", "", "", NUMBER), textField("b.hp", "", last["b.hp"] ?? "", { ...NUMBER, "data-of": "" })),
      sketch,
      segments("ground", "Ground", grounds, last.ground in grounds ? last.ground : "open", { look: "chips.one-row" }),
      h(
        "div.row.flags",
        Object.entries(FLAGS).map(([key, label]) => flagField(key, label, last[key])),
      ),
      h(
        "details",
        h("summary", "Dice and temperament"),
        flagField("real", "We roll our own dice", last.real),
        choiceField("temperament", "The foe's temperament", temperaments, last.temperament ?? "master"),
      ),
    ),
    dock,
  );
  node.classList.add("brawl-now", "narrow");
  node.addEventListener("input", (/** @type {{ target: HTMLInputElement }} */ { target }) => changed(target.name));
  node.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    event.target.blur(); // A phone's keyboard goes, and the moves' own keys work.
  });
  signal.addEventListener("abort", () => {
    clearTimeout(timer);
    solving.abort();
  });

  const { unfinished } = choices;
  node.prepend(
    h("header.spread.titled", h("h1", "Brawl now"), h("a.button.quiet", { href: "#welcome" }, "How it works")),
    unfinished ? carryOn("brawl", unfinished.title, `#table/${unfinished.id}`) : "",
  );
  drawHeroes(last.hero);
  drawFoes(last.foe);
  changed("hero");
  fill(root, node);
}

/** @param {{ target: HTMLInputElement }} event */
function selectAll({ target }) {
  target.select();
}

/** @param {HTMLInputElement} input @param {string} words */
function relabel(input, words) {
  const field = /** @type {HTMLElement} */ (input.parentElement);
  field.dataset.label = /** @type {HTMLElement} */ (field.firstChild).textContent = words;
}
