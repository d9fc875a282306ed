// What a table and an encounter both offer: something else for a win, a fighter who changes, and the story.

import { complain, get } from "../lib/api.js";
import { squareField } from "./board.js";
import { button, capital, closeSheet, download, h, sheet } from "../lib/dom.js";
import { flagField, form, segments, submit, textField } from "../lib/fields.js";

/** @type {Record<string, string>} */
const LABELS = {
  str: "Str",
  dex: "Dex",
  con: "Con",
  hp: "Hit points",
  initiative: "Initiative",
  weapon: "Weapon, like chair d6",
  resists: "Takes half damage, as in a rage",
  soak: "Armour takes off",
  hidden: "Scores are hidden",
  flies: "Flies",
  formless: "Cannot be held",
  disarmed: "Disarmed",
  keeps_weapon: "Cannot be disarmed",
  ac: "Armour class",
  attack: "Attack bonus",
  shot: "Damage of a shot",
  punch: "Punch",
  trick: "Trick",
  wrench: "Wrench",
  blows: "Blows",
  size: "Size",
};
/** @type {Record<string, string>} */
const SCENE_LABELS = {
  shot: "Shot",
  holding: "Has hold of",
  martial_arts: "Martial Arts",
  "special.av": "Guns, or the special attack",
  "special.damage": "Its damage",
};
const SCENE_IN_SIGHT = ["wounds", "shot", "daze", "holding"];
const IN_SIGHT = ["hp", "weapon", "str", "dex", "con", "initiative", "resists", "disarmed"];

/**
 * @param {string} name The winner's.
 * @param {import("./board.js").Ground} ground
 * @param {import("./board.js").Piece[]} pieces
 * @param {(given: object) => Promise<unknown>} send
 */
export function somethingElse(name, ground, pieces, send) {
  const open = () =>
    sheet(
      "Something else",
      form(
        async (/** @type {{ mover?: string }} */ { mover, ...given }) => {
          await send({ ...given, own_move: mover === "winner" });
          closeSheet();
        },
        textField("words", `Instead, ${name}…`, "", { placeholder: "hurls a stool", autofocus: true }),
        textField("damage", "Damage, if any", "", { placeholder: "like d6+2, or 5" }),
        flagField("disarms", "The loser drops their weapon", false),
        ground.rows.length > 0 &&
          h(
            "details",
            h("summary", "Somebody moves"),
            segments("mover", "Who moves?", { loser: "The loser", winner: name }, "loser"),
            squareField("square", "Tap where to", ground, pieces),
          ),
        submit("Do it"),
      ),
    );
  const label = `Something else for ${name}'s win`;
  return button("Something else…", open, { id: "something-else", class: "quiet", "aria-label": label });
}

/**
 * The keys of `given` that no longer have the values in `before`, as text.
 * @param {Record<string, unknown>} given
 * @param {Record<string, string>} before
 */
export const edits = (given, before) =>
  Object.fromEntries(
    Object.entries(given)
      .map(([key, value]) => [key, String(value).trim()])
      .filter(([key, value]) => value !== before[key]),
  );

/**
 * All that was edited is one step. A key may begin with its fighter's letter.
 * @param {string} name
 * @param {Record<string, string>} scores
 * @param {(changes: Record<string, string>) => Promise<unknown>} send
 */
export function scoresSheet(name, scores, send) {
  const bare = (/** @type {string} */ key) => key.replace(/^[ab]\./, "");
  const [labels, inSight] = "wounds" in scores ? [SCENE_LABELS, SCENE_IN_SIGHT] : [LABELS, IN_SIGHT];
  const field = (/** @type {string} */ key) => {
    const [label, value] = [labels[bare(key)] ?? capital(bare(key)), scores[key]];
    return ["true", "false"].includes(value) ? flagField(key, label, value === "true") : textField(key, label, value);
  };
  const keys = Object.keys(scores);
  const first = inSight.flatMap((each) => keys.filter((key) => bare(key) === each));
  sheet(
    `Change ${name}`,
    form(
      async (/** @type {Record<string, unknown>} */ given) => {
        const changes = edits(given, scores);
        if (Object.keys(changes).length) await send(changes);
        closeSheet();
      },
      h("div.fields", first.map(field)),
      h("details", h("summary", "More"), h("div.fields", keys.filter((key) => !first.includes(key)).map(field))),
      submit("Change"),
    ),
  );
}

/** @param {import("./session.js").Shown} live */
export const saveStory = (live) => get(`${live.path}/story`, live.signal).then(download, complain);

/** @param {import("./session.js").Shown} live */
export const storyButton = (live) => button("Save it as Markdown", () => saveStory(live));
