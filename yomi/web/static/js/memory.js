// What this browser remembers between visits. If it refuses to, the page still works until it is closed.

const held = new Map();

export function recall(key, otherwise = null) {
  try {
    return held.get(key) ?? JSON.parse(localStorage.getItem(`yomi.1.${key}`)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function remember(key, value) {
  try {
    localStorage.setItem(`yomi.1.${key}`, JSON.stringify(value));
    held.delete(key);
  } catch {
    held.set(key, value);
  }
}
