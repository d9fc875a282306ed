// A bout in play.

import { complain, post } from "../lib/api.js";
import { bullets, button, closeSheet, h, primary, sheet } from "../lib/dom.js";
import { offerCall, trail } from "./call.js";
import { tool } from "../play/dock.js";
import { mixView } from "../lib/mix.js";
import { drawMatch } from "../play/play.js";
import { followOwn } from "./profile.js";
import { reviewView } from "./review.js";

export const bout = (root, context) => followOwn(root, context, `bouts/${context.id}`, show);

function show(live, before) {
  const { now } = live;
  const { prompt } = now;
  const again = () =>
    live.once(() =>
      post(`${live.path}/again`, {}, live.signal).then((next) => (location.hash = `train/bout/${next.id}`), complain),
    );
  const hint = () =>
    sheet(
      "A hint",
      h("p", prompt.hint),
      prompt.mix && [mixView(prompt.mix), h("p.muted", "Roll a d20 on this table and nobody can read you.")],
    );
  drawMatch(live, before, {
    about: now.about,
    warning: now.unsaved,
    you: now.side,
    tools: [
      tool("solve", "Hint", hint, { "data-key": "?" }),
      tool("seal", "Story", () => storySheet(now), { disabled: !now.turns.length }),
      now.ladder
        ? tool("challenge", "Finish later", () => (location.hash = "train"))
        : tool("challenge", "End and review", () => endSheet(live)),
    ],
    aside: !now.over && trail(now),
    after: now.over && reviewView(live, again),
  });
  offerCall(live, before !== null);
}

function endSheet(live) {
  const end = () => {
    closeSheet();
    live.tap("stop");
  };
  sheet(
    "End this bout?",
    h("p", "The review gives your opponent away, so the bout cannot go on after it."),
    h("div.row.even", button("Keep playing", closeSheet), primary("End it", end)),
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
