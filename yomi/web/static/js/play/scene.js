// How a fight stands: the map, and each fighter's health.

import { button, h, sheet } from "../lib/dom.js";
import { legend, sceneMap, wholeMap } from "../lib/map.js";
import { bar, heading } from "../lib/mix.js";

/** `tags` has a word or two for either side, such as "you". */
export function sceneView(scene, tags = {}) {
  const fighters = scene.fighters.map(({ name, health, summary, notes }, i) =>
    h(
      "div.standing",
      { "data-side": "ab"[i] },
      h("p", heading("ab"[i], name), tags["ab"[i]] && h("small.tag", tags["ab"[i]])),
      bar(health),
      h(
        "p.numbers",
        h("b", summary),
        notes.map((note) => `, ${note}`),
      ),
    ),
  );
  const enlarge = () => sheet("The map", wholeMap(scene), legend(scene));
  const map = scene.rows.length > 0 && button(sceneMap(scene), enlarge, { id: "enlarge", title: "Show the whole map" });
  return h(
    "section.card.scene",
    { "aria-label": "How the fight stands" },
    h("div.beside", map, h("div.standings", fighters)),
    map && h("div.wide-only", legend(scene)),
    scene.notes.length > 0 &&
      h(
        "p.muted.notes",
        scene.notes.map((note) => h("span", note)),
      ),
  );
}
