// The game master's other powers in a live fight.

import { briefAnswer } from "../solve/answer.js";
import { Refusal, complain, post } from "../lib/api.js";
import { squareField } from "./board.js";
import { bullets, button, capital, closeSheet, h, sheet } from "../lib/dom.js";
import { choiceField, flagField, form, submit, textField } from "../lib/fields.js";
import { attackSheet, challengeSheet } from "../solve/questions.js";
import { edits, scoresSheet, storyButton } from "./stunts.js";

export function moreSheet(live) {
  const view = live.now;
  const npc = view.names[view.settings.npc];
  const item = (label, note, act) => button([h("span", label), h("small", note)], act);
  const tap = (step, body) => () => {
    closeSheet();
    live.tap(step, body);
  };
  const { forcible } = view;
  const asker = { path: `${live.path}/ask`, names: view.names, change: (command, fields) => live.change(command, fields) };
  sheet(
    "More",
    h(
      "div.choices.menu",
      view.intervenes &&
        view.prompt.kind === "move" && [
          item("An attack from outside", "A miss hits the other. Is it wise?", () => attackSheet(asker)),
          item("A challenge, or a surprise", "One free action", () => challengeSheet(asker)),
        ],
      item("Change the numbers", "Healing, wounds, a new position", () => factSheet(live)),
      Object.entries(view.names).map(([side, name]) => {
        const own = Object.entries(view.scores).filter(([key]) => key.startsWith(`${side}.`));
        const open = () => scoresSheet(name, Object.fromEntries(own), (changes) => live.change("change", { changes }));
        return own.length > 0 && item(`Change ${name}`, "A new weapon, a rage, a score", open);
      }),
      (view.prompt.kind === "move" || view.prompt.choices.some(({ score }) => score !== null)) &&
        item("Best play now", "The mixes for this position", () =>
          post(`${live.path}/ask/best`, {}).then(bestSheet, complain),
        ),
      forcible.length > 0 && [
        item(`Choose ${npc}'s move`, "In place of the sealed one", () =>
          sheet(
            `${npc}'s move`,
            h(
              "div.choices",
              forcible.map(({ action, label }) => button(capital(label), tap("force", { answer: action }))),
            ),
          ),
        ),
        item("Draw the sealed move afresh", "If an undo gave it away", tap("redraw")),
      ],
      view.steps > 0 && item("One step back", `To change a die, or ${npc}'s choice`, tap("back")),
      item(
        view.real_dice ? "Let yomi roll the dice" : "Roll our own dice",
        "From now on",
        tap("dice", { real: !view.real_dice }),
      ),
      item("The story so far", "With every seal", () =>
        sheet(
          "The story so far",
          bullets(view.log),
          view.prompt.seal && h("p.muted", "Sealed now: ", h("code", view.prompt.seal)),
          storyButton(live),
        ),
      ),
      h("a.button", { href: "#table" }, h("span", "Saved fights"), h("small", "This one is among them")),
    ),
  );
}

export function damageSheet(live) {
  const { names } = live.now;
  const hurt = async ({ amount, heals }, side) => {
    if (!/^\s*0*[1-9]\d*\s*$/.test(amount)) throw new Refusal({ key: "amount", problem: "Give a whole number, like 7." });
    await live.change("change", { changes: { [`${side}.hp`]: `${heals ? "+" : "-"}${amount.trim()}` } });
    closeSheet();
  };
  const onkeydown = (event) => event.key === "Enter" && event.preventDefault();
  sheet(
    "Damage from outside",
    form(
      hurt,
      textField("amount", "Hit points", "", { inputmode: "numeric", autofocus: true, onkeydown, placeholder: "after any armour or save" }),
      flagField("heals", "It is healing", false),
      h("div.row.even", Object.entries(names).map(([side, name]) => submit(`To ${name}`, side))),
    ),
  );
}

const bestSheet = (answer) => sheet("Best play now", briefAnswer(answer));

/** All that was edited is one step. */
function factSheet(live) {
  const { facts, names, labels, scene } = live.now;
  const { squares, ...before } = facts;
  const field = ([key, value]) => {
    const label = capital(labels[key]);
    if (key.endsWith(".square"))
      return h("details.wide", h("summary", label), squareField(key, `Tap ${labels[key]}`, scene, [], value));
    if (key === "item") return choiceField(key, label, { ...names, ground: "Nobody" }, value);
    return ["true", "false"].includes(value) ? flagField(key, label, value === "true") : textField(key, label, value);
  };
  const fields = Object.entries(before).map(field);
  const flagsLast = [false, true].map((flag) => fields.filter((node) => node.matches(".wide") === flag));
  sheet(
    "Change the numbers",
    form(
      async (given) => {
        const changes = edits(given, before);
        if (Object.keys(changes).length) await live.change("change", { changes });
        closeSheet();
      },
      h("div.fields", flagsLast),
      submit("Change"),
    ),
  );
}
