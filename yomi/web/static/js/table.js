// A live fight at the table.

import { complain, get, post } from "./api.js";
import { announce, button, fill, h, notice, primary, score } from "./dom.js";
import { catchUp, choiceButtons, moveButtons, oneAtATime, reveal, sealLine, showNews, storyView, tool } from "./dock.js";
import { form, submit, textField } from "./fields.js";
import { moreSheet } from "./overrule.js";
import { attackSheet, challengeSheet } from "./questions.js";
import { sceneView } from "./scene.js";

const RECAP = 3;
const LONG_NAME = 7;
const MOST_FACES = 12;
const OPENINGS = { move: "Tap the move that the player declares.", roll: "Roll, and tap the result." };

export async function liveTable(root, { signal, id, onReturn }) {
  const page = h("div.stack");
  const exclusive = oneAtATime(page);
  const path = `tables/${encodeURIComponent(id)}`;
  let now = null;

  const refresh = () => catchUp(path, signal, () => now, show);

  /** For forms, which show a refusal themselves. */
  const change = (step, body = {}) =>
    exclusive(async () => {
      try {
        show(await post(`${path}/${step}`, { ...body, revision: now.revision }, signal), true);
      } catch (error) {
        if (error.status === 409) await refresh();
        throw error;
      }
    });
  const live = {
    path: `${path}/ask`,
    change,
    tap: (step, body) => change(step, body).catch(complain),
    view: () => now,
  };

  function show(next, changed = false) {
    const fresh = changed && next.exchange?.step > now.steps;
    now = next;
    live.names = now.names;
    const { npc, temperament, motive } = now.settings;
    fill(
      page,
      h(
        "header.playing",
        h("h1", now.title),
        h("p.muted", `You run ${now.names[npc]} (${[temperament, motive].filter(Boolean).join(", ")}).`),
      ),
      notice(now.warning),
      h(
        "div.play",
        sceneView(now.scene, { [npc]: "you" }),
        h("div.stack", stage(now, changed, fresh), dock(now, live)),
      ),
    );
    if (changed) {
      announce([...now.news, now.prompt.text].join(" "));
      showNews(page);
    }
  }

  show(await get(path, signal));
  fill(root, page);
  onReturn(refresh);
}

const shortName = (names, side) => (names[side].length > LONG_NAME ? side.toUpperCase() : names[side]);

function stage({ exchange, names, settings, prompt, log, news }, changed, fresh) {
  const cards = [..."ab"].map((side, i) => ({
    side,
    name: names[side],
    action: exchange?.actions[i],
    won: exchange?.winner === i,
    turning: side === settings.npc,
  }));
  const verdict = !exchange?.settled
    ? "v"
    : exchange.winner === null
      ? "No winner"
      : `${shortName(names, "ab"[exchange.winner])} wins`;
  const since = log.slice(Math.max(exchange ? log.lastIndexOf(exchange.told) + 1 : 0, log.length - RECAP));
  const lines = (changed && news.length ? news : since).filter((line) => line !== exchange?.told);
  const earlier = exchange ? [] : since.filter((line) => !lines.includes(line));
  const opening = OPENINGS[prompt.kind] ?? "Tap what the player does.";
  return h(
    "section.card.stage",
    { "aria-label": "What happened" },
    (exchange || prompt.kind === "move") && reveal(cards, verdict, fresh),
    storyView(log.length || lines.length ? lines : [opening], earlier),
  );
}

function dock(view, live) {
  const { prompt } = view;
  const between = view.system === "brawl" && prompt.kind === "move";
  return h(
    "section.dock",
    { "aria-label": "Next step" },
    view.over
      ? h("p.headline.ending", prompt.text)
      : h(
          "p.asking",
          h("b", prompt.text),
          prompt.kind === "choice" && view.system === "brawl" && h("small.muted", "Score afterwards"),
          prompt.seal && sealLine(`${shortName(view.names, view.settings.npc)}'s`, prompt.seal),
        ),
    prompt.note &&
      h(
        "div.spread.kept",
        h("p.muted", prompt.note),
        button("Draw afresh", () => live.tap("redraw")),
      ),
    controls(prompt, live),
    h(
      "div.tools",
      tool("undo", "Undo", () => live.tap("undo"), { disabled: !view.can_undo, "data-key": "u" }),
      view.system === "brawl" && [
        tool("shoot", "Attack", () => attackSheet(live), { disabled: !between }),
        tool("challenge", "Challenge", () => challengeSheet(live), { disabled: !between }),
      ],
      tool("more", "More", () => moreSheet(live)),
    ),
  );
}

function controls(prompt, live) {
  const answer = (words) => live.tap("answer", { answer: String(words) });
  if (prompt.kind === "roll") return rollControls(prompt.roll, answer, live);
  if (prompt.kind === "over") {
    return h(
      "div.row.even",
      prompt.carry_on && primary("Carry on anyway", () => live.tap("carry-on"), { "data-main": true }),
      h("a.button", { href: "#table", "data-main": true }, "Another fight"),
    );
  }
  if (prompt.kind === "move" || live.view().system !== "brawl") return moveButtons(prompt.choices, answer);
  return choiceButtons(
    prompt.choices.map((choice) => ({ ...choice, note: score(choice.score) })),
    answer,
    prompt.text,
  );
}

/** A button for each total if there are few, or for the likeliest of Fisticuffs' open-ended roll. */
function rollControls({ low, high, how, hit }, answer, live) {
  const few = high - low < MOST_FACES;
  const [first, count] = few ? [low, high - low + 1] : [1 - MOST_FACES / 2, low < 0 ? MOST_FACES : 0];
  const face = (total) =>
    button(hit ? ["Miss", "Hit"][total] : String(total).replace("-", "−"), () => answer(total), {
      "data-key": few && high < 10 && String(total),
    });
  const typed = textField("answer", how, "", { inputmode: low < 0 ? "text" : "numeric" });
  return [
    count > 0 &&
      h(
        "div.faces-pad",
        Array.from({ length: count }, (_, i) => face(first + i)),
      ),
    !few &&
      form(
        (given) => given.answer.trim() && live.change("answer", given),
        h("div.typed", typed, submit("Enter", "", "")),
      ),
    primary("Roll it for me", () => answer(""), { id: "roll", "data-main": true }),
  ];
}
