// yomi's data folder, which Python has in memory, kept in step with the browser's store. The store is the truth.

import * as store from "./store.js";

/** @typedef {import("./store.js").Files} Files */

/** Solutions can be worked out again, and names with a dot are locks and half-written files. */
const PASSING = /^cache$|(^|\/)\./;

export class Folder {
  #fs;
  #root;
  /** False if the browser keeps nothing, and the folder is all there is. */
  #kept = true;
  /** As the store had them at `revision`. @type {Files} */
  #files = new Map();
  revision = "";
  /** Each file's identity when it was last known to match, and when that was. @type {Map<string, string>} */
  #stamps = new Map();
  #stamped = 0;

  /** @param {any} fs Emscripten's file system. @param {string} root */
  constructor(fs, root) {
    this.#fs = fs;
    this.#root = root;
    fs.mkdirTree(root);
  }

  /** Whether the browser lets anything be kept. */
  async open() {
    this.#kept = await store.revision().then(() => true, () => false);
    return this.#kept;
  }

  /** Take up what other tabs have saved. If the store cannot be read, `save` will find out what was missed. */
  async catchUp() {
    const newer = this.#kept && (await store.readUnless(this.revision).catch(() => null));
    if (!newer) return;
    this.#become(newer.files, this.#files);
    [this.#files, this.revision] = [newer.files, newer.revision];
  }

  /** Store all that has changed. If that throws, or another tab has "overtaken" this one, the changes are undone. */
  async save() {
    if (!this.#kept) return "unchanged";
    const now = this.#read();
    const changes = [...new Set([...now.keys(), ...this.#files.keys()])]
      .filter((name) => !same(now.get(name), this.#files.get(name)))
      .map((name) => /** @type {const} */ ([name, now.get(name)]));
    if (!changes.length) return "unchanged";
    let revision = null;
    try {
      revision = await store.write(changes, this.revision);
    } finally {
      if (revision) [this.#files, this.revision] = [now, revision];
      else this.#become(this.#files, now);
    }
    return revision ? "saved" : "overtaken";
  }

  /** The folder as it is. A clock is too coarse to vouch for a file that changed as it was stamped. */
  #read() {
    /** @type {Files} */
    const found = new Map();
    const began = Date.now();
    for (const [name, { ino, size, mtime, ctime }] of this.#walk("")) {
      const stamp = [ino, size, +mtime, +ctime].join();
      const known = this.#stamps.get(name) === stamp && +ctime < this.#stamped && this.#files.get(name);
      found.set(name, known || { contents: this.#fs.readFile(`${this.#root}/${name}`), changed: +mtime });
      this.#stamps.set(name, stamp);
    }
    this.#stamped = began;
    return found;
  }

  /** @param {string} folder @returns {Generator<[string, any]>} */
  *#walk(folder) {
    for (const entry of this.#fs.readdir(`${this.#root}/${folder}`)) {
      const name = folder + entry;
      if (PASSING.test(name)) continue;
      const status = this.#fs.stat(`${this.#root}/${name}`);
      if (this.#fs.isDir(status.mode)) yield* this.#walk(`${name}/`);
      else yield [name, status];
    }
  }

  /** @param {Files} wanted @param {Files} present */
  #become(wanted, present) {
    for (const name of present.keys()) if (!wanted.has(name)) this.#fs.unlink(`${this.#root}/${name}`);
    for (const [name, file] of wanted) {
      if (same(file, present.get(name))) continue;
      const path = `${this.#root}/${name}`;
      this.#fs.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      this.#fs.writeFile(path, file.contents);
      this.#fs.utime(path, file.changed, file.changed);
    }
  }
}

/** @param {import("./store.js").File | undefined} one @param {import("./store.js").File | undefined} other */
function same(one, other) {
  if (one === other || !one || !other) return one === other;
  return one.changed === other.changed && indexedDB.cmp(one.contents, other.contents) === 0;
}
