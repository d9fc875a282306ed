// The page's end of the worker. Python does one thing at a time, so requests wait here, where they can be dropped.
//
// A busy worker hears no messages, and without headers that GitHub Pages cannot send it shares no memory. So each
// request comes with the address of an empty blob, which a solve reads now and then. Revoking it stops the solve.

/**
 * @typedef {object} Events
 * @property {(share: number) => void} loading
 * @property {() => void} ready
 * @property {() => void} saved
 * @property {() => void} refused The browser keeps nothing.
 * @property {() => void} stopped It could not be loaded.
 */
/**
 * @typedef {object} Job
 * @property {import("./worker.js").Asked | null} asked Null for the work that Python does while people think.
 * @property {string} name
 * @property {boolean} unhurried Whether it gives way to the others, and is begun again after them.
 * @property {(reply: Response) => void} resolve
 * @property {(error: unknown) => void} reject
 * @property {number} [done]
 */

const STATUS = "/page/jobs/";
const CANCELLED = 408;
const TOO_MUCH = "That was more than this browser can take, so nothing has changed.";

export class Python {
  /** Whether it has been sent no request yet. */
  unasked = true;
  #worker;
  #places;
  /** @type {"loading" | "ready" | "stopped"} */
  #state = "loading";
  /** @type {Job[]} */
  #waiting = [];
  /** @type {Job | null} */
  #running = null;
  #wanted = "";
  #events;

  /** @param {import("./worker.js").Places} places @param {Events} events */
  constructor(places, events) {
    this.#events = events;
    this.#places = places;
    this.#worker = this.#start();
  }

  #start() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => this.#hear(data);
    worker.onerror = () => this.#stop();
    worker.postMessage({ places: this.#places, base: document.baseURI });
    this.#events.loading(0);
    return worker;
  }

  /** @param {string} address @param {RequestInit} options @returns {Promise<Response>} */
  async fetch(address, { method = "GET", headers, body, signal, priority }) {
    if (address.startsWith(STATUS)) return Response.json(this.#status(address.slice(STATUS.length)));
    signal?.throwIfAborted();
    if (this.#state === "stopped") throw new Error("Python has stopped.");
    this.unasked = false;
    const given = new Headers(headers);
    const asked = { method, address, kind: given.get("Content-Type") ?? "", body: /** @type {any} */ (body) ?? "" };
    return new Promise((resolve, reject) => {
      const job = { asked, name: given.get("Yomi-Job") ?? "", unhurried: priority === "low", resolve, reject };
      signal?.addEventListener("abort", () => this.#drop(job, signal.reason));
      this.#waiting.push(job);
      if (this.#running?.unhurried && !(job.unhurried && this.#running.asked)) URL.revokeObjectURL(this.#wanted);
      this.#next();
    });
  }

  /** @param {string} name */
  #status(name) {
    const running = this.#running?.name === name;
    return { done: running ? this.#running?.done : null, waiting: !running && this.#running?.done != null };
  }

  /** @param {Job} job @param {unknown} reason */
  #drop(job, reason) {
    job.unhurried = false;
    this.#waiting = this.#waiting.filter((each) => each !== job);
    if (job === this.#running) URL.revokeObjectURL(this.#wanted);
    job.reject(reason);
  }

  #next() {
    if (this.#running || this.#state !== "ready") return;
    const job = this.#waiting.find((each) => !each.unhurried) ?? this.#waiting[0];
    if (job) this.#begin(job);
  }

  /** @param {Job} job */
  #begin(job) {
    this.#waiting = this.#waiting.filter((each) => each !== job);
    this.#running = job;
    this.#wanted = URL.createObjectURL(new Blob());
    this.#worker.postMessage({ asked: job.asked, wanted: this.#wanted });
  }

  /** @param {import("./worker.js").Told} told */
  #hear(told) {
    if (told.kind === "loading") this.#events.loading(told.share);
    else if (told.kind === "progress" && this.#running) this.#running.done = told.share;
    else if (told.kind === "saved" || told.kind === "refused") this.#events[told.kind]();
    else if (told.kind === "stopped") this.#stop();
    else if (told.kind === "reply") this.#finish(told);
    else if (told.kind === "ready") {
      this.#state = "ready";
      this.#events.ready();
      this.#next();
    }
  }

  /** @param {import("./worker.js").Reply} reply */
  #finish({ status, text }) {
    const job = /** @type {Job} */ (this.#running);
    this.#running = null;
    URL.revokeObjectURL(this.#wanted);
    if (job.asked && status === CANCELLED && job.unhurried) this.#waiting.unshift(job);
    else if (job.asked) job.resolve(new Response(text, { status }));
    this.#next();
    if (job.asked && !this.#running) this.#begin({ asked: null, name: "", unhurried: true, resolve() {}, reject() {} });
  }

  /** Running out of stack or memory kills Python. That costs one request, since all else is in the store. */
  #stop() {
    this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker.terminate();
    if (this.#running) {
      this.#running.resolve(Response.json({ message: TOO_MUCH }, { status: 413 }));
      [this.#running, this.#state, this.#worker] = [null, "loading", this.#start()];
      return;
    }
    this.#state = "stopped";
    this.#events.stopped();
    for (const job of this.#waiting.splice(0)) job.reject(new Error("Python has stopped."));
  }
}
