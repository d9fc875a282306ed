// What this browser remembers between visits. If it refuses to, the page still works until it is closed.

const held = new Map();

export function recall(key, otherwise = null, storage = "localStorage") {
  try {
    return held.get(key) ?? JSON.parse(window[storage].getItem(`yomi.1.${key}`)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function remember(key, value, storage = "localStorage") {
  try {
    window[storage].setItem(`yomi.1.${key}`, JSON.stringify(value));
    held.delete(key);
  } catch {
    held.set(key, value);
  }
}

export function forget(key) {
  if (recall(key) !== null) localStorage.removeItem(`yomi.1.${key}`);
}
