// Keeps a device in step with the server by asking twice a second, which survives sleep, lost Wi-Fi and restarts.

import { host } from "./host.js";
import { recall, remember } from "./memory.js";

/** @typedef {{ status: number, body: any }} Reply A status of 0 means that nothing came back. */

const EVERY_MS = 500;
const FIRST_PATIENCE_MS = 4000;
const MOST_PATIENCE_MS = 32_000;

/** The game master's link brings a pass. It is kept for later visits, and the link's key leaves the address bar. */
const given = document.querySelector("meta[name=yomi-pass]")?.getAttribute("content");
if (given) remember("pass", given);
if (location.search) history.replaceState(null, "", location.pathname + location.hash);

/**
 * `fetch`, with the pass that every request for saved data needs.
 * @param {string} address
 * @param {RequestInit} [options]
 */
export const fetchWithPass = (address, options = {}) =>
  host.fetch(address, { ...options, headers: { ...options.headers, Authorization: `Bearer ${recall("pass") ?? given}` } });

/** One request at a time, so that replies cannot overtake each other. */
export class Link {
  #tag = "";
  /** It doubles after each request that hangs, since hanging up also stops a solve that was only slow. */
  #patience = FIRST_PATIENCE_MS;
  #hurry = () => {};

  /** @param {AbortSignal} [signal] */
  constructor(signal) {
    this.signal = signal;
    document.addEventListener("visibilitychange", () => this.wake(), { signal });
    addEventListener("online", () => this.wake(), { signal });
  }

  /** Stop waiting, be it for a pause to end or for a reply. */
  wake() {
    this.#hurry();
  }

  /** @returns {Promise<void>} */
  pause() {
    return new Promise((resume) => {
      this.#hurry = resume;
      setTimeout(resume, EVERY_MS);
    });
  }

  /**
   * Status 304 if nothing has changed since the last look.
   * @param {string} address
   */
  look(address) {
    return this.#ask(address, { headers: this.#tag ? { "If-None-Match": this.#tag } : {} });
  }

  /** @param {string} address @param {object} body */
  send(address, body) {
    const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    return this.#ask(address, options);
  }

  /** So that the next look is answered in full. */
  forget() {
    this.#tag = "";
  }

  /**
   * @param {string} address
   * @param {RequestInit} options
   * @returns {Promise<Reply>}
   */
  async #ask(address, options) {
    const own = new AbortController();
    this.#hurry = () => own.abort();
    const timer = setTimeout(() => {
      this.#patience = Math.min(2 * this.#patience, MOST_PATIENCE_MS);
      own.abort();
    }, this.#patience);
    try {
      const response = await fetchWithPass(address, { ...options, signal: own.signal });
      const body = response.status === 304 ? null : await response.json();
      if (response.status !== 304) this.#tag = response.headers.get("ETag") ?? "";
      this.#patience = FIRST_PATIENCE_MS;
      return { status: response.status, body };
    } catch {
      return { status: 0, body: null };
    } finally {
      clearTimeout(timer);
    }
  }
}

/** For a step, so that it is played once however often it is sent. */
export const newStep = () => crypto.getRandomValues(new Uint32Array(3)).join("-");
