// A game of situations as grids, in which renaming a thing breaks nothing that refers to it.

import { read, write } from "./draft.js";

/** @typedef {string | number} Typed */
/** @typedef {"attacker" | "defender"} Role */
/** @typedef {{ name: string, max: Typed, a: Typed, b: Typed }} Counter */
/** @typedef {Map<{ name: string }, Typed>} Amounts By counter, or by `HP`. */
/** @typedef {{ name: string, needs: Amounts, otherwise?: Outcome[] }} Move `otherwise` is what a file gives for any reply. */
/**
 * @typedef {object} Outcome
 * @property {Typed} chance
 * @property {Amounts} attacker
 * @property {Amounts} defender
 * @property {string} wins
 * @property {Situation | undefined} next
 * @property {boolean} swap
 */
/**
 * @typedef {object} Situation
 * @property {string} name
 * @property {Move[]} attacker
 * @property {Move[]} defender
 * @property {Outcome[][][]} cells
 * @property {Outcome[]} [otherwise] What a file gives for any pair.
 * @property {Set<Outcome[]>} stated The cells that a file gives by name.
 */
/** @typedef {{ counters: Counter[], situations: Situation[], start: Situation, stale: string[] }} Game */

/** @type {Role[]} */
export const ROLES = ["attacker", "defender"];
export const HP = { name: "hp" };

/** @returns {Outcome} */
export const nothing = () => ({
  chance: "",
  attacker: new Map(),
  defender: new Map(),
  wins: "",
  next: undefined,
  swap: false,
});

/** @param {string} name @returns {Move} */
export const newMove = (name) => ({ name, needs: new Map() });

/** @param {string} name @returns {Situation} */
export const newSituation = (name) => ({
  name,
  attacker: [newMove("move 1")],
  defender: [newMove("move 1")],
  cells: [[[nothing()]]],
  otherwise: [nothing()],
  stated: new Set(),
});

/** A name may be "constructor". @param {any} table @param {string} key */
const own = (table, key) => (table && Object.hasOwn(table, key) ? table[key] : undefined);

/** @returns {Game} */
export function readGame() {
  const counters = Object.entries(read("counters") ?? {}).map(([name, { max }]) => ({
    name,
    max,
    a: own(read("a"), name) ?? "",
    b: own(read("b"), name) ?? "",
  }));
  const written = Object.entries(read("situations") ?? {});
  const situations = written.map(([name]) => newSituation(name));
  const named = (/** @type {string} */ name) => situations.find((each) => each.name === name);
  /** @param {Record<string, Typed>} table @returns {Amounts} */
  const amounts = (table) => new Map([HP, ...counters].map((each) => [each, own(table, each.name) ?? ""]));
  /** @param {any} given @returns {Outcome} */
  const outcome = (given) => ({
    ...nothing(),
    ...given,
    chance: typeof given.chance === "number" ? `${Number((100 * given.chance).toPrecision(12))}%` : (given.chance ?? ""),
    attacker: amounts(given.attacker),
    defender: amounts(given.defender),
    next: named(given.next),
  });
  /** @param {any} given */
  const outcomes = (given) => given && [given].flat().map(outcome);
  written.forEach(([, given], index) => {
    const at = (/** @type {string} */ move, /** @type {string} */ reply) => own(own(given.outcomes, move), reply);
    const situation = Object.assign(situations[index], { otherwise: outcomes(at("*", "*")) });
    for (const role of ROLES)
      situation[role] = given[role].map((/** @type {any} */ move) => {
        const name = move.name ?? move;
        return { name, needs: amounts(move.needs), otherwise: outcomes(role === "attacker" ? at(name, "*") : at("*", name)) };
      });
    situation.cells = situation.attacker.map(({ name: move }) =>
      situation.defender.map(({ name: reply }) => {
        const cell = outcomes(at(move, reply) ?? at(move, "*") ?? at("*", reply) ?? at("*", "*") ?? {});
        if (at(move, reply)) situation.stated.add(cell);
        return cell;
      }),
    );
  });
  if (!situations.length) situations.push(newSituation("neutral"));
  const start = named(read("start")) ?? situations[0];
  const ordered = [start, ...situations.filter((each) => each !== start)];
  return { counters, situations: ordered, start, stale: counters.map(({ name }) => name) };
}

/** Without what is blank. @param {[string, unknown][]} pairs */
const table = (pairs) =>
  Object.fromEntries(
    pairs.filter(([, value]) => (value instanceof Object ? Object.keys(value).length : value || value === 0)),
  );

