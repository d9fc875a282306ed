// Keeps a screen in step with whatever is played a step at a time. The only way to send an order is through the view
// that a control was drawn from, so no order is played in a position that its sender did not see.

import { complain, get, post } from "../lib/api.js";
import { fill, h, notice, resting } from "../lib/dom.js";
import { host } from "../lib/host.js";
import { Link, newStep } from "../lib/poll.js";

/**
 * @typedef {import("./play.js").View} View
 * @typedef {{ signal: AbortSignal, onReturn: (act: () => void) => void }} Context
 * @typedef {Error & { status?: number }} Failure
 * @typedef {(live: Shown, before: View | null) => void} Draw `before` is the view that this one follows on from.
 */

const [GONE, STALE, BUSY] = [404, 409, 423];
const WORTH_RETRYING = [BUSY, 503];
const PAUSES_MS = [300, 1200];
const MISSES_UNTOLD = 2;
const NO_CONNECTION = "No connection. This may be out of date. Trying again…";
const REPLACED = "This fight was deleted, and another has its name. Open it again.";

/**
 * @param {HTMLElement} root
 * @param {Context} context
 * @param {string} path
 * @param {Draw} draw
 * @param {boolean} shared Whether others play it too, so that it has seats and keeps up unasked.
 */
export async function follow(root, { signal, onReturn }, path, draw, shared = false) {
  const session = new Session(path, signal, draw, shared);
  const first = session.show(await get(path, signal), null);
  fill(root, session.trouble, session.page);
  if (shared && host.seats) session.watch();
  else onReturn(() => session.catchUp());
  return first;
}

/** One view, and the orders that are given while looking at it. It never changes, though the screen moves on. */
export class Shown {
  #session;
  /** Each order's id, by what it says, so that a retry or a second tap is played once. @type {Map<string, string>} */
  #steps = new Map();

  /** @param {Session} session @param {View} now */
  constructor(session, now) {
    this.#session = session;
    this.now = now;
    this.page = session.page;
    this.path = session.path;
    this.signal = session.signal;
    this.shared = session.shared;
  }

  /**
   * Does nothing while something else is under way, and ignores the second tap of a double tap.
   * @template T
   * @param {() => T | Promise<T>} act
   */
  once(act) {
    return this.#session.once(act);
  }

  /**
   * For forms, which show a refusal themselves.
   * @param {string} command
   * @returns {Promise<Shown | undefined>} The view that it leads to.
   */
  change(command, fields = {}) {
    return this.once(() => this.#send(command, fields));
  }

  /** @param {string} command */
  tap(command, fields = {}) {
    return this.change(command, fields).catch(complain);
  }

  /**
   * For a step such as undo, where every quick tap is meant. Each follows on from the one before.
   * @param {string} command
   */
  eachTap(command) {
    this.#session.queue((earlier) => (earlier ?? this).#send(command, {}));
  }

  /** @param {string} command @param {object} fields */
  #send(command, fields) {
    const { match, revision } = this.now.stage;
    const what = JSON.stringify([command, fields]);
    if (!this.#steps.has(what)) this.#steps.set(what, newStep());
    return this.#session.send(command, { ...fields, match, revision, step: this.#steps.get(what) });
  }
}

class Session {
  /** @type {HTMLElement} */
  page = h("div.stack");
  /** @type {HTMLElement} */
  trouble = h("div.trouble", { role: "status" });
  #rest = resting(this.page);
  #draw;
  /** @type {Shown | null} */
  #shown = null;
  /** @type {Promise<Shown | undefined> | null} */
  #queued = null;

  /** @param {string} path @param {AbortSignal} signal @param {Draw} draw @param {boolean} shared */
  constructor(path, signal, draw, shared) {
    this.path = path;
    this.signal = signal;
    this.#draw = draw;
    this.shared = shared;
  }

  get #now() {
    return /** @type {Shown} */ (this.#shown).now;
  }

  /** @param {View} next @param {View | null} before */
  show(next, before) {
    this.#shown = new Shown(this, next);
    this.#draw(this.#shown, before);
    return this.#shown;
  }

  /** @template T @param {() => T | Promise<T>} act */
  async once(act) {
    if (this.page.ariaBusy === "true") return undefined;
    this.#rest();
    return this.#busy(act);
  }

  /** @param {(earlier?: Shown) => Promise<Shown>} act */
  queue(act) {
    const last = (this.#queued ?? Promise.resolve(undefined))
      .then((earlier) => this.#busy(() => act(earlier)))
      .catch((error) => void complain(error))
      .finally(() => {
        if (this.#queued === last) this.#queued = null;
      });
    this.#queued = last;
  }

  /** @param {string} command @param {object} order */
  async send(command, order) {
    for (const pause of PAUSES_MS) {
      try {
        return await this.#post(command, order);
      } catch (error) {
        if (!WORTH_RETRYING.includes(/** @type {Failure} */ (error).status ?? 0)) throw error;
        await new Promise((resume) => setTimeout(resume, pause));
      }
    }
    return this.#post(command, order);
  }

  async watch() {
    const link = new Link(this.signal);
    let misses = 0;
    for (await link.pause(); !this.signal.aborted; await link.pause()) {
      const { status, body } = await link.look(`/page/${this.path}`);
      if (this.signal.aborted || status === BUSY) continue;
      misses = status ? 0 : misses + 1;
      const replaced = status === 200 && body.stage.match !== this.#now.stage.match;
      if (misses > MISSES_UNTOLD) this.#warn(NO_CONNECTION);
      else if (status) this.#warn(replaced ? REPLACED : status === GONE ? "This fight is no longer there." : body?.message);
      if (replaced || this.page.ariaBusy === "true") link.forget();
      else if (status === 200 && body.stage.revision > this.#now.stage.revision) {
        this.#rest(); // A thumb may be on its way to a button that has just changed.
        this.show(body, this.#now);
      }
    }
  }

  /** Show what another tab or device has done, unless a step made here meanwhile has brought something newer. */
  async catchUp() {
    const before = this.#now;
    const next = await get(this.path, this.signal).catch((error) => void complain(error));
    if (next && this.#now === before && JSON.stringify(next) !== JSON.stringify(before)) this.show(next, null);
  }

  /** @param {string} command @param {object} order */
  async #post(command, order) {
    try {
      return this.show(await post(`${this.path}/${command}`, order, this.signal), this.#now);
    } catch (error) {
      if (/** @type {Failure} */ (error).status === STALE) await this.catchUp();
      throw error;
    }
  }

  /** @template T @param {() => T | Promise<T>} act */
  async #busy(act) {
    this.page.ariaBusy = "true";
    try {
      return await act();
    } finally {
      this.page.ariaBusy = "false";
    }
  }

  #warn(words = "") {
    if (this.trouble.textContent !== words) fill(this.trouble, notice(words));
  }
}
