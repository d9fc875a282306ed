// The walk's hands and eyes, put in the page before its own scripts. walking.py decides what to press.

(() => {
  const CONTROLS = "button, a[href], input, select, textarea, summary, [role=gridcell], [role=button]";
  const TYPED = "textarea, input:not([type=radio], [type=checkbox])";
  /** What is not meant to outlast the screen: what is unsent or was refused, the news, and a point of view. */
  const UNSAVED = "form, datalist, .calls, .stepper, .slot, .story, .stack:has(> .frames), .card:has([name=standing])";
  /** These build controls for the other scripts, so a control is known by who called them. */
  const TOOLKIT = ["dom", "fields", "watch", "walker"];
  /** A script's slips, and what only a file or a terminal takes. */
  const NONSENSE = /.{0,40}(\bundefined\b|\bNaN\b|\[object \w+\]|party = |save party|\.[a-z_]+=\w).{0,40}/;
  const MOST_RADIOS = 4;
  const LONG_MS = 500;
  /** Only a failing walk waits this long, or the first solve on a new computer. */
  const PATIENCE_MS = 180_000;

  // Painting would take much of the walk's time, and nobody watches. Layout is as ever.
  document.adoptedStyleSheets = [new CSSStyleSheet()];
  document.adoptedStyleSheets[0].replaceSync("html, dialog, ::backdrop { opacity: 0 }");
  // So would Chromium's autofill, which studies every field after each redraw unless there are over 200.
  addEventListener("DOMContentLoaded", () => {
    document.head.append(...Array.from({ length: 201 }, () => create("input")));
  });

  // Waiting. A short pause ends at once. A long one, such as between polls, ends only if the page is stuck on it.

  const [later, cancel] = [setTimeout.bind(window), clearTimeout.bind(window)];
  const [underWay, paused] = [new Set(), new Map()];
  let wake = () => {};
  const done = (what) => underWay.delete(what) && wake();

  window.setTimeout = (act, ms = 0) => {
    const id = later(() => ms < LONG_MS && (done(id), act()), 0);
    if (ms < LONG_MS) underWay.add(id);
    else paused.set(id, act);
    return id;
  };
  window.clearTimeout = (id) => [cancel(id), paused.delete(id), done(id)];
  for (const [owner, name] of [
    [window, "fetch"],
    [Response.prototype, "json"],
    [Blob.prototype, "text"],
  ]) {
    const real = owner[name];
    owner[name] = async function (...given) {
      underWay.add(given);
      try {
        return await real.apply(this, given);
      } finally {
        done(given);
      }
    };
  }
  window.navigation.addEventListener("navigate", ({ hashChange }) => hashChange && underWay.add("address"));
  addEventListener("hashchange", () => done("address"));

  async function rest() {
    const patience = AbortSignal.timeout(PATIENCE_MS);
    patience.onabort = () => wake();
    for (let stuck = 0; ; ) {
      while (underWay.size && !patience.aborted) await new Promise((resume) => (wake = resume));
      if (patience.aborted) throw new Error(`still waiting for ${[...underWay]}`);
      await window.scheduler.postTask(() => {}, { priority: "background" });
      if (underWay.size) continue;
      if (!document.querySelector("[aria-busy=true]")) return;
      if (++stuck > 5) throw new Error("the page stays busy, with nothing under way");
      for (const [id, act] of [...paused]) if (paused.delete(id)) act();
    }
  }

  // Finding. Controls are of one kind if the same line of the same script made them, for the same key.

  const makers = new WeakMap();
  const create = document.createElement.bind(document);
  document.createElement = (tag) => {
    const node = create(tag);
    if (node.matches(`${CONTROLS}, a`)) makers.set(node, new Error());
    return node;
  };
  const linesOf = (node) => [...(makers.get(node)?.stack ?? "").matchAll(/([\w-]+)\.js:(\d+):\d+/g)];
  const wordsOf = (node) => (node.ariaLabel ?? node.labels?.[0]?.textContent ?? node.textContent).trim().slice(0, 60);

  function kindOf(node) {
    const few = node.type === "radio" && document.getElementsByName(node.name).length <= MOST_RADIOS;
    const key = (few ? node.id : node.name || node.id || node.dataset.tab || node.role) ?? "";
    const callers = linesOf(node).filter(([, script]) => !TOOLKIT.includes(script));
    return [key.replace(/\d+/g, "#"), ...callers.slice(0, key ? 1 : 2).map(([place]) => place)].join(" ");
  }

  /** In sight, or in a fold that can be opened. A file is chosen through an input that is hidden. */
  function offered(node) {
    const fold = node.parentNode.closest("details:not([open])");
    if (node.matches(":disabled")) return false;
    if (node.type === "file") return node.parentNode.checkVisibility();
    return node.checkVisibility() || Boolean(fold && !node.closest("[hidden]") && offered(fold));
  }

  /** By kind. What takes typing, or sends it, is offered once for bad values and once for plausible ones. */
  function controls() {
    const found = new Map();
    for (const node of (document.querySelector("dialog[open]") ?? document.body).querySelectorAll(CONTROLS)) {
      if (!offered(node) || (node.form && node.matches(TYPED) && node.type !== "file" && sender(node.form))) continue;
      const typing = node.matches(TYPED) || (node.type === "submit" && node.form?.querySelector(TYPED));
      for (const how of typing ? ["bad", "plausible"] : ["press"]) {
        const kind = `${how} ${kindOf(node)}`;
        found.set(kind, [...(found.get(kind) ?? []), node]);
      }
      const leadsOn = node.matches(".picker") && [...node.options].find(({ value, text }) => value && text.endsWith("…"));
      if (leadsOn) found.set(`press ${leadsOn.text}`, [leadsOn]);
    }
    return found;
  }
  const sender = (form) => form.querySelector("[type=submit]:enabled");

  // Pressing.

  let state = 1;
  Math.random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const any = (items) => items[Math.floor(Math.random() * items.length)];
  /** The first in a list is the user's own, or small, and so is quick to solve. */
  const one = (items, { thorough }) => (thorough ? any(items) : items[0]);
  const tell = (node, ...events) => events.forEach((name) => node.dispatchEvent(new Event(name, { bubbles: true })));

  function unfold(node) {
    for (let fold; (fold = node.closest("details:not([open])")); ) fold.querySelector("summary").click();
  }

  function plausible(node, values) {
    const about = `${node.name} ${wordsOf(node)}`;
    const [, fitting] = values.plausible.find(([pattern]) => new RegExp(pattern, "i").test(about)) ?? [];
    if (/^\d+$/.test(node.value)) return String(Number(node.value) + 1);
    return fitting?.replace("#", node.name.slice(0, 1)) ?? node.value;
  }

  function type(node, how, values) {
    if (!node.isConnected) return;
    unfold(node);
    node.focus({ preventScroll: true });
    if (node.type === "file") {
      const chosen = new DataTransfer();
      chosen.items.add(new File([how === "bad" ? any(values.bad) : values.file], "chosen.toml"));
      node.files = chosen.files;
    } else if (node.type === "range") node.value = how === "bad" ? node.min || 0 : any([node.value, node.max]);
    else node.value = how === "bad" ? any(values.bad) : plausible(node, values);
    tell(node, "input", "change");
    node.blur();
  }

  function press(node, how, values) {
    if (node.matches(TYPED)) return type(node, how, values);
    if (node.matches("option")) return pick(node);
    if (!node.matches("summary")) unfold(node);
    for (const field of how === "press" ? [] : node.form.querySelectorAll(TYPED)) {
      // Typing a name again would take away the button that replaces its namesake.
      if (how === "bad" || field.type !== "text" || field.value !== plausible(field, values)) type(field, how, values);
    }
    node.focus({ preventScroll: true });
    if (!node.matches("select")) return node.click();
    const others = [...node.options].filter((each) => each.value && !each.selected && !each.disabled);
    if (others.length) pick(one(others, values));
  }

  function pick(option) {
    option.selected = true;
    tell(option.closest("select"), "input", "change");
  }

  // Looking.

  /** The words and values on the screen. */
  function shown(node = document.querySelector("main")) {
    if (node.nodeType === Node.TEXT_NODE) return node.data.trim() || [];
    if (node.matches(UNSAVED)) return [];
    if (node.matches("input, select, textarea")) {
      const text = (node.selectedOptions?.[0]?.text ?? node.value).trim() || node.placeholder;
      const value = node.matches("[type=radio], [type=checkbox]") ? node.checked : text;
      return node.type === "file" ? [] : `${node.name || wordsOf(node)} = ${value ?? ""}`;
    }
    const parts = [...node.childNodes].map((child) => shown(child));
    if (node.matches(".grids")) parts.sort(); // A game opens with the situation that it starts in.
    return [node.ariaLabel ?? [], ...parts].flat();
  }

  async function look() {
    await rest();
    const all = [...controls()].map(([kind, [node]]) => {
      const setting = node.matches("summary, textarea, input:not([type=file], [name=system]), select:not(.picker)");
      const frame = node.matches("nav a") || kind.includes("profile.js");
      return [kind, { words: wordsOf(node), setting, main: node.matches("[data-main]"), frame }];
    });
    return {
      place: location.hash.slice(1),
      rules: document.querySelector("[name=system]:checked")?.value ?? "",
      storage: [{ ...localStorage }, { ...sessionStorage }],
      // A drill opens at its next question, and a name that was refused says that it is not kept.
      passing: Boolean(document.querySelector("main .card > .marked, .name-box [data-refused]")),
      sheet: Boolean(document.querySelector("dialog[open]")),
      spoilt: Boolean(document.querySelector("main [aria-invalid]:not(form *)")),
      controls: Object.fromEntries(all),
      shown: shown().join("\n"),
      nonsense: document.body.textContent.match(NONSENSE)?.[0] ?? "",
      sideways: [...document.querySelectorAll("html, dialog")].some((each) => each.scrollWidth > each.clientWidth),
    };
  }

  window.walker = {
    look: async () => JSON.stringify(await look()),

    /** One control of each kind. Returns null if the first is not on offer. */
    async press({ kinds, seed, values }) {
      let found = controls();
      if (!found.has(kinds[0])) return null;
      state = seed;
      const pressed = [];
      for (const kind of kinds) {
        if (found.get(kind)?.some((node) => !node.isConnected)) found = controls();
        if (!found.has(kind)) continue;
        pressed.push(kind);
        press(one(found.get(kind), values), kind.split(" ")[0], values);
      }
      return JSON.stringify({ ...(await look()), pressed });
    },

    /** The screen with its panels shut, as it is when it opens. */
    async tidied() {
      for (const opener of document.querySelectorAll("main [aria-expanded=true]")) opener.click();
      return JSON.stringify(await look());
    },

    /** With the option that has those words, or by a click. */
    async use({ selector, words }) {
      const node = document.querySelector(selector);
      const option = words && [...node.options].find((each) => each.text.includes(words));
      if (option) pick(option);
      else node.click();
      return JSON.stringify(await look());
    },

    store({ storage }) {
      [localStorage, sessionStorage].forEach((each, i) => [each.clear(), Object.assign(each, storage[i])]);
    },

    /** Draw a screen afresh from what is saved. */
    async open({ place, storage }) {
      this.store({ storage });
      // What was pasted is not saved, so the way back to a control must not depend on it.
      const script = /** @type {HTMLScriptElement} */ (document.querySelector("script[type=module]"));
      const { lastPaste } = await import(new URL("setup/import-sheet.js", script.src).href);
      Object.assign(lastPaste, { text: "", reading: null });
      history.replaceState(null, "", `#${place}`);
      dispatchEvent(new HashChangeEvent("hashchange"));
      return JSON.stringify(await look());
    },
  };
})();
