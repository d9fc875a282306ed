// What a game master can do in an encounter besides answering: the sheets behind a fighter, and More.

import { complain, get } from "../lib/api.js";
import { squareField } from "./board.js";
import { bullets, button, capital, closeSheet, h, sheet } from "../lib/dom.js";
import { flagField, form, segments, submit, textField } from "../lib/fields.js";
import { scoresSheet, storyButton } from "./stunts.js";
import { partySheet, recruiting } from "../setup/recruit.js";

/**
 * @typedef {import("./session.js").Shown} Shown
 * @typedef {{ kind: string } & Record<string, unknown>} Command
 * @typedef {{ label: string, note: string, order: Command }} Offer
 * @typedef {import("./board.js").Piece & { hp: number, most: number, initiative: number | null, fate: string | null,
 *   against: string | null, notes: string[], scores: Record<string, string>, offers: Offer[] }} Figure
 * @typedef {import("./play.js").View & { round: number, turn: string | null, over: boolean, fighters: Figure[],
 *   ground: import("./board.js").Ground, advice: string, offered: boolean, warning: string,
 *   pair: string, improviser: string | null, notes: string[], log: string[], real_dice: boolean, party: string | null,
 *   prompt: { default: string | null }, forcible: { action: string, label: string }[] }} Encounter
 */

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

const amountField = () => textField("amount", "Hit points, like 7", "", { inputmode: "numeric" });

/** @param {Shown} live @param {Figure} figure */
export function figureSheet(live, { name: who, hp, most, fate, against, notes, scores, offers }) {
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
  const change = () => scoresSheet(who, scores, (changes) => live.change("change", { who, changes }));
  sheet(
    who,
    h("p.muted", [`${hp} of ${most} hit points`, fate, against && `in a brawl with ${against}`, ...notes].filter(Boolean).join(", ")),
    form(
      (/** @type {{ amount: string }} */ { amount }, /** @type {string} */ kind) => order(live, { kind, who, amount }),
      h("div.typed.wounding", amountField(), submit("Hurt", "hurt"), submit("Heal", "heal", "")),
    ),
    h(
      "div.row.even",
      button("Weapon, rage, scores…", change),
      ground.rows.length > 0 && !fate && button("Move…", move),
    ),
    h(
      "div.choices",
      offers.map((each) => item(capital(each.label), each.note, tapped(live, each.order))),
    ),
  );
}

/** An attack that the table has rolled for itself. @param {Shown} live */
export function woundSheet(live) {
  const { fighters, turn } = viewOf(live);
  const side = fighters.find(({ name }) => name === turn)?.side;
  const targets = fighters.filter((each) => !each.fate && each.side !== side).map(({ name }) => [name, name]);
  sheet(
    `${turn} hits`,
    form(
      (/** @type {object} */ given) => order(live, { kind: "hurt", by: turn, ...given }),
      segments("who", "Whom?", Object.fromEntries(targets), targets[0]?.[0], { look: "tiles" }),
      amountField(),
      flagField("ends_turn", "That ends the turn", true),
      submit("Hit"),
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
      stage.asking.kind === "move" && item("Skip this exchange", "On to the next turn", plain("next")),
      forcible.length > 0 && item("Choose the foe's move", "In place of the sealed one", force),
      item(real ? "Let yomi roll the dice" : "Roll our own dice", "From now on", tapped(live, { kind: "dice", real: !real })),
      stage.steps > 0 && item("One step back", "To change a die, or a foe's choice", plain("back")),
      item("The story so far", "Read it, or save it as Markdown", () =>
        sheet("The story so far", bullets(log), storyButton(live)),
      ),
      item("Save the party", party ? `Its wounds are being kept as ${party}` : "With its wounds, for next time", keep),
      item("The party rests", "Everybody in it is healed", plain("rest")),
      h("a.button", { href: "#table" }, h("span", "Leave the table"), h("small", "It is already saved")),
    ),
  );
}

/** @param {Shown} live */
async function joinSheet(live) {
  const shelf = await get("prepare", live.signal);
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
