// The data folder's files in IndexedDB, with a revision that changes at every write. Tabs share them without a lock,
// which a sleeping tab could hold for ever: a write names the revision that it follows, and is refused if it is late.

/** @typedef {{ contents: Uint8Array<ArrayBuffer>, changed: number }} File `changed` is in milliseconds since 1970. */
/** @typedef {Map<string, File>} Files By their paths in the data folder. */

const TABLES = ["files", "notes"];

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/**
 * Resolves once the transaction is on disk. No connection is kept, since Safari drops those of a sleeping tab.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(revision: string, files: IDBObjectStore, notes: IDBObjectStore) => T | Promise<T>} act
 */
async function transact(mode, act) {
  const opening = indexedDB.open("yomi", 1);
  opening.onupgradeneeded = () => TABLES.forEach((name) => opening.result.createObjectStore(name));
  const database = await result(opening);
  try {
    const transaction = database.transaction(TABLES, mode, { durability: "strict" });
    const ended = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const [files, notes] = TABLES.map((name) => transaction.objectStore(name));
    const acted = result(notes.get("revision")).then((revision) => act(revision ?? "", files, notes));
    acted.catch(() => transaction.error ?? transaction.abort());
    return (await Promise.all([acted, ended]))[0];
  } finally {
    database.close();
  }
}

export const revision = () => transact("readonly", (now) => now);

/**
 * Keep text that follows from the files. It holds only for that revision, and for that `edition` of yomi.
 * @param {string} text
 * @param {string} revision
 * @param {string} edition
 */
export const keepNote = (text, revision, edition) =>
  transact("readwrite", (_, __, notes) => void notes.put({ text, revision, edition }, "note"));

/** If it still holds. @param {string} edition @returns {Promise<string | undefined>} */
export const note = (edition) =>
  transact("readonly", async (revision, _, notes) => {
    const kept = await result(notes.get("note"));
    return kept?.revision === revision && kept.edition === edition ? kept.text : undefined;
  });

/** Every file, or null if the revision is still the one `known`. @param {string} known */
export const readUnless = (known) =>
  transact("readonly", async (revision, files) => {
    if (revision === known) return null;
    const [names, found] = await Promise.all([result(files.getAllKeys()), result(files.getAll())]);
    return { revision, files: /** @type {Files} */ (new Map(names.map((name, i) => [name, found[i]]))) };
  });

/**
 * All or nothing. Resolves to the new revision, or to null if the store is no longer at the one `known`.
 * @param {(readonly [string, File | undefined])[]} changes No file means that it is deleted.
 * @param {string} known
 */
export const write = (changes, known) =>
  transact("readwrite", (revision, files, notes) => {
    if (revision !== known) return null;
    for (const [name, file] of changes) {
      if (file) files.put(file, name);
      else files.delete(name);
    }
    const next = crypto.getRandomValues(new Uint32Array(3)).join("-");
    notes.put(next, "revision");
    return next;
  });
