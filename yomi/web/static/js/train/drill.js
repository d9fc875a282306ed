// A drill: one question at a time, each followed by its explanation.

import { announce, bullets, capital, card, fill, h, notice, primary, table } from "../lib/dom.js";
import { choiceButtons, moveButtons } from "../play/dock.js";
import { form, submit } from "../lib/fields.js";
import { legend, sceneMap } from "../lib/map.js";
import { markView, stakesView } from "./stakes.js";
import { followOwn } from "./profile.js";

export const drill = (root, context) => followOwn(root, context, `drills/${context.id}`, show);

function show(live, before) {
  const { now, page } = live;
  const marked = before && now.answered.at(-1);
  const answer = (shares) => live.tap("answer", { shares });
  const number = now.number + (marked ? 0 : 1);
  const goOn = () => {
    show(live, null);
    scrollTo(0, 0);
  };
  const next = primary(now.question ? "Next question" : "Finish", () => live.once(goOn), { "data-main": true });
  page.classList.add("narrow");
  fill(
    page,
    h(
      "header.playing",
      h("h1", now.question || marked ? `Question ${number} of ${now.count}` : "Finished"),
      h("p.muted", now.title),
    ),
    notice(now.unsaved),
    marked
      ? card("", asked(marked), verdict(marked), next, numbers(marked))
      : now.question
        ? card("", asked(now.question), answers(now.question, answer), numbers(now.question))
        : summary(now),
    now.question && h("div.row", h("a.button.quiet", { href: now.daily ? "#train" : "#train/drills" }, "Finish later")),
  );
  if (marked) next.scrollIntoView({ block: "nearest" });
  announce(
    marked ? `${marked.correct ? "Right." : "Not quite."} ${marked.explanation} ${marked.principle ?? ""}` : (now.question?.text ?? now.summary),
  );
}

function asked({ setting, map, stakes, table: cells, text, again }) {
  return [
    again && h("p.label", "One that you missed"),
    h("div.beside", map && sceneMap(map), setting && h("p.muted", setting)),
    map && Object.keys(map.features).some((mark) => !".AB#~".includes(mark)) && legend(map),
    stakes.length > 0 && stakesView(stakes),
    h("p.lead", h("b", text)),
    stakes.length === 0 && cells.length > 0 && h("div.compact", table(cells[0], cells.slice(1))),
  ];
}

const numbers = ({ stakes, table: cells }) =>
  stakes.length > 0 && cells.length > 0 && h("details", h("summary", "The numbers"), table(cells[0], cells.slice(1)));

function answers({ options, wants_mix }, answer) {
  if (!wants_mix) {
    if (options.length <= 3 && options.every((label) => !label.includes(" "))) {
      const moves = options.map((label) => ({ label, action: label }));
      return moveButtons(moves, (chosen) => answer(options.map((label) => Number(label === chosen))));
    }
    const choices = options.map((label, action) => ({ label, action }));
    return choiceButtons(choices, (chosen) => answer(options.map((_, i) => Number(i === chosen))), "Your answer", 8);
  }
  const sliders = options.map((_, i) =>
    h("input", { type: "range", id: `share-${i}`, max: 100, step: 5, value: 50, "data-main": i === 0 }),
  );
  const shown = options.map(() => h("b"));
  const shares = () => sliders.map((slider) => Number(slider.value));
  const update = () => {
    // Running totals are rounded, and not each share, so that what is shown adds up to 100%.
    const sum = (count) => shares().slice(0, count).reduce((total, share) => total + share, 0);
    const upTo = (count) => Math.round((100 * sum(count)) / (sum(options.length) || 1));
    sliders.forEach((slider, i) => (shown[i].textContent = slider.ariaValueText = `${upTo(i + 1) - upTo(i)}%`));
  };
  update();
  return form(
    () => answer(shares()),
    h(
      "div.sliders",
      { oninput: update },
      options.map((option, i) => [h("label", { for: `share-${i}` }, capital(option)), sliders[i], shown[i]]),
    ),
    submit("That is my mix"),
  );
}

const verdict = ({ correct, answer, explanation, principle }) => markView(correct, answer, explanation, principle);

function summary({ summary: words, answered, daily, today }) {
  const principles = new Set(answered.map(({ principle }) => principle).filter(Boolean));
  return card(
    "",
    h("p.headline", words),
    today ? h("p.lead", today) : principles.size > 0 && h("p", "What you missed will be in tomorrow's daily set."),
    principles.size > 0 && [h("h3", "To remember"), bullets([...principles])],
    h(
      "div.row",
      h("a.button.primary", { href: daily ? "#train" : "#train/drills", "data-main": true }, daily ? "Done" : "Another drill"),
      h("a.button", { href: "#train/progress" }, "Progress"),
    ),
  );
}
