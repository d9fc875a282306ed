// The game master's other powers in a live fight.

import { briefAnswer } from "../solve/answer.js";
import { complain, post } from "../lib/api.js";
import { squareField } from "./board.js";
import { bullets, button, capital, closeSheet, h, sheet } from "../lib/dom.js";
import { choiceField, flagField, form, submit, textField } from "../lib/fields.js";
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
  sheet(
    "More",
    h(
      "div.choices.menu",
      item("Change the numbers", "Healing, wounds, a new position", () => factSheet(live)),
      Object.entries(view.names).map(([side, name]) => {
        const own = Object.entries(view.scores).filter(([key]) => key.startsWith(`${side}.`));
        const open = () => scoresSheet(name, Object.fromEntries(own), (changes) => live.change("change", { changes }));
        return own.length > 0 && item(`Change ${name}`, "A new weapon, a rage, a score", open);
      }),
      !view.over &&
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
      view.log.length > 0 &&
        item("The story so far", "With every seal opened", () =>
          sheet(
            "The story so far",
            bullets(view.log),
            view.prompt.seal && h("p.muted", "Sealed now: ", h("code", view.prompt.seal)),
            storyButton(live),
          ),
        ),
      h("a.button", { href: "#table" }, h("span", "Leave the table"), h("small", "It is already saved")),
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