/** @param {Game} game @param {string} step Writes in a row with one step are undone together. */
export function writeGame(game, step) {
  /** @param {Amounts} given */
  const amounts = (given) => table([HP, ...game.counters].map((each) => [each.name, given.get(each)]));
  /** @param {Outcome[]} outcomes */
  const draw = (outcomes) => {
    const written = outcomes.map((each) =>
      table([
        ["chance", outcomes.length > 1 && each.chance],
        ["attacker", amounts(each.attacker)],
        ["defender", amounts(each.defender)],
        ["wins", each.wins],
        ["next", game.situations.find((situation) => situation === each.next)?.name],
        ["swap", each.swap],
      ]),
    );
    return written.length > 1 ? written : written[0];
  };
  /** @param {Move[]} moves */
  const listed = (moves) =>
    moves.map(({ name, needs }) => (Object.keys(amounts(needs)).length ? { name, needs: amounts(needs) } : name));
  /** A pair is written only if it was, or if it differs from what is given for any move. @param {Situation} situation */
  const pairs = ({ attacker, defender, cells, otherwise, stated }) => {
    /** @param {[string, Outcome[] | undefined][]} row */
    const given = (row) => Object.fromEntries(row.flatMap(([name, cell]) => (cell ? [[name, draw(cell)]] : [])));
    /** @param {Outcome[]} cell @param {Outcome[] | undefined} usual */
    const needed = (cell, usual) => stated.has(cell) || !usual || JSON.stringify(draw(cell)) !== JSON.stringify(draw(usual));
    /** @param {Move} move @param {Outcome[][]} row @returns {[string, Outcome[] | undefined][]} */
    const named = (move, row) =>
      defender.map((reply, j) => [reply.name, needed(row[j], move.otherwise ?? reply.otherwise ?? otherwise) ? row[j] : undefined]);
    /** @type {[string, Outcome[] | undefined][]} */
    const anyMove = defender.map((reply) => [reply.name, reply.otherwise]);
    /** @type {[string, unknown][]} */
    const rows = attacker.map((move, i) => [move.name, given([...named(move, cells[i]), ["*", move.otherwise]])]);
    return table([...rows, ["*", given([...anyMove, ["*", otherwise]])]]);
  };
  const situations = game.situations.map((each) => [
    each.name,
    { attacker: listed(each.attacker), defender: listed(each.defender), outcomes: pairs(each) },
  ]);
  write("situations", Object.fromEntries(situations), step);
  write("start", game.start.name, step);
  const counters = table(game.counters.map(({ name, max }) => [name, { max }]));
  write("counters", game.counters.length ? counters : undefined, step);
  for (const side of /** @type {const} */ (["a", "b"])) {
    const kept = Object.entries(read(side) ?? {}).filter(([key]) => !game.stale.includes(key));
    write(side, { ...Object.fromEntries(kept), ...table(game.counters.map((each) => [each.name, each[side]])) }, step);
  }
  game.stale = game.counters.map(({ name }) => name);
}

/** What a pair of moves does, in a few words. @param {Outcome[]} outcomes @param {Game} game */
export function summary(outcomes, game) {
  /** @param {Outcome} outcome @param {Role} role */
  const changes = (outcome, role) => {
    const own = [HP, ...game.counters].flatMap((gauge) => {
      const typed = String(outcome[role].get(gauge) ?? "").trim();
      const [falls, amount] = [/^[-−–]/.test(typed), typed.replace(/^[-−–+]/, "")];
      if (!amount) return [];
      if (gauge === HP) return `${falls ? "takes" : "heals"}\u00a0${amount}`;
      return `${falls ? "−" : "+"}${amount}\u00a0${gauge.name}`;
    });
    return own.length ? [`${role} ${own.join(", ")}`] : [];
  };
  return outcomes
    .map((outcome) => {
      const { chance, wins, next, swap } = outcome;
      const after = [next && game.situations.includes(next) && `→\u00a0${next.name}`, swap && "roles swap"];
      const words = wins
        ? [wins === "draw" ? "a draw" : `${wins} wins`]
        : [...ROLES.flatMap((role) => changes(outcome, role)), ...after.filter(Boolean)];
      return `${outcomes.length > 1 ? `${chance}: ` : ""}${words.join(outcomes.length > 1 ? "; " : "\n") || "nothing"}`;
    })
    .join("\n");
}
