// @ts-check
// The user's own inputs, kept in the browser's database. A server asks for one by its id.
import { isEmbedded } from "./embedding.js";
import { store, stored } from "./saved_state.js";
import { createStore, delMany, get, keys, promisifyRequest } from "./vendor/libraries.js";

/**
 * @typedef {{name: string, bytes: ArrayBuffer}} InputFile
 * @typedef {{id: string, title: string, replaced: boolean}} Label
 */

const LABELS = "mrviz-inputs";
const MOST_KEPT = 5; // and as many earlier versions, for the Back button and a pinned run

export class InputStore {
  /** What this page has stored, so that it can be used even if the database fails. @type {Map<string, InputFile[]>} */
  held = new Map();
  /** @type {Label[]} */
  own = [];
  /** Reads wait for the writes that were asked for before them. @type {Promise<unknown>} */
  writing = Promise.resolve();

  /** @param {() => void} failed */
  constructor(failed) {
    this.failed = failed;
    this.database = createStore("mrviz", "inputs");
    // Opened now, so that a write begins at once and is not lost to a reload.
    this.attempt(() => keys(this.database));
  }

  /** @template T @param {() => Promise<T>} use */
  async attempt(use) {
    if (isEmbedded) return undefined;
    try {
      return await use();
    } catch {
      this.failed();
      return undefined;
    }
  }

  newId() {
    return [...crypto.getRandomValues(new Uint32Array(2))].map((n) => n.toString(36)).join("");
  }

  /** The latest first. */
  labels() {
    return stored("localStorage", LABELS, this.own);
  }

  titles() {
    return this.labels().map(({ id, title, replaced }) => [id, replaced ? "" : title]);
  }

  /**
   * @param {string} id
   * @param {string[]} names  of its files
   * @param {() => Promise<InputFile[]>} read
   * @param {string} [earlier]  the input that this is a new version of
   */
  put(id, names, read, earlier) {
    const title = names.length > 1 ? `${names[0]} and ${names.length - 1} more` : names[0];
    const others = this.labels().filter((label) => label.id !== id);
    const all = [{ id, title, replaced: false }, ...others.map((one) => ({ ...one, replaced: one.replaced || one.id === earlier }))];
    /** @param {boolean} replaced */
    const surplus = (replaced) => all.filter((one) => one.replaced === replaced).slice(MOST_KEPT);
    const dropped = [...surplus(false), ...surplus(true)].map((one) => one.id);
    this.own = all.filter((one) => !dropped.includes(one.id));
    store("localStorage", LABELS, this.own, this.failed);
    for (const old of dropped) this.held.delete(old);
    this.writing = this.writing.then(() =>
      this.attempt(async () => {
        const files = await read();
        this.held.set(id, files);
        const written = this.database("readwrite", (table) => {
          table.put(files, id);
          table.transaction.commit();
          return promisifyRequest(table.transaction);
        });
        this.attempt(() => Promise.all([written, delMany(dropped, this.database)]));
      }),
    );
  }

  /** @param {string} id @returns {Promise<InputFile[] | undefined>} */
  async files(id) {
    return this.held.get(id) ?? this.attempt(() => get(id, this.database));
  }

  /** Each file's name and its bytes in Base64, or null if the input is not here. @param {string} id */
  async encoded(id) {
    await this.writing;
    const files = await this.files(id);
    return files ? Promise.all(files.map(async ({ name, bytes }) => [name, await base64(bytes)])) : null;
  }
}

/** @param {ArrayBuffer} bytes @returns {Promise<string>} */
function base64(bytes) {
  return new Promise((done) => {
    const reader = new FileReader();
    reader.onload = () => done(String(reader.result).split(",")[1] ?? "");
    reader.readAsDataURL(new Blob([bytes]));
  });
}
