// @ts-check
// The small things that the server asks the browser to store, and the finished lessons.
//
// Each tab has its own copy of them, which outlasts a reload. A new tab starts from what
// any tab wrote last.
import { isEmbedded } from "./embedding.js";

const ENTRIES = "mrviz-memory";
const FINISHED = "mrviz-finished";

/** @param {unknown} value */
const kindOf = (value) => Object.prototype.toString.call(value);

/**
 * @template T
 * @param {"localStorage" | "sessionStorage"} storage @param {string} name @param {T} otherwise
 * @returns {T}
 */
export function stored(storage, name, otherwise) {
  if (isEmbedded) return otherwise;
  try {
    const value = JSON.parse(window[storage].getItem(name) ?? "null");
    // What is of another kind is damaged, and the next write replaces it.
    return otherwise === null || kindOf(value) === kindOf(otherwise) ? value : otherwise;
  } catch {
    return otherwise; // the user is told when a write fails
  }
}

/** @param {"localStorage" | "sessionStorage"} storage @param {string} name @param {unknown} value @param {() => void} failed */
export function store(storage, name, value, failed) {
  if (isEmbedded) return;
  try {
    window[storage].setItem(name, JSON.stringify(value));
  } catch {
    failed();
  }
}

export class SavedState {
  /** @param {() => void} failed */
  constructor(failed) {
    this.failed = failed;
    /** @type {Record<string, string>} */
    this.entries = stored("sessionStorage", ENTRIES, stored("localStorage", ENTRIES, {}));
    /** @type {string[]} */
    this.finished = stored("localStorage", FINISHED, []);
  }

  /** The latest that any tab has written. This tab's own fills in, in case the browser stores nothing. */
  ofEveryTab() {
    const finished = new Set([...stored("localStorage", FINISHED, []), ...this.finished]);
    return { entries: { ...this.entries, ...stored("localStorage", ENTRIES, {}) }, finished: [...finished] };
  }

  /** @param {Record<string, string>} entries @param {string[]} finished */
  write(entries, finished) {
    const names = Object.keys({ ...this.entries, ...entries });
    const changed = names.filter((name) => entries[name] !== this.entries[name]);
    this.entries = entries;
    if (changed.length) {
      const changes = Object.fromEntries(changed.map((name) => [name, entries[name]]));
      store("localStorage", ENTRIES, { ...stored("localStorage", ENTRIES, {}), ...changes }, this.failed);
      store("sessionStorage", ENTRIES, entries, this.failed);
    }
    /** @type {string[]} */
    const before = stored("localStorage", FINISHED, []);
    this.finished = [...new Set([...before, ...this.finished, ...finished])];
    if (this.finished.length > before.length) store("localStorage", FINISHED, this.finished, this.failed);
  }
}
