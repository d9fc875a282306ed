// The fight being set up: a scenario file's keys, holding whatever was typed.

import { ENCOUNTER, aside, keepSnapshot, keysOf, latestDrafts, opened, unsaved } from "./snapshots.js";

const UNDO_STEPS = 100;
const past = [];
const held = new Map();
let forms = {};
let current = null;
let lastEdited = null;

export const draft = () => keysOf(current);
export const origin = () => current.$origin;
export const canUndo = () => past.length > 0;
export const setAside = () => aside([...held.values()]);

/** Take up the drafts as any tab or device last left them. Resolves to whether that changed any. */
export async function loadDraft(known, signal) {
  forms = known;
  const latest = await latestDrafts(Object.keys(forms), signal);
  const changed = latest.filter((each) => JSON.stringify(each) !== JSON.stringify(held.get(each.system)));
  if (changed.some((each) => each.system === current?.system)) checkpoint(null);
  for (const each of changed) held.set(each.system, each);
  current = draftOf((latest.find((each) => each.system in forms) ?? current)?.system ?? Object.keys(forms)[0]);
  return changed.length > 0;
}

/** Call `redraw` when another tab or device has edited a draft. */
export function followOthers(redraw, { signal, onReturn }) {
  const follow = async () => !document.hidden && (await loadDraft(forms, signal).catch(() => false)) && redraw();
  addEventListener("storage", ({ key }) => key?.endsWith(".unsent") && follow(), { signal });
  addEventListener("focus", follow, { signal });
  onReturn(follow);
}

export function draftOf(system) {
  if (!held.has(system)) held.set(system, opened(forms[system]?.sample ?? { system, party: [], foes: [] }));
  return held.get(system);
}

export function replace(next) {
  checkpoint(null, draftOf(next.system));
  keep(next);
}

/** Take up another fight. Returns the unsaved one that it takes the place of, if there is one. */
export function begin(next) {
  const displaced = draftOf(next.system);
  if (next.system === ENCOUNTER) keep(next);
  else replace(next);
  return unsaved(displaced) && displaced;
}

export function undo() {
  lastEdited = null;
  past.pop().forEach(keep);
}

/** Give a new origin to every draft, present or past, for whose origin `change` returns one. */
export function refile(change) {
  const moved = (each) => ({ ...each, $origin: change(each.$origin, each) || each.$origin });
  past.forEach((drafts, i) => (past[i] = drafts.map(moved)));
  const others = [...held.values()].filter((each) => each !== current && change(each.$origin, each));
  [...others, current].map(moved).forEach(keep);
}

export const read = (key) =>
  key.split(".").reduce((table, part) => table?.[Array.isArray(table) ? part - 1 : part], current);

/** Set a dotted key, or with undefined remove it. Changes in a row to one `step` are undone together. */
export function write(key, value, step = key) {
  checkpoint(step);
  keep({ a: {}, b: {}, ...withKey(current, key.split("."), value) });
}

function withKey(table, [part, ...rest], value) {
  if (Array.isArray(table))
    return table.with(part - 1, rest.length ? (withKey(table[part - 1], rest, value) ?? {}) : value);
  const changed = { ...table, [part]: rest.length ? withKey(table?.[part], rest, value) : value };
  if (changed[part] === undefined) delete changed[part];
  return Object.keys(changed).length ? changed : undefined;
}

function checkpoint(step, ...displaced) {
  if (step === null || step !== lastEdited) past.push([...displaced, current]);
  past.splice(0, past.length - UNDO_STEPS);
  lastEdited = step;
}

export function keep(next) {
  keepSnapshot(next, held.get(next.system));
  held.set(next.system, next);
  if (next.system !== ENCOUNTER) current = next;
}

export function names({ a: first, b: second } = current) {
  const [a, b] = [first?.name?.trim() || "A", second?.name?.trim() || "B"];
  return a === b ? { a: `${a} A`, b: `${b} B` } : { a, b };
}

export function title(fight = current) {
  if (fight.title) return fight.title;
  if (fight.system !== ENCOUNTER) return `${names(fight).a} against ${names(fight).b}`;
  const foes = new Intl.ListFormat("en-GB").format(fight.foes.map(({ name }) => name));
  return `${Array.isArray(fight.party) ? "The party" : fight.party} against ${foes || "nobody yet"}`;
}
