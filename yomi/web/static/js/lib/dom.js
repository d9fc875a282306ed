// Builds the page from elements and text nodes. Nothing is ever parsed as markup.

const SVG = "http://www.w3.org/2000/svg";
const TOAST_MS = 6000;
const DOUBLE_TAP_MS = 450;

function dress(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (value === true) node.setAttribute(name, name.startsWith("aria-") ? "true" : "");
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...present(children));
  return node;
}

const present = (children) =>
  children.flat(Infinity).filter((child) => child !== false && child != null && child !== "");

/** h("p.note", { id: "x" }, "text", child). The attributes may be left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  node.classList.add(...classes);
  return dress(node, attributes, children);
}

export const svg = (tag, attributes, ...children) => dress(document.createElementNS(SVG, tag), attributes, children);

export const icon = (name) => svg("svg", { class: "icon", "aria-hidden": true }, svg("use", { href: `#i-${name}` }));

export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, label);

export const primary = (label, onclick, attributes = {}) => button(label, onclick, { class: "primary", ...attributes });

export const card = (heading, ...children) => h("section.card", heading && h("h2", heading), children);

export const bullets = (lines) =>
  h(
    "ul.bullets",
    lines.map((line) => h("li", line)),
  );

export const notice = (words) => words && h("p.notice", icon("warn"), h("span", words));

export const token = (side) => h("span.token", { "data-side": side }, side.toUpperCase());

export const capital = (words) => words.charAt(0).toUpperCase() + words.slice(1);

export const percent = (share) => `${Math.round(100 * share)}%`;

/** A score is never a percentage, which would pass for a chance of winning. */
export const score = (value, digits = 3) => Math.abs(value).toFixed(digits);

export const table = (header, rows) =>
  h(
    "div.scrolls",
    { tabindex: 0 },
    h(
      "table.figures",
      h(
        "thead",
        h(
          "tr",
          header.map((cell) => (cell ? h("th", { scope: "col" }, cell) : h("td"))),
        ),
      ),
      h(
        "tbody",
        rows.map(([first, ...rest]) =>
          h(
            "tr",
            h("th", { scope: "row" }, first),
            rest.map((cell) => h("td", cell)),
          ),
        ),
      ),
    ),
  );

/** Replace a node's children. Keyboard focus moves to the new control of the same id, or to the main one. */
export function fill(node, ...children) {
  const focused = node.contains(document.activeElement) && document.activeElement;
  node.replaceChildren(...present(children));
  if (focused && focused !== node) {
    const same = focused.id && document.getElementById(focused.id);
    (same || node.querySelector("[data-main]"))?.focus({ preventScroll: true });
  }
}

export function announce(words) {
  document.getElementById("spoken").textContent = words;
}

export function toast(words) {
  const node = h("p.toast", { role: "status" }, words);
  document.querySelector(".toast")?.remove();
  document.getElementById("floating").append(node);
  setTimeout(() => node.remove(), TOAST_MS);
}

/**
 * The second tap of a double tap can land on whatever the first brought up. So `root` ignores taps for a
 * moment now, and after each call of the function returned. Keys are never held up.
 */
export function resting(root) {
  let timer = null;
  const rest = () => {
    clearTimeout(timer);
    root.toggleAttribute("data-resting", true);
    timer = setTimeout(() => root.toggleAttribute("data-resting", false), DOUBLE_TAP_MS);
  };
  const ignore = (event) => {
    if (!event.detail || !root.hasAttribute("data-resting")) return;
    event.stopPropagation();
    event.preventDefault();
  };
  root.addEventListener("click", ignore, { capture: true });
  rest();
  return rest;
}

/** A dialog, which rises from the bottom of a phone. */
export function sheet(heading, ...children) {
  closeSheet();
  const close = button(icon("close"), closeSheet, { class: "quiet", "aria-label": "Close" });
  const dialog = h(
    "dialog",
    { "aria-label": heading, "data-opener": document.activeElement?.id, onclose: () => dismiss(dialog) },
    h("div.stack", h("header.spread", h("h2", heading), close), children),
  );
  resting(dialog);
  const typedIn = () =>
    [...dialog.querySelectorAll("textarea, [type=text]")].some((each) => each.value !== each.defaultValue);
  dialog.addEventListener(
    "mousedown",
    ({ target }) => target === dialog && !typedIn() && !dialog.hasAttribute("data-resting") && closeSheet(),
  );
  document.body.append(dialog);
  dialog.showModal();
}

export function closeSheet() {
  document.querySelectorAll("dialog").forEach(dismiss);
}

/** The button that opened it may have been drawn again meanwhile, and the browser would then focus nothing. */
function dismiss(dialog) {
  if (!dialog.isConnected) return;
  dialog.close();
  dialog.remove();
  if (document.activeElement === document.body) {
    document.getElementById(dialog.dataset.opener)?.focus({ preventScroll: true });
  }
}

export function download({ name, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
