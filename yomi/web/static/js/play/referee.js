// What a game master can do in an encounter besides answering: the sheets behind a fighter, and More.

import { complain } from "../lib/api.js";
import { squareField } from "./board.js";
import { bullets, button, capital, closeSheet, h, sheet } from "../lib/dom.js";
import { form, segments, submit, textField } from "../lib/fields.js";
import { scoresSheet, storyButton } from "./stunts.js";
import { getShelf, partySheet, recruiting } from "../setup/recruit.js";
import { SCENE } from "../setup/scene-setup.js";

/**
 * @typedef {import("./session.js").Shown} Shown
 * @typedef {{ kind: string } & Record<string, unknown>} Command
 * @typedef {{ label: string, note: string, order: Command }} Offer
 * @typedef {import("./board.js").Piece & { hp: number, most: number, summary: string, initiative: number | null, fate: string | null,
 *   brawling: string[], posture: string, conditions: string[], notes: string[],
 *   scores: Record<string, string>, offers: Offer[] }} Figure
 * @typedef {import("./play.js").View & { ruleset: string, round: number, turn: string | null, over: boolean, fighters: Figure[],
 *   ground: import("./board.js").Ground, advice: string, advised: string | null, offered: boolean, warning: string,
 *   pair: string, improviser: string | null, notes: string[], log: string[], real_dice: boolean, party: string | null,
 *   prompt: { default: string | null }, switches: Offer[], forcible: { action: string, label: string }[] }} Encounter
 */

export const isScene = (/** @type {Encounter} */ view) => view.ruleset === SCENE;

const viewOf = (/** @type {Shown} */ live) => /** @type {Encounter} */ (live.now);

/**
 * For a form, which shows a refusal itself.
 * @param {Shown} live
 * @param {Command} command
 */
export const order = (live, { kind, ...fields }) => live.change(kind, fields).then(closeSheet);

/** @param {Shown} live @param {Command} command */
const tapped =
  (live, { kind, ...fields }) =>
  () => {
    closeSheet();
    live.tap(kind, fields);
  };

/** @param {string} label @param {string} note @param {() => unknown} act */
const item = (label, note, act) => button([h("span", label), h("small", note)], act);

const amountField = (/** @type {string} */ what) => textField("amount", `${what}, like 7`, "", { inputmode: "numeric" });

/** @param {Shown} live @param {Figure} figure */
export function figureSheet(live, { name: who, summary, fate, brawling, notes, scores, offers }) {
  const { ground, fighters } = viewOf(live);
  const move = () =>
    sheet(
      `Move ${who}`,
      form(
        (/** @type {{ square: string }} */ { square }) => order(live, { kind: "move", who, square }),
        squareField("square", "Tap where to", ground, fighters),
        submit("Move"),
      ),
    );
  const others = Object.fromEntries(Object.entries(scores).filter(([key]) => !["temp", "note"].includes(key)));
  const change = () => scoresSheet(who, others, (changes) => live.change("change", { who, changes }));
  const set = (/** @type {Record<string, string>} */ changes) => order(live, { kind: "change", who, changes });
  /** @param {{ amount: string }} given @param {string} kind */
  const wound = ({ amount }, kind) => (kind === "temp" ? set({ temp: amount }) : order(live, { kind, who, amount }));
  const scene = isScene(viewOf(live));
  const health = Number(scores.temp) ? `${summary} and ${scores.temp} temporary` : summary;
  const offered = h(
    "div.choices",
    offers.map((each) => item(capital(each.label), each.note, tapped(live, each.order))),
  );
  const brawl = brawling.length > 0 && `in a brawl with ${brawling.join(" and ")}`;
  sheet(
    who,
    h("p.muted", [health, fate, brawl, ...notes].filter(Boolean).join(", ")),
    scene && offered,
    form(
      wound,
      h(
        "div.typed.wounding",
        amountField(scene ? "Wounds" : "Hit points"),
        submit("Hurt", "hurt"),
        submit("Heal", "heal", ""),
        !scene && submit("Temp", "temp", ""),
      ),
    ),
    form(set, h("div.typed", textField("note", "Notes, like prone, blessed for 3 rounds", scores.note), submit("Note", "", ""))),
    h(
      "div.row.even",
      button(scene ? "Shot, hold, scores…" : "Weapon, rage, scores…", change),
      ground.rows.length > 0 && !fate && button("Move…", move),
    ),
    !scene && offered,
  );
}

