// Talks to the server. A slow request shows its progress, and can be cancelled by hanging up.

import { button, h, percent, toast } from "./dom.js";
import { host } from "./host.js";
import { fetchWithPass } from "./poll.js";
import { behindSolve } from "../setup/early-solve.js";

const PATIENCE_MS = 700;
const POLL_MS = 300;
/** Solves that nobody asked for. They save nothing, so they may give way and be begun again. */
const UNHURRIED = ["preview", "prepare/matchups", "brawl/forecast"];

export class Refusal extends Error {
  constructor({ message, key = "", problem = "", fault = null }, status = 0) {
    super(message);
    Object.assign(this, { key, problem, fault, status });
  }
}

/** Whether a request was dropped because its answer is no longer wanted. */
export const superseded = (error) => error.name === "AbortError";

export const complain = (error) => superseded(error) || toast(error.message);

export const get = (path, signal) => call("GET", path, undefined, signal);
export const post = (path, body, signal) => call("POST", path, body, signal);
export const remove = (path) => call("DELETE", path);

async function call(method, path, body, signal) {
  await behindSolve(path, body);
  signal?.throwIfAborted();
  const own = new AbortController();
  const hangUp = () => own.abort();
  signal?.addEventListener("abort", hangUp);
  const job = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const stopWatching = watch(job, hangUp);
  const file = body instanceof Blob;
  try {
    const response = await fetchWithPass(`/page/${path}`, {
      method,
      signal: own.signal,
      priority: UNHURRIED.includes(path) ? "low" : "auto",
      headers: { "Content-Type": file ? "application/octet-stream" : "application/json", "Yomi-Job": job },
      body: file ? body : JSON.stringify(body),
    });
    const answer = await response.json().catch(() => null);
    if (response.ok && answer) return answer;
    throw new Refusal(answer ?? { message: `yomi could not take that (${response.statusText}).` }, response.status);
  } catch (error) {
    signal?.throwIfAborted();
    if (own.signal.aborted) throw new Refusal({ message: "The solve was cancelled." });
    if (error instanceof Refusal) throw error;
    throw new Refusal({ message: host.silent }, 503);
  } finally {
    signal?.removeEventListener("abort", hangUp);
    stopWatching();
  }
}

function doing({ compiling, waiting, done }) {
  if (compiling) return "Compiling (once)…";
  if (waiting) return "Waiting for another solve…";
  return done != null ? "Solving…" : "Working…";
}

function watch(job, cancel) {
  const words = h("span", { role: "status" }, "Working…");
  const [bar, share] = [h("progress", { "aria-label": "Progress" }), h("span.muted")];
  const panel = h("div.working", words, bar, share, button("Cancel", cancel));
  let timer = setTimeout(look, PATIENCE_MS);

  async function look() {
    if (!panel.isConnected)
      (document.querySelector("dialog > div") ?? document.getElementById("floating")).append(panel);
    const status = await fetchWithPass(`/page/jobs/${job}`)
      .then((response) => response.json())
      .catch(() => ({}));
    const now = doing(status);
    if (words.textContent !== now) words.textContent = now;
    if (status.done != null) [bar.value, share.textContent] = [status.done, percent(status.done)];
    timer &&= setTimeout(look, POLL_MS);
  }

  return () => {
    clearTimeout(timer);
    timer = null;
    panel.remove();
  };
}
