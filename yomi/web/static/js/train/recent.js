// A player's bouts and unfinished drills.

import { post } from "../lib/api.js";
import { card, h } from "../lib/dom.js";
import { player } from "./profile.js";

/** @typedef {{ kind: string, id: string, title: string, about: string, over: boolean, when: string }} Recent */

const IN_SIGHT = 4;

/** @param {string} when */
export const day = (when) => new Date(when).toLocaleDateString(undefined, { day: "numeric", month: "short" });

/** A list with all but its first few links folded away. @param {(Node | Node[])[]} links @param {number} inSight */
export function folded(links, inSight) {
  const items = links.map((link) => h("li", link));
  const older = items.slice(inSight);
  return [
    h("ul.saved", items.slice(0, inSight)),
    older.length > 0 && h("details", h("summary", `${older.length} more`), h("ul.saved", older)),
  ];
}

/** @param {Recent} recent */
const link = ({ kind, id, title, about, over, when }) =>
  h(
    "a.spread.titled",
    { href: `#train/${kind}/${id}` },
    h("span", h("b", title), h("small", `${about} · ${day(when)}`)),
    over ? "Review" : "Carry on",
  );

/** Resolves to nothing if there are none. @param {"bouts" | "drills"} kinds @param {AbortSignal} signal */
export async function recentCard(kinds, signal) {
  /** @type {{ recent: Recent[] }} */
  const { recent } = await post(`recent/${kinds}`, { player: player() }, signal);
  const title = kinds === "bouts" ? "Your bouts" : "Unfinished drills";
  return recent.length > 0 && card(title, h("div.recent", folded(recent.map(link), IN_SIGHT)));
}
