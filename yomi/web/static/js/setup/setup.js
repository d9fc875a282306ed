// Set up: the fighters, the ground and the rulings, beside an answer that follows every edit.

import { complain, get, post, superseded } from "../lib/api.js";
import { faultsView, inForceView, markFaults, showChecked } from "./check-report.js";
import { folded, inSight } from "./controls.js";
import { button, card, fill, h, icon, notice } from "../lib/dom.js";
import { canUndo, draft, draftOf, followOthers, replace, undo } from "./draft.js";
import { draftField } from "./editing.js";
import { segments } from "../lib/fields.js";
import { fighterCard } from "./fighters.js";
import { fileBar } from "./files.js";
import { cautions, glance, mixView, scoreBar } from "../lib/mix.js";
import { groundCard } from "./painter.js";
import { solveOnce, stopUnlessFor } from "./early-solve.js";

const TYPING_MS = 120;
const unfolded = new Set();

export async function setup(root, { menus, signal, onReturn }) {
  const [fields, preview] = [h("div.stack"), h("aside.preview.card", { "aria-label": "Best play" })];
  const undoButton = button(
    [icon("undo"), "Undo"],
    () => {
      undo();
      redraw();
    },
    { id: "undo", class: "quiet" },
  );
  const editor = { forms: menus.forms, usual: {}, changed, redraw, reload, take, fold };
  let [timer, solving] = [null, null];
  signal.addEventListener("abort", stop);

  function stop() {
    clearTimeout(timer);
    solving?.abort();
  }

  async function reload() {
    Object.assign(editor, await get("library", signal));
  }

  function take(kind, name, put) {
    post(`library/${kind}`, { name, system: draft().system }, signal).then(put, complain);
  }

  function changed(delay = TYPING_MS) {
    stop();
    stopUnlessFor(draft());
    undoButton.disabled = !canUndo();
    preview.ariaBusy = "true";
    timer = setTimeout(solve, delay);
  }

  async function solve() {
    solving = new AbortController();
    const [scenario, wanted] = [draft(), solving.signal];
    try {
      const checked = await post("check", { scenario }, wanted);
      editor.usual = checked.usual;
      showChecked(fields, checked);
      if (checked.faults.length) showFaults(checked.faults);
      else {
        const answer = await solveOnce(scenario, (stopped) => post("preview", { scenario }, stopped));
        if (wanted.aborted) return;
        fill(preview, previewOf(answer, inForceView(checked.in_force, fields)));
      }
    } catch (error) {
      if (superseded(error) || wanted.aborted) return;
      markFaults(fields, error.fault ? [error.fault] : []);
      if (error.fault) showFaults([error.fault]);
      else
        fill(
          preview,
          trouble(error, () => changed(0)),
        );
    }
    preview.ariaBusy = "false";
  }

  function showFaults(faults) {
    fill(preview, faultsView(fields, faults));
    // On a phone the preview may lie over the line below the field that is being typed in.
    document
      .getElementById(document.activeElement.getAttribute("aria-describedby"))
      ?.closest(".error")
      ?.scrollIntoView({ block: "nearest" });
  }

  function redraw() {
    const { system } = draft();
    const onchange = ({ target }) => {
      replace(draftOf(target.value));
      redraw();
    };
    const titles = Object.fromEntries(Object.entries(menus.forms).map(([name, form]) => [name, form.title]));
    editor.form = menus.forms[system];
    fill(
      fields,
      card(
        "",
        fileBar(editor),
        h(
          "div.pair",
          draftField({ key: "title", label: "Title", kind: "text", hint: "optional" }, editor),
          segments("system", "Rules", titles, system, { onchange }),
        ),
        inSight(editor.form.fight, editor),
      ),
      h("div.pair", fighterCard("a", editor), fighterCard("b", editor)),
      editor.form.largest_map > 0 && groundCard(editor),
      folded(editor.form.fight, editor).map((each) => card("", each)),
    );
    changed(0);
  }

  await reload();
  fill(preview, h("p.muted", "Solving…"));
  const intro = h("p.muted", "Say who fights, and where. The best play follows every change.");
  fill(
    root,
    h("header", h("div.spread", h("h1", "Set up the fight"), undoButton), intro),
    h("div.setup", fields, preview),
  );
  redraw();
  followOthers(redraw, { signal, onReturn });
}

/** Fields that stay folded away, or open, across a redraw. */
function fold(name, summary, fields) {
  const ontoggle = ({ target }) => (target.open ? unfolded.add(name) : unfolded.delete(name));
  return h("details", { open: unfolded.has(name), ontoggle }, h("summary", summary), h("div.fields", fields));
}

function previewOf(answer, inForce) {
  const plain = answer.mixed === false;
  return [
    h(
      "div.stack.wide-only",
      h("h2", "Best play"),
      answer.headline && h("p.lead", answer.headline),
      plain ? h("p.muted", answer.reasons?.[0]) : answer.mixes.map((mix) => mixView(mix, { brief: true })),
      scoreBar(answer),
      cautions(answer),
      h("a.button.primary", { href: "#solve" }, "See why"),
    ),
    h(
      "a.narrow-only.glance",
      { href: "#solve" },
      answer.headline && h("b", answer.headline),
      plain ? (answer.chance ? scoreBar(answer) : !answer.headline && "See the answer") : answer.mixes.map(glance),
      answer.caveat && h("small", "Approximate: this fight is very large. Tap for why."),
    ),
    inForce,
  ];
}

function trouble(error, retry) {
  return h(
    "div.stack",
    notice(error.message.replaceAll("`", "")),
    error.status !== 400 && button("Solve again", retry),
  );
}
