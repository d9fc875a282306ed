// The fight being set up: a scenario file's keys, holding whatever was typed.

import { post } from "./api.js";
import { recall, remember } from "./memory.js";

const FIRST = { brawl: "cliff", fisticuffs: "alive" };
const UNDO_STEPS = 100;
const past = [];
let current = null;
let lastEdited = null;

export const draft = () => current;
export const canUndo = () => past.length > 0;

/** Take up the draft as any tab last left it. */
export async function loadDraft() {
  current = await draftOf(recall("system", "brawl"));
}

/** Take up another tab's edits, which the next edit here would overwrite. Returns whether there were any. */
export function followOtherTabs() {
  const latest = recall(`draft.${current.system}`, current);
  if (JSON.stringify(latest) === JSON.stringify(current)) return false;
  checkpoint(null);
  current = latest;
  return true;
}

export const draftOf = async (system) =>
  recall(`draft.${system}`) ?? (await post("library/scenario", { name: FIRST[system] }).catch(blank(system)));

const blank = (system) => (error) => {
  if (error.status !== 400) throw error;
  return { system, a: {}, b: {} };
};

export function replace(next) {
  checkpoint(null);
  keep(next);
}

export function undo() {
  lastEdited = null;
  keep(past.pop());
}

export const read = (key) => key.split(".").reduce((table, part) => table?.[part], current);

/** Set a dotted key, or with undefined remove it. Changes in a row to one `step` are undone together. */
export function write(key, value, step = key) {
  checkpoint(step);
  keep({ a: {}, b: {}, ...withKey(current, key.split("."), value) });
}

function withKey(table, [part, ...rest], value) {
  const changed = { ...table, [part]: rest.length ? withKey(table?.[part], rest, value) : value };
  if (changed[part] === undefined) delete changed[part];
  return Object.keys(changed).length ? changed : undefined;
}

function checkpoint(step) {
  if (step === null || step !== lastEdited) past.push(current);
  past.splice(0, past.length - UNDO_STEPS);
  lastEdited = step;
}

function keep(next) {
  current = next;
  remember("system", next.system);
  remember(`draft.${next.system}`, next);
}

export function names() {
  const [a, b] = [current.a.name?.trim() || "A", current.b.name?.trim() || "B"];
  return a === b ? { a: `${a} A`, b: `${b} B` } : { a, b };
}

export const title = () => current.title || `${names().a} against ${names().b}`;
