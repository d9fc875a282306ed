// A bout in play.

import { complain, get, post } from "./api.js";
import { announce, bullets, capital, fill, h, notice, sheet } from "./dom.js";
import { catchUp, choiceButtons, moveButtons, oneAtATime, reveal, sealLine, showNews, storyView, tool } from "./dock.js";
import { remember } from "./memory.js";
import { mixView } from "./mix.js";
import { reviewView } from "./review.js";
import { sceneView } from "./scene.js";
import { opponentName } from "./train.js";

const VERDICTS = { won: "You win", lost: "You lose", tied: "A draw" };
const RECAP = 3;

export async function bout(root, { signal, id, onReturn }) {
  const page = h("div.stack");
  const exclusive = oneAtATime(page);
  const path = `bouts/${id}`;
  let now = null;

  const send = (step, body) =>
    exclusive(async () => {
      try {
        show(await post(`${path}/${step}`, body, signal), true);
      } catch (error) {
        complain(error);
        if (error.status === 409) await refresh();
      }
    });
  const refresh = () => catchUp(path, signal, () => now, show);
  const again = () =>
    exclusive(() =>
      post(`${path}/again`, {}, signal).then((next) => (location.hash = `train/bout/${next.id}`), complain),
    );

  function show(next, played = false) {
    const added = played ? next.turns.slice(now.turns.length) : [];
    now = next;
    remember("unfinished.bout", now.over ? null : { id, title: now.title });
    const opponent = `${opponentName(now.opponent)} ${now.manner}.`;
    fill(
      page,
      h("header.playing", h("h1", now.title), h("p.muted", opponent)),
      notice(now.unsaved),
      h(
        "div.play",
        now.scene ? sceneView(now.scene, { [now.side]: "you" }) : h("p.card.lead", capital(now.position)),
        h("div.stack", stage(now, added), !now.over && dock(now, send)),
      ),
      now.over && reviewView(now.review, opponentName(now.opponent), again),
    );
    announce(
      [...added.flatMap((turn) => [turn.reveal, turn.story]), now.over ? now.review.verdict : now.prompt.question].join(
        " ",
      ),
    );
    if (played) showNews(page);
  }

  show(await get(path, signal));
  fill(root, page);
  onReturn(refresh);
}

function stage({ turns, revealed, side, names, prompt, opponent, scene }, added) {
  const other = side === "a" ? "b" : "a";
  const last = turns[revealed];
  const cards = [
    { side, name: "You", action: last?.player, won: last?.outcome === "won" },
    {
      side: other,
      name: scene ? names["ab".indexOf(other)] : opponentName(opponent),
      action: last?.opponent,
      won: last?.outcome === "lost",
      turning: true,
    },
  ];
  const told = turns.slice(Math.min(turns.length - added.length, Math.max(revealed ?? 0, turns.length - RECAP)));
  const lines = told.map((turn) => turn.story).filter(Boolean);
  const cardsShown = last || prompt?.secret;
  return h(
    "section.card.stage",
    { "aria-label": "What happened" },
    cardsShown && reveal(cards, last ? VERDICTS[last.outcome] : "v", added.includes(last)),
    storyView(
      turns.length
        ? lines
        : [cardsShown ? "Make your move to turn their card over." : "Moves are made openly here. Find the best one."],
    ),
  );
}

function dock(now, send) {
  const { prompt } = now;
  const choose = (action) => send("play", { action, number: prompt.number });
  const choices = prompt.options.map((option) => ({ ...option, note: option.loss || "best" }));
  const hint = () =>
    sheet(
      "A hint",
      h("p", prompt.hint),
      prompt.mix && [mixView(prompt.mix), h("p.muted", "Roll a d20 on this table and nobody can read you.")],
    );
  return h(
    "section.dock",
    { "aria-label": "Your move" },
    h(
      "p.asking",
      h("b", prompt.question || `Exchange ${prompt.exchange}`),
      prompt.seal && sealLine("Their", prompt.seal),
    ),
    prompt.follow_up ? choiceButtons(choices, choose, prompt.question) : moveButtons(choices, choose),
    h(
      "div.tools",
      tool("solve", "Hint", hint, { "data-key": "?" }),
      tool("seal", "Story", () => storySheet(now), { disabled: !now.turns.length }),
      tool("challenge", "End and review", () => send("stop", {})),
    ),
  );
}

function storySheet({ turns }) {
  const seal = ({ seal }) =>
    seal && h("small.muted", h("br"), "Seal ", h("code", seal.hash), " opens as ", h("code", seal.text));
  sheet(
    "The story so far",
    bullets(
      turns.filter((turn) => turn.reveal || turn.story).map((turn) => [`${turn.reveal} ${turn.story}`, seal(turn)]),
    ),
    turns.some((turn) => turn.seal) &&
      h("p.muted", "A seal is the start of the SHA-256 of its opening, so the move was fixed before you chose."),
  );
}
