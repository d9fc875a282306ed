// Runs before the page's scripts in every browser test, and reports the mistakes that they catch themselves.

const MISTAKES = [TypeError, ReferenceError, RangeError, URIError, DOMException];
/** A dropped request, storage that is full or forbidden, and a forbidden clipboard. */
const MISHAPS = ["AbortError", "QuotaExceededError", "SecurityError", "NotAllowedError"];
/** Failures of the network, which are TypeErrors too, and what was reported already. */
const excused = new WeakSet();
const then = Promise.prototype.then;

/** The served scripts call this first in each `catch` block. */
globalThis.caught = (error) => {
  if (!MISTAKES.some((kind) => error instanceof kind) || MISHAPS.includes(error.name) || excused.has(error)) return;
  excused.add(error);
  reportError(error);
};

Promise.prototype.then = function (kept, broken) {
  const watched = (error) => (globalThis.caught(error), broken(error));
  return then.call(this, kept, typeof broken === "function" ? watched : broken);
};

function excuse(error) {
  if (error instanceof Error) excused.add(error);
  throw error;
}

for (const [owner, name] of [
  [globalThis, "fetch"],
  [Response.prototype, "json"],
]) {
  const real = owner[name];
  owner[name] = function (...given) {
    return then.call(real.apply(this, given), undefined, excuse);
  };
}

/** For the browsers whose drivers pass on no errors. */
globalThis.faults = [];
for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"]) {
  addEventListener(kind, (event) => globalThis.faults.push(`${kind}: ${event.message ?? event.reason}`));
}
