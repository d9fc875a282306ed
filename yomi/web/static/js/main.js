// Shows the screen that the address names, and gives every button with a `data-key` its key.

import { Refusal, get, superseded } from "./lib/api.js";
import { bout } from "./train/bout.js";
import { brawlNow } from "./play/brawl-now.js";
import { button, card, closeSheet, fill, h } from "./lib/dom.js";
import { loadDraft } from "./setup/draft.js";
import { drill } from "./train/drill.js";
import { liveEncounter } from "./play/encounter.js";
import { explained } from "./lib/fields.js";
import { home } from "./train/home.js";
import { lesson } from "./train/lesson.js";
import { ladder } from "./train/ladder.js";
import { LINKED, openLink } from "./setup/links.js";
import { recall, remember } from "./lib/memory.js";
import { profileChip } from "./train/profile.js";
import { prepare } from "./setup/encounter-setup.js";
import { progress } from "./train/progress.js";
import { replay } from "./train/replay.js";
import { setup } from "./setup/setup.js";
import { solve } from "./solve/solve.js";
import { liveTable } from "./play/table.js";
import { tables } from "./play/tables.js";
import { bouts, drills } from "./train/train.js";
import { liveVersus } from "./play/versus.js";
import { welcome } from "./welcome.js";

const SCREENS = [
  [/^brawl$/, brawlNow, "brawl"],
  [/^welcome$/, welcome, "brawl"],
  [/^encounter$/, prepare, "encounter"],
  [/^table\/([\w-]+-e\d+)$/, liveEncounter, "encounter"],
  [/^table\/([\w-]+)$/, liveTable, "brawl"],
  [/^train$/, home, "train"],
  [/^train\/lesson\/(\w+)$/, lesson, "train"],
  [/^train\/bouts$/, bouts, "train"],
  [/^train\/drills$/, drills, "train"],
  [/^train\/progress$/, progress, "train"],
  [/^train\/bout\/(\w+)$/, bout, "train"],
  [/^train\/ladder$/, ladder, "train"],
  [/^train\/replay\/([\w-]+(?:\/[ab])?)$/, replay, "train"],
  [/^train\/drill\/(\w+)$/, drill, "train"],
  [/^setup$/, setup, "setup"],
  [/^solve$/, solve, "setup"],
  [/^table$/, tables, "setup"],
  [/^table\/versus\/(\w+)$/, liveVersus, "setup"],
];
const WORKSHOP = { setup: "Set up", solve: "Solve", table: "Play" };

const main = document.querySelector("main");
let [menus, leaving] = [null, null];

async function route() {
  const link = location.hash.startsWith(LINKED) && location.hash;
  const known = (place) => SCREENS.some(([pattern]) => pattern.test(place));
  const place = [link ? "solve" : location.hash.slice(1), recall("place"), "brawl"].find(known);
  const [pattern, screen, tab] = SCREENS.find(([each]) => each.test(place));
  history.replaceState(null, "", link || `#${place}`);
  for (const key of ["place", `tab.${tab}`]) remember(key, place === "welcome" ? tab : place);
  markTabs(tab);
  closeSheet();

  leaving?.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const onReturn = (act) => document.addEventListener("visibilitychange", () => document.hidden || act(), { signal });
  const root = h("div.stack");
  fill(main, Object.hasOwn(WORKSHOP, place) && workshopStrip(place), root);
  main.ariaBusy = "true";
  try {
    menus ??= await get("menus", signal);
    await loadDraft(menus.forms, signal);
    if (link) return await openLink(link, signal);
    const chip = profileChip(menus.player);
    if (tab === "train") main.append(chip);
    await screen(root, { menus, signal, onReturn, id: place.match(pattern)[1] });
  } catch (error) {
    if (error instanceof Refusal) failed(root, error, tab, location.hash.slice(1));
    else if (!superseded(error)) throw error;
  }
  if (signal.aborted) return;
  main.ariaBusy = "false";
  document.title = [main.querySelector("h1")?.textContent, "yomi"].filter(Boolean).join(" · ");
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
}

const workshopStrip = (place) =>
  h(
    "nav.strip.workshop",
    { "aria-label": "Workshop" },
    Object.entries(WORKSHOP).map(([each, label]) => h("a", { href: `#${each}`, "aria-current": each === place && "page" }, label)),
  );

function failed(root, error, tab, place) {
  root.append(
    card(
      "",
      explained(error),
      h(
        "div.row",
        ![400, 404].includes(error.status) && button("Try again", route),
        place !== tab && h("a.button", { href: `#${tab}` }, "Start afresh"),
      ),
    ),
  );
}

/** Another tab leads back to where it was left. The present one leads to its start. */
function markTabs(current) {
  for (const link of document.querySelectorAll("[data-tab]")) {
    const { tab } = link.dataset;
    link.ariaCurrent = tab === current ? "page" : null;
    link.hash = tab === current ? tab : recall(`tab.${tab}`, tab);
  }
}

addEventListener("keydown", (event) => {
  const typing = event.target.closest("input[type=text], textarea, select, dialog");
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.repeat) return event.target.matches("button") && event.key === "Enter" && event.preventDefault();
  const target = [...main.querySelectorAll("[data-key]")].find((each) => each.dataset.key === event.key.toLowerCase());
  if (!target) return;
  event.preventDefault();
  target.click();
});
addEventListener("hashchange", route);
route();
