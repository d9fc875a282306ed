// The solve that Set up began. It goes on when the screen is left or a name is changed, and others wait for it.

/** @typedef {import("./snapshots.js").Keys} Keys */
/** @typedef {{ text: string, game: string, stop: AbortController, answer: Promise<any> }} Solve */

const NEED_NO_SOLVE = ["check", "preview", "save", "download"];

/** @type {Solve | null} */
let current = null;

/** Without names, or anything in the legend that is not on the map. @param {Keys} scenario */
function gameOf(scenario) {
  const { map = "", legend = {}, ...ground } = scenario.terrain ?? {};
  const painted = Object.entries(legend).filter(([mark]) => map.includes(mark));
  const game = { ...scenario, terrain: { ...ground, map, painted } };
  return JSON.stringify(game, (key, value) => (key === "name" || key === "title" ? undefined : value));
}

/** Give it up unless it is of use for this fight. @param {Keys} scenario */
export function stopUnlessFor(scenario) {
  if (!current || current.game === gameOf(scenario)) return;
  current.stop.abort();
  current = null;
}

/**
 * Resolves to nothing if a later call made it needless.
 * @param {Keys} scenario
 * @param {(signal: AbortSignal) => Promise<any>} send
 */
export function solveOnce(scenario, send) {
  stopUnlessFor(scenario);
  const text = JSON.stringify(scenario);
  if (current?.text === text) return current.answer;
  const stop = current?.stop ?? new AbortController();
  /** @type {Solve} */
  const own = {
    text,
    game: gameOf(scenario),
    stop,
    answer: Promise.resolve(current?.answer)
      .then(() => (current === own ? send(stop.signal) : undefined))
      .finally(() => current === own && (current = null)),
  };
  current = own;
  return own.answer;
}

/**
 * Hold a request until the server has its fight solved. Cancelling that solve cancels the request too.
 * @param {string} path
 * @param {{ scenario?: Keys } | undefined} body
 */
export async function behindSolve(path, body) {
  if (!current || !body?.scenario || NEED_NO_SOLVE.includes(path) || current.game !== gameOf(body.scenario)) return;
  await current.answer.catch((error) => {
    if (error.status === 0) throw error;
  });
}