/** An attack that the table has rolled for itself. @param {Shown} live @param {string} [target] */
export function woundSheet(live, target) {
  const { fighters, turn } = viewOf(live);
  const side = fighters.find(({ name }) => name === turn)?.side;
  const targets = fighters.filter((each) => !each.fate && each.side !== side).map(({ name }) => name);
  /** @param {{ who: string, amount: string }} given @param {string} again */
  const hit = async (given, again) => {
    const next = await live.change("hurt", { ...given, by: turn, ends_turn: !again });
    if (again && next && !viewOf(next).over) woundSheet(next, given.who);
    else closeSheet();
  };
  const first = targets.find((name) => name === target) ?? targets[0];
  sheet(
    `${turn} attacks${target ? " again" : ""}`,
    form(
      hit,
      segments("who", "Whom?", Object.fromEntries(targets.map((name) => [name, name])), first, { look: "tiles" }),
      amountField("Damage"),
      h("div.row.even", submit("Hit"), submit("Hit, and again", "again", ""), button("Miss", tapped(live, { kind: "next" }))),
    ),
    button("Several at once, as with a fireball…", () => blastSheet(live, turn), { class: "quiet" }),
  );
}

/** @param {Shown} live @param {string | null} by Whose turn it uses up. */
function blastSheet(live, by) {
  const standing = viewOf(live).fighters.filter(({ fate }) => !fate);
  const names = ["b", "a"].flatMap((side) => standing.filter((each) => each.side === side).map(({ name }) => name));
  /** @param {Record<string, string>} given */
  const hit = (given) => {
    const taking = (/** @type {string} */ share) => names.filter((_, i) => given[`share-${i}`] === share);
    return order(live, { kind: "blast", amount: given.amount, whom: taking("all"), halved: taking("half"), by });
  };
  sheet(
    "Damage to several",
    form(
      hit,
      textField("amount", "Damage, like 28 or 8d6"),
      h(
        "div.shares",
        names.map((name, i) => segments(`share-${i}`, name, { none: "None", half: "Half", all: "All" }, "none")),
      ),
      submit("Hurt them"),
    ),
  );
}

/** @param {Shown} live */
export function moreSheet(live) {
  const { forcible, real_dice: real, log, party, stage } = viewOf(live);
  const plain = (/** @type {string} */ kind) => tapped(live, { kind });
  const force = () =>
    sheet(
      "The foe's move",
      h(
        "div.choices",
        forcible.map(({ action, label }) => button(capital(label), tapped(live, { kind: "force", answer: action }))),
      ),
    );
  const keep = () => partySheet(party ?? "", (given) => order(live, { kind: "save-party", ...given }));
  sheet(
    "More",
    h(
      "div.choices.menu",
      item("Somebody joins", "A foe, or one of the party", () => joinSheet(live).catch(complain)),
      item("Damage to several", "With half for those who save", () => blastSheet(live, null)),
      stage.asking.kind === "move" && item("Skip this exchange", "On to the next turn", plain("next")),
      forcible.length > 0 && item("Choose the foe's move", "In place of the sealed one", force),
      item(real ? "Let yomi roll the dice" : "Roll our own dice", "From now on", tapped(live, { kind: "dice", real: !real })),
      stage.steps > 0 && item("One step back", "To change a die, or a foe's choice", plain("back")),
      item("The story so far", "Read it, or save it as Markdown", () =>
        sheet("The story so far", bullets(log), storyButton(live)),
      ),
      item("Save the party", party ? `Its wounds are being kept as ${party}` : "With its wounds, for next time", keep),
      item("The party rests", "Everybody in it is healed", plain("rest")),
      h("a.button", { href: "#table" }, h("span", "Saved fights"), h("small", "This one is among them")),
    ),
  );
}

/** @param {Shown} live */
async function joinSheet(live) {
  const shelf = await getShelf(viewOf(live).ruleset, live.signal);
  let latest = live;
  const join = (/** @type {boolean} */ foe) => async (/** @type {object} */ entry) => {
    latest = (await latest.change("join", { entry, foe })) ?? latest;
  };
  sheet(
    "Somebody joins",
    h("h3", "A foe"),
    recruiting(true, shelf, join(true)),
    h("h3", "One of the party"),
    recruiting(false, shelf, join(false)),
  );
}
