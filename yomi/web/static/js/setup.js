// Set up: the fighters, the ground and the rulings, beside an answer that follows every edit.

import { complain, get, post, superseded } from "./api.js";
import { button, card, fill, h, icon, notice } from "./dom.js";
import { canUndo, draft, draftOf, followOtherTabs, replace, undo, write } from "./draft.js";
import { draftField } from "./editing.js";
import { clearErrors, segments, showError } from "./fields.js";
import { fighterCard } from "./fighters.js";
import { fileBar } from "./files.js";
import { cautions, glance, mixView, scoreBar } from "./mix.js";
import { groundCard } from "./painter.js";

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
  const editor = { largest: menus.largest_map, changed, redraw, reload, take, fold };
  let [timer, solving] = [null, null];
  signal.addEventListener("abort", stop);

  function stop() {
    clearTimeout(timer);
    solving?.abort();
  }

  async function reload() {
    Object.assign(editor, await get("library", signal));
  }

  function take(kind, name, key) {
    post(`library/${kind}`, { name }, signal).then((entry) => {
      write(key, entry, null);
      redraw();
    }, complain);
  }

  function changed(delay = TYPING_MS) {
    stop();
    undoButton.disabled = !canUndo();
    preview.ariaBusy = "true";
    timer = setTimeout(solve, delay);
  }

  async function solve() {
    solving = new AbortController();
    try {
      const answer = await post("preview", { scenario: draft() }, solving.signal);
      clearErrors(fields);
      fill(preview, previewOf(answer));
    } catch (error) {
      if (superseded(error)) return;
      clearErrors(fields);
      const field = showError(fields, error);
      fill(
        preview,
        trouble(error, field, () => changed(0)),
      );
      // On a phone the preview may lie over the line below the field that is being typed in.
      if (field?.contains(document.activeElement)) fields.querySelector(".error").scrollIntoView({ block: "nearest" });
    }
    preview.ariaBusy = "false";
  }

  function redraw() {
    const { system } = draft();
    const onchange = ({ target }) => draftOf(target.value).then(replace).then(redraw, complain);
    editor.form = menus.forms[system];
    fill(
      fields,
      card(
        "",
        fileBar(editor),
        h(
          "div.pair",
          draftField({ key: "title", label: "Title", kind: "text", blank: "optional" }, editor),
          segments("system", "Rules", { brawl: "Brawl", fisticuffs: "Fisticuffs" }, system, { onchange }),
        ),
      ),
      h("div.pair", fighterCard("a", editor), fighterCard("b", editor)),
      system === "brawl" && groundCard(editor),
      card(
        "",
        fold(
          "rules",
          h("h2", "House rulings"),
          editor.form.rules.map((spec) => draftField(spec, editor)),
        ),
      ),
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
  const follow = () => document.hidden || (followOtherTabs() && redraw());
  addEventListener("storage", follow, { signal });
  onReturn(follow);
}

/** Fields that stay folded away, or open, across a redraw. */
function fold(name, summary, fields) {
  const ontoggle = ({ target }) => (target.open ? unfolded.add(name) : unfolded.delete(name));
  return h("details", { open: unfolded.has(name), ontoggle }, h("summary", summary), h("div.fields", fields));
}

function previewOf(answer) {
  const plain = answer.system !== "brawl" && !answer.mixed;
  return [
    h(
      "div.stack.wide-only",
      h("h2", "Best play"),
      answer.headline && h("p.lead", answer.headline),
      plain ? h("p.muted", answer.reasons[0]) : answer.mixes.map((mix) => mixView(mix, { brief: true })),
      scoreBar(answer),
      h("small.muted", answer.meaning),
      cautions(answer),
      h("a.button.primary", { href: "#solve" }, "See why"),
    ),
    h(
      "a.narrow-only.glance",
      { href: "#solve" },
      plain ? [h("b", answer.headline), scoreBar(answer)] : answer.mixes.map(glance),
      answer.caveat && h("small", "Approximate: this fight is very large. Tap for why."),
    ),
  ];
}

function trouble(error, field, retry) {
  const show = () => {
    field.closest("details")?.setAttribute("open", "");
    field.scrollIntoView({ block: "center" });
    field.querySelector("input, select")?.focus({ preventScroll: true });
  };
  if (field) return h("div.spread", notice(`Check “${field.dataset.label}”.`), button("Show me", show));
  return h(
    "div.stack",
    notice(error.message.replaceAll("`", "")),
    error.status !== 400 && button("Solve again", retry),
  );
}
