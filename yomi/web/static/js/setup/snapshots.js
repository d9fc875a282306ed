// Where a draft came from, and the snapshots of it in yomi's data folder, so that unsaved work is never dropped.
//
// Each edit is a new snapshot, which names those that it replaces. When two tabs edit the same one, both results stay.
// A snapshot waits in this browser until the server has it.

import { get, post } from "../lib/api.js";
import { toast } from "../lib/dom.js";
import { forget, recall, remember } from "../lib/memory.js";

/** @typedef {Record<string, any>} Keys A scenario file's keys. */
/**
 * @typedef {object} Origin
 * @property {number} id The same for every edit of one fight.
 * @property {string} name Among the saved fights, or empty.
 * @property {Keys | null} was Its keys when it was opened or last saved.
 * @property {string} [text] The file that it was opened from.
 */
/** @typedef {Keys & { $origin: Origin }} Draft Keys that begin with $ are the page's own. */
/** @typedef {{ name: string, edited: number, draft: Draft }} Snapshot */
/** @typedef {Snapshot & { replaces: string[] }} Unsent */

export const ENCOUNTER = "encounter";
const MOST_SHOWN = 50;

/** The latest first. @type {Snapshot[]} */
let snapshots = [];
/** For each fight that this tab has had, the latest first: its snapshot here. @type {{ id: number, name: string }[]} */
let shown = recall("shown", null, "sessionStorage") ?? [];
/** @returns {Unsent[]} */
const unsent = () => recall("unsent") ?? [];
/** The names of those that this tab is to send. */
const toSend = new Set(unsent().map(({ name }) => name));
let sending = Promise.resolve();
let changes = 0;

/** @param {Keys} draft @returns {Keys} */
export const keysOf = (draft) => Object.fromEntries(Object.entries(draft).filter(([key]) => !key.startsWith("$")));

/** @param {Keys} keys @returns {Draft} */
export const opened = (keys, name = "", text = "") => ({ ...keys, $origin: { id: Math.random(), name, was: keys, text } });

/** What the server needs to write a draft back as the file that it came from. @param {Origin} origin */
export const source = ({ name, was, text }) => ({ opened: name, was: was ?? {}, text: text ?? "" });

/** @param {Keys} one @param {Keys} other */
const same = (one, other) => JSON.stringify(keysOf(one)) === JSON.stringify(keysOf(other));

/** @param {Draft} draft */
export const unsaved = (draft) => !same(draft, draft.$origin.was ?? {});

/** As a fight of its own, so that editing it replaces no other version. @param {Keys} draft @returns {Draft} */
const apart = (draft) => ({ ...draft, $origin: { name: "", was: null, ...draft.$origin, id: Math.random() } });

/** @param {Draft} draft */
const nameShown = (draft) => shown.find(({ id }) => id === draft.$origin.id)?.name;

/** @param {Snapshot} snapshot */
function show({ name, draft }) {
  const { id } = draft.$origin;
  shown = [{ id, name }, ...shown.filter((each) => each.id !== id)].slice(0, MOST_SHOWN);
  remember("shown", shown, "sessionStorage");
}

/** The unsaved fights other than those `held`, the latest first. @param {Draft[]} held */
export const aside = (held) =>
  snapshots
    .filter(({ name, draft }) => unsaved(draft) && !held.some((each) => nameShown(each) === name))
    .map(({ edited, draft }) => ({
      draft: apart(draft),
      when: new Date(edited).toLocaleString(undefined, { day: "numeric", month: "short", hour: "numeric", minute: "2-digit" }),
    }));

/** Keep `draft`. The one that it is `leaving` stays too, if that is another fight and has changes. @param {Draft} draft @param {Draft} [leaving] */
export function keepSnapshot(draft, leaving) {
  const spent = [draft, ...(leaving && !unsaved(leaving) ? [leaving] : [])].map(nameShown);
  const gone = snapshots.filter((each) => spent.includes(each.name) || same(each.draft, draft)).map(({ name }) => name);
  const overtaken = unsent().filter(({ name }) => gone.includes(name));
  const snapshot = {
    name: crypto.getRandomValues(new Uint32Array(2)).join("-"),
    edited: Math.max(Date.now(), (snapshots[0]?.edited ?? 0) + 1), // Another device's clock may be ahead.
    draft,
  };
  const replaces = [...gone, ...overtaken.flatMap((each) => each.replaces)];
  remember("unsent", [...unsent().filter(({ name }) => !gone.includes(name)), { ...snapshot, replaces }]);
  snapshots = [snapshot, ...snapshots.filter(({ name }) => !gone.includes(name))];
  changes++;
  show(snapshot);
  toSend.add(snapshot.name);
  send();
}

/** One at a time. What the server does not take stays, for the next try. */
function send() {
  sending = sending.then(async () => {
    for (const snapshot of unsent().filter(({ name }) => toSend.has(name))) {
      try {
        await post("drafts", snapshot);
      } catch (error) {
        if (!(error instanceof Error && "status" in error)) throw error;
        if (error.status !== 503) toast(`This fight is kept only in this browser for now. ${error.message}`);
        continue;
      }
      toSend.delete(snapshot.name);
      remember("unsent", unsent().filter(({ name }) => name !== snapshot.name));
    }
  });
  return sending;
}

/** Earlier releases kept unsaved fights in the browser alone. @param {string[]} systems */
function carryOver(systems) {
  const last = recall("system") ?? systems[0];
  const drafts = [...systems.filter((each) => each !== last), last].map((system) => `draft.${system}`);
  const encounter = recall(ENCOUNTER) && { ...recall(ENCOUNTER), system: ENCOUNTER };
  const held = drafts.map((key) => recall(key));
  for (const draft of [...(recall("aside") ?? []).toReversed(), encounter, ...held]) if (draft?.system) keepSnapshot(apart(draft));
  for (const key of [...drafts, ENCOUNTER, "aside", "system"]) forget(key);
}

/**
 * The draft of each system as it now is, the one in hand first. A tab stays with the fights that it has, and a new
 * tab takes the latest. Resolves to none if an edit overtook the request.
 * @param {string[]} systems
 * @param {AbortSignal} signal
 */
export async function latestDrafts(systems, signal) {
  carryOver(systems);
  await send();
  const [asked, waiting] = [++changes, unsent()];
  /** @type {Snapshot[]} */
  const kept = (await get("drafts", signal)).snapshots;
  if (asked !== changes) return [];
  waiting.push(...unsent());
  const gone = waiting.flatMap(({ replaces }) => replaces);
  snapshots = [...new Map([...kept, ...waiting].map((each) => [each.name, each])).values()]
    .filter(({ name, draft }) => !gone.includes(name) && draft.$origin && [...systems, ENCOUNTER].includes(draft.system))
    .sort((one, other) => other.edited - one.edited);
  const own = shown.map(
    ({ id, name }) => snapshots.find((each) => each.name === name) ?? snapshots.find(({ draft }) => draft.$origin.id === id),
  );
  const wanted = [...(own[0] ? own : []), ...snapshots].filter((each) => each !== undefined);
  const taken = wanted.filter((each, i) => wanted.findIndex(({ draft }) => draft.system === each.draft.system) === i);
  taken.toReversed().forEach(show);
  return taken.map(({ draft }) => draft);
}
