// Train: choose a bout or a drill.

import { get, post } from "../lib/api.js";
import { capital, card, fill, h } from "../lib/dom.js";
import { draft, names, title } from "../setup/draft.js";
import { form, segments, submit, textField, values } from "../lib/fields.js";
import { recall, remember } from "../lib/memory.js";
import { heading } from "../lib/mix.js";
import { player } from "./profile.js";
import { recentCard } from "./recent.js";

const TABS = { train: "Home", "train/bouts": "Bouts", "train/drills": "Drills", "train/progress": "Progress" };

export const trainHeader = (current) =>
  h(
    "header.stack",
    h("h1", "Train"),
    h(
      "nav.strip",
      { "aria-label": "Training" },
      Object.entries(TABS).map(([place, words]) =>
        h("a", { href: `#${place}`, "aria-current": place === current ? "page" : null }, words),
      ),
    ),
  );

export const settings = () => ({
  game: "fight",
  side: "a",
  opponent: "reader",
  ...recall("training"),
  player: player(),
});

export const sides = () => ({ a: heading("a", names().a), b: heading("b", names().b) });

export async function playerField(value, label, attributes, signal) {
  const { players } = await get("players", signal);
  const field = textField("player", label, value, { list: "players", ...attributes });
  field.append(
    h(
      "datalist",
      { id: "players" },
      players.map((name) => h("option", { value: name })),
    ),
  );
  return field;
}

export const tile = (name, about) => h("span", h("b", name), h("small", about));

export const carryOn = (kind, name, href) =>
  h(
    "div.card.spread.titled",
    h("p", h("small.muted", `Unfinished ${kind}`), h("br"), h("b", name)),
    h("a.button", { href }, "Carry on"),
  );

export function opponentName(name) {
  return capital(name).replace(/(\d)$/, " $1");
}

/** The same form starts a bout or a drill. */
async function lobby(root, { signal }, { kind, place, intro, fields }) {
  const last = settings();
  const side = segments("side", "You play", sides(), last.side, { hidden: last.game !== "fight" });
  const node = form(
    async (given) => {
      const { id } = await post(
        `${kind}s`,
        { ...given, player: player(), side: given.game === "fight" ? given.side : "a", scenario: draft() },
        signal,
      );
      location.hash = `train/${kind}/${id}`;
    },
    h(
      "div.columns",
      card(
        "",
        h("p.lead", intro),
        segments(
          "game",
          "Game",
          {
            fight: tile(title(), "The fight from Set up"),
            stranger: tile("A stranger", "Find out who owns the ties"),
            rps: tile("Rock, paper, scissors", "The bare mind game"),
          },
          last.game,
          { look: "tiles" },
        ),
        side,
      ),
      card("", fields(last)),
    ),
    h("div.go", submit(`Start the ${kind}`)),
  );
  node.addEventListener("input", () => {
    remember("training", { ...recall("training"), ...values(node) });
    side.hidden = values(node).game !== "fight";
  });
  fill(root, trainHeader(place), await recentCard(`${kind}s`, signal), node);
}

export const bouts = (root, context) =>
  lobby(root, context, {
    kind: "bout",
    place: "train/bouts",
    intro: "Play against an opponent that never peeks. Afterwards, see your mistakes and what gave you away.",
    fields: (last) =>
      segments(
        "opponent",
        "Opponent, from easy to merciless",
        Object.fromEntries(
          Object.entries(context.menus.opponents).map(([name, about]) => [
            name,
            tile(opponentName(name), capital(about)),
          ]),
        ),
        last.opponent,
        { look: "tiles" },
      ),
  });

export const drills = (root, context) =>
  lobby(root, context, {
    kind: "drill",
    place: "train/drills",
    intro: "A few short questions. Those that you miss come back, and so do mistakes from your bouts.",
    fields: (last) =>
      segments(
        "kind",
        "Questions",
        Object.fromEntries(
          Object.entries({ "": "a little of everything", ...context.menus.questions }).map(([name, about]) => [
            name,
            capital(about),
          ]),
        ),
        last.kind ?? "",
        { look: "tiles" },
      ),
  });
