// Challenges and attacks from outside: ask whether they are wise and, in a live fight, make them happen.

import { post } from "../lib/api.js";
import { closeSheet, fill, h, sheet } from "../lib/dom.js";
import { form, segments, submit, textField } from "../lib/fields.js";
import { bar, heading } from "../lib/mix.js";

const sides = (names) => ({ a: heading("a", names.a), b: heading("b", names.b) });

const verdict = ({ headline, warning, lines, notes, heading: label, side, scores, shown }) =>
  h(
    "div.inset.stack",
    { "data-side": side },
    h("p.lead", headline),
    [warning, ...lines, ...notes].filter(Boolean).map((line) => h("p", line)),
    h(
      "div.mix.worths",
      h("p.label", label),
      Object.entries(scores).map(([name, value]) => h("div.move", h("span", name), bar(value), h("b", shown[name]))),
    ),
  );

/** `asker` has the fighters' `names`, the `path` and `body` to ask with, and in a live fight `change`. */
function questionSheet(title, question, asker, act, fields, buttons) {
  const result = h("div", { "aria-live": "polite" });
  const node = form(
    async (given, pressed) => {
      fill(result);
      if (!pressed) return fill(result, verdict(await post(`${asker.path}/${question}`, { ...asker.body, ...given })));
      await act(given, pressed);
      closeSheet();
    },
    result,
    fields,
    buttons,
  );
  node.addEventListener("input", () => fill(result));
  sheet(title, node);
}

export function challengeSheet(asker) {
  questionSheet(
    "A challenge",
    "challenge",
    asker,
    ({ by }) => asker.change("challenge", { by, whom: by === "a" ? "b" : "a", surprise: true }),
    [
      h("p.muted", "Whoever declines, or is taken by surprise, gives the challenger a free action."),
      segments("by", "Who challenges?", sides(asker.names), "a"),
    ],
    h(
      "div.row.even",
      submit("Should they accept?", "", asker.change ? "" : "primary"),
      asker.change && submit("They decline", "decline"),
    ),
  );
}

export function attackSheet(asker) {
  const attack = (given, pressed) =>
    asker.change("shoot", { ...given, hit: { hit: "1", miss: "0" }[pressed] ?? given.hit });
  questionSheet(
    "An attack from outside",
    "shoot",
    asker,
    attack,
    [
      h("p.muted", "An attack that misses one brawler hits the other."),
      segments("at", "Who is the target?", sides(asker.names), "b"),
      h("div.fields", textField("damage", "Damage", "d8"), textField("hit", "To hit, like 60% or +5", "60%")),
    ],
    [
      submit("Is it wise?", "", asker.change ? "" : "primary"),
      asker.change &&
        h("div.row.even", submit("It hit", "hit"), submit("It missed", "miss"), submit("Roll it", "roll")),
    ],
  );
}
