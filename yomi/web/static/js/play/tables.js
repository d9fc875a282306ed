// Table: start a live fight, go back to one, or ask a quick question.

import { get, post, remove } from "../lib/api.js";
import { bullets, button, capital, card, closeSheet, download, fill, h, icon, sheet, table } from "../lib/dom.js";
import { draft, names } from "../setup/draft.js";
import { choiceField, flagField, form, segments, submit, textField, values } from "../lib/fields.js";
import { showForecast } from "../solve/forecast.js";
import { recall, remember } from "../lib/memory.js";
import { mixView } from "../lib/mix.js";
import { attackSheet, challengeSheet } from "../solve/questions.js";
import { fightHeader } from "../solve/solve.js";
import { carryOn, playerField, sides } from "../train/train.js";
import { versusCard } from "./versus.js";

export async function tables(root, { menus, signal }) {
  const [saved, latest] = [h("div"), h("div.stack.narrow-only")];
  const listing = await get("tables", signal);
  const { motives, intervenes } = listing.offers[draft().system];
  const wishful = Object.keys(motives).length > 0;
  const last = { npc: "b", temperament: "master", record: true, ...recall("table") };
  const labelled = (options, words) =>
    Object.fromEntries(Object.entries(options).map(([name, about]) => [name, words(name, about)]));
  const node = form(
    async (given, pressed) => {
      const body = { ...given, scenario: draft() };
      if (pressed === "card") return download(await post("card", body, signal));
      if (pressed === "advise") return adviceSheet(body, await post("advise", body, signal));
      location.hash = `table/${(await post("tables", body, signal)).id}`;
    },
    h("p.lead", "You run one fighter, and yomi picks its moves. You tap in what the player does."),
    segments("npc", "You run", sides(), last.npc),
    choiceField(
      "temperament",
      "Temperament",
      labelled(menus.temperaments, (name, about) => `${capital(name)}: ${about}`),
      last.temperament,
    ),
    flagField("real", "We roll our own dice", last.real),
    h(
      "details",
      h("summary", wishful ? "Motive and the player's habits" : "The player's habits"),
      h(
        "div.fields",
        wishful && [
          choiceField(
            "motive",
            "Motive",
            { "": "Only to win", ...labelled(motives, (_, wish) => `Wants ${wish}`) },
            "",
          ),
          textField("weight", "Motive's weight", "", { placeholder: "30%" }),
        ],
        await playerField(last.player ?? "", "Player's name", { placeholder: "their fighter's" }, signal),
        flagField("record", "Keep the player's moves in their history", last.record),
        flagField("lean", "Lean a little on the player's habits", last.lean),
      ),
    ),
    submit("Start the fight"),
    h("div.row.even", submit("Draw one move", "advise", ""), intervenes && submit("Printable card", "card", "")),
  );
  node.addEventListener("input", () => remember("table", values(node)));
  showForecast(node, signal);

  const asker = { names: names(), path: "ask", body: { scenario: draft() } };
  const list = ({ tables: found }) => {
    const open = found.find((each) => !each.over && !each.problem);
    fill(latest, open && carryOn("fight", open.title, `#table/${open.id}`));
    fill(saved, savedCard(found, list));
  };
  list(listing);
  fill(
    root,
    fightHeader(),
    latest,
    h(
      "div.columns",
      card("Run it at the table", node),
      h(
        "div.stack",
        await versusCard(signal),
        saved,
        intervenes &&
          card(
            "Before it starts",
            h(
              "div.row.even",
              button([icon("challenge"), "Accept a challenge?"], () => challengeSheet(asker)),
              button([icon("shoot"), "Attack from outside?"], () => attackSheet(asker)),
            ),
          ),
      ),
    ),
  );
}

function adviceSheet(body, advice) {
  const content = h("div.stack", { "aria-live": "polite" });
  const show = ({ headline, then, why, replies, mix, remarks, notes, name }) =>
    fill(
      content,
      h("p.headline", headline),
      then && h("p.lead", `If it wins: ${then}.`),
      h("p", why),
      Object.keys(replies).length > 0 && table(["If it is", `${name} should`], Object.entries(replies)),
      mix && mixView(mix),
      bullets([...remarks, ...notes]),
    );
  show(advice);
  sheet(
    "One move",
    content,
    form(async () => show(await post("advise", body)), submit("Draw again", "", "")),
  );
}

function savedCard(found, list) {
  const confirm = ({ id, title: name }) =>
    sheet(
      "Delete this fight?",
      form(
        async () => {
          list(await remove(`tables/${id}`));
          closeSheet();
        },
        h("p", `${name || id} will be gone for good. The player's history keeps its moves.`),
        submit("Delete it"),
      ),
    );
  const when = (stamp) => new Date(stamp).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const item = (each) =>
    h(
      "li",
      each.problem
        ? h("p", h("b", each.id), h("small", each.problem))
        : h(
            "a",
            { href: `#table/${each.id}` },
            h("b", each.title),
            h("span", each.position),
            h("small", `${each.over ? "Over" : "In play"}, ${when(each.updated)}`),
          ),
      button(icon("close"), () => confirm(each), { class: "quiet", "aria-label": `Delete ${each.id}` }),
    );
  return card(
    "Saved fights",
    found.length ? h("ul.saved", found.map(item)) : h("p.muted", "Every fight you start is kept here, step by step."),
  );
}
