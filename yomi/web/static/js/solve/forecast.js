// How the fight is likely to go with the character that a form describes, unless it just plays to win.

import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { draft } from "../setup/draft.js";
import { values } from "../lib/fields.js";

/** @param {HTMLFormElement} node @param {AbortSignal} signal */
export function showForecast(node, signal) {
  const line = h("p.muted", { id: "forecast", "aria-live": "polite" });
  let [asked, asking] = ["", new AbortController()];

  async function ask() {
    const { npc, temperament, motive, weight } = values(node);
    const who = { npc, temperament, motive, weight };
    if (asked === JSON.stringify(who)) return;
    asking.abort();
    [asked, asking, line.textContent] = [JSON.stringify(who), new AbortController(), ""];
    if (temperament === "master" && !motive) return;
    const answer = await post("forecast", { ...who, scenario: draft() }, asking.signal).catch(() => null);
    if (answer) line.textContent = answer.headline; // Starting the fight says what is wrong, if anything is.
  }

  node.querySelector("[data-field=temperament]")?.append(line);
  node.addEventListener("change", ask);
  signal.addEventListener("abort", () => asking.abort());
  ask();
}
