// Runs yomi's Python on Pyodide, and answers one request at a time. No reply leaves before what it changed is stored.

import { Folder } from "./folder.js";
import { keepNote } from "./store.js";

/**
 * @typedef {object} Places Where scripts/site/assemble.py has put things.
 * @property {string} runtime
 * @property {object} lock
 * @property {string} standard
 * @property {string} zipped
 * @property {string[]} unpacked
 * @property {string} first
 * @property {string} edition
 * @property {number} bytes Of them all.
 */
/** @typedef {{ method: string, address: string, kind: string, body: string | Blob }} Asked */
/** @typedef {{ status: number, text: string }} Reply */
/**
 * @typedef {{ kind: "loading" | "progress", share: number } | ({ kind: "reply" } & Reply)
 *   | { kind: "ready" | "saved" | "refused" | "stopped" }} Told
 */

const HOME = "/home/yomi";
/** Nearly all that imports make is there to stay, so the collector need not search it. */
const INSTALL = `
import gc, io, pathlib, sys, zipfile
from compression.zstd import decompress

def install(zipped, *unpacked):
    gc.disable()
    pathlib.Path("/packages.zip").write_bytes(decompress(zipped.to_bytes()))
    for archive in unpacked:
        zipfile.ZipFile(io.BytesIO(decompress(archive.to_bytes()))).extractall("/packages")
    sys.path += "/packages", "/packages.zip"
    from yomi.web import in_browser
    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()
    return in_browser

install`;
const SETTINGS = { YOMI_HOME: HOME, YOMI_CACHE_MB: "100" };
/** Of the wait, the share that is shown as downloading. */
const DOWNLOADING = 0.8;
const GLANCE_MS = 40;
const LULL_MS = 1000;
const FULL = "This browser has no room left for yomi, so that was not saved. Free some space, or delete old fights.";
const FAILED = "This browser could not save that, so nothing has changed. Try again.";

const tell = (/** @type {Told} */ told) => postMessage(told);
/** @type {Awaited<ReturnType<typeof load>>} */
let python;
let [noting, noted] = [0, ""];

onmessage = async ({ data }) => {
  try {
    if (data.places) {
      python = await load(data.places, data.base);
      tell({ kind: "ready" });
    } else {
      const wanted = watcher(data.wanted);
      clearTimeout(noting);
      tell({ kind: "reply", ...(data.asked ? await answer(data.asked, wanted) : workAhead(wanted)) });
    }
  } catch (error) {
    console.error(error);
    tell({ kind: "stopped" });
  }
};

/** @param {Places} places @param {string} base */
async function load(places, base) {
  const at = (/** @type {string} */ place) => new URL(place, base).href;
  countDownloads(places.bytes);
  const [pyodide, ...archives] = await Promise.all([
    Promise.all(["pyodide.js", "pyodide.asm.js"].map((name) => import(at(`${places.runtime}/${name}`)))).then(
      ([{ loadPyodide }, runtime]) =>
        loadPyodide({
          indexURL: at(places.runtime),
          createPyodideModule: runtime.default,
          stdLibURL: at(places.standard),
          lockFileContents: places.lock,
          env: SETTINGS,
        }),
    ),
    ...[places.zipped, ...places.unpacked].map(async (place) => (await fetch(at(place))).arrayBuffer()),
  ]);
  tell({ kind: "loading", share: (1 + DOWNLOADING) / 2 });
  const { respond, first_answers: firstAnswers } = pyodide.runPython(INSTALL)(...archives);
  const folder = new Folder(pyodide.FS, HOME);
  if (!(await folder.open())) tell({ kind: "refused" });
  const workUntil = pyodide.pyimport("yomi.core.background").work_until;
  return { folder, respond, firstAnswers, workUntil, edition: places.edition };
}

/** Pyodide fetches its own files and reports no progress, so `fetch` does. @param {number} total */
function countDownloads(total) {
  const plain = fetch;
  let arrived = 0;
  const write = (/** @type {Uint8Array} */ { length }) => {
    if (!python) tell({ kind: "loading", share: (DOWNLOADING * (arrived += length)) / total });
  };
  globalThis.fetch = async (...given) => {
    const response = await plain(...given).catch(() => Response.error());
    if (!response.ok) tell({ kind: "stopped" }); // Pyodide would wait for ever.
    response.clone().body?.pipeTo(new WritableStream({ write })).catch(() => tell({ kind: "stopped" }));
    return response;
  };
}

/**
 * Takes a solve's progress, and says whether it is still wanted: that is, whether the blob can still be read.
 * @param {string} blob
 */
function watcher(blob) {
  let [wanted, looked] = [true, performance.now()];
  return (/** @type {number | undefined} */ share = undefined) => {
    if (!wanted || performance.now() - looked < GLANCE_MS) return wanted;
    if (share !== undefined) tell({ kind: "progress", share });
    const request = new XMLHttpRequest();
    request.open("GET", blob, false);
    try {
      request.send();
    } catch {
      wanted = false;
    }
    looked = performance.now();
    return (wanted &&= request.status === 200);
  };
}

/** No request is waiting. @param {() => boolean} wanted @returns {Reply} */
function workAhead(wanted) {
  python.workUntil(() => !wanted());
  const { revision } = python.folder;
  const note = () => keepNote(python.firstAnswers(), (noted = revision), python.edition).catch(console.warn);
  if (revision !== noted) noting = setTimeout(note, LULL_MS);
  return { status: 204, text: "" };
}

/** @param {Asked} asked @param {(share: number) => boolean} wanted @returns {Promise<Reply>} */
async function answer({ method, address, kind, body }, wanted) {
  const data = await new Blob([body]).arrayBuffer();
  for (;;) {
    await python.folder.catchUp();
    const reply = python.respond(method, address, kind, data, wanted);
    const [status, text] = reply.toJs();
    reply.destroy();
    try {
      const outcome = await python.folder.save();
      if (outcome === "saved") tell({ kind: "saved" });
      if (outcome !== "overtaken") return { status, text };
    } catch (error) {
      if (method === "GET") return { status, text }; // What is saved can still be looked at.
      const full = error instanceof DOMException && error.name === "QuotaExceededError";
      return { status: 507, text: JSON.stringify({ message: full ? FULL : FAILED }) };
    }
  }
}
