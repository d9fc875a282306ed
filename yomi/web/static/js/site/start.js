// The static site's page: it runs before main.js, and puts Python in a worker where `yomi serve` would be.

import { button, h, notice } from "../lib/dom.js";
import { host } from "../lib/host.js";
import { backupButton } from "../train/backup.js";
import { Python } from "./python.js";
import * as store from "./store.js";

const RETRY_MS = 4000;
const NOT_KEPT = "This browser will not let yomi save. What you do here ends with this tab, unless you back it up.";
const STOPPED = "yomi could not load. Check the connection and reload. What was saved is safe.";

/** @type {import("./worker.js").Places} */
const places = JSON.parse(document.querySelector("meta[name=yomi-python]")?.getAttribute("content") ?? "");
const bar = /** @type {HTMLProgressElement} */ (h("progress", { "aria-label": "Loading" }));
const loading = h("div", { id: "loading", role: "status" }, "Loading…", bar);

let askedToKeep = false;
const python = new Python(places, {
  loading(share) {
    bar.value = share;
    if (!loading.isConnected) document.body.append(loading);
  },
  ready() {
    loading.remove();
    keepOffline(); // Not sooner, or it would download everything a second time.
  },
  saved() {
    if (!askedToKeep) navigator.storage?.persist?.();
    askedToKeep = true;
  },
  refused: () => warn(NOT_KEPT, backupButton()),
  stopped() {
    loading.remove();
    warn(STOPPED, button("Reload", () => location.reload()));
  },
});

/** What Python will say, by address: as the build found while nothing is saved, or else as the last visit did. */
const firstAnswers = store
  .revision()
  .then(async (saved) => JSON.parse(saved ? ((await store.note(places.edition)) ?? "{}") : await (await fetch(places.first)).text()))
  .catch(() => ({}));

host.seats = false;
host.silent = STOPPED;
host.fetch = async (address, options) => {
  const known = loading.isConnected && python.unasked && options.method === "GET" && (await firstAnswers)[address];
  return known ? new Response(known) : python.fetch(address, options);
};

/** On a poor connection it may fail partway. Each further try carries on from there. */
function keepOffline(pause = RETRY_MS) {
  const workers = navigator.serviceWorker;
  workers?.register("service-worker.js").catch(console.warn);
  if (workers) setTimeout(() => workers.controller || keepOffline(2 * pause), pause);
}

/** @param {string} words @param {HTMLElement} mend */
function warn(words, mend) {
  document.getElementById("browser-trouble")?.remove();
  document.querySelector("main")?.before(h("div", { id: "browser-trouble", role: "alert" }, notice(words), mend));
}
