// @ts-check
// Every job that was typed in this browser. Nothing here ever replaces one text by an unrelated one.
import { store, stored } from "./saved_state.js";

/**
 * @typedef {object} Draft
 * @property {string} id
 * @property {string} text
 * @property {string} name  of the job or the exercise
 * @property {string} sitting  the opening of that job in which it was typed
 * @property {number} at  when, in ms; 0 if that is not known
 * @property {string} [origin]  from format 1: the code that it started from
 */

const DRAFTS = "mrviz-drafts-2";
const FORMAT_1 = "mrviz-drafts"; // pairs of the code that a draft started from and its text
const MOST_KEPT = 100;

const newId = () => `${Date.now()}.${Math.random()}`;

/** @param {any} value @returns {value is Draft} */
export const isDraft = (value) =>
  [value?.id, value?.text, value?.name, value?.sitting, value?.origin ?? ""].every((field) => typeof field === "string") &&
  Number.isFinite(value.at);

/** The latest first. @returns {Draft[]} */
const ofFormat2 = () => stored("localStorage", DRAFTS, []).filter(isDraft);

/** The latest last. @returns {[string, string][]} */
const ofFormat1 = () => stored("localStorage", FORMAT_1, []).filter(Array.isArray);

/** Sends the event "added" when it has taken drafts from a file. */
export class DraftStore extends EventTarget {
  /** The drafts that the browser refused to store, by id. They last until the tab closes. @type {Map<string, Draft>} */
  unstored = new Map();

  /** @param {() => void} failed */
  constructor(failed) {
    super();
    this.failed = failed;
  }

  /** The latest first. @returns {Draft[]} */
  all() {
    const older = ofFormat1().map(([origin, text], n) => ({ id: `1.${n}`, text, name: "", sitting: "", at: 0, origin }));
    return [...[...this.unstored.values()].reverse(), ...ofFormat2(), ...older.filter(isDraft).reverse()];
  }

  /**
   * Saves `text` as the next state of the draft `before`. If another tab has changed that draft
   * since, or there is none, the text becomes a draft of its own.
   * @param {Draft | undefined} before
   * @param {{text: string, name: string, sitting: string}} now
   * @returns {Draft}
   */
  save(before, now) {
    const drafts = ofFormat2();
    const others = drafts.filter(({ id, text }) => id !== before?.id || text !== before.text);
    const draft = { id: before && others.length < drafts.length ? before.id : newId(), ...now, at: Date.now() };
    if (before) this.unstored.delete(before.id);
    // A file may have brought more drafts than are usually kept.
    store("localStorage", DRAFTS, [draft, ...others].slice(0, Math.max(MOST_KEPT, drafts.length)), () => {
      this.unstored.set(draft.id, draft);
      this.failed();
    });
    return draft;
  }

  /**
   * Adds another browser's drafts, each in its place by time. No draft here is changed or dropped.
   * @param {Draft[]} drafts @param {() => void} failed
   * @returns {number} how many were new
   */
  add(drafts, failed) {
    /** @param {Draft} draft */
    const content = ({ sitting, origin, text }) => JSON.stringify([sitting, origin, text]);
    const here = new Set(this.all().map(content));
    const fresh = drafts.filter((draft) => !here.has(content(draft)));
    const older = fresh.flatMap(({ origin, text }) => (origin === undefined ? [] : [[origin, text]]));
    // A clock that ran ahead must not keep a draft above all that is typed later.
    const newer = fresh
      .filter(({ origin }) => origin === undefined)
      .map(({ text, name, sitting, at }) => ({ id: newId(), text, name, sitting, at: Math.min(at, Date.now()) }));
    if (newer.length) store("localStorage", DRAFTS, [...ofFormat2(), ...newer].sort((a, b) => b.at - a.at), failed);
    if (older.length) store("localStorage", FORMAT_1, [...older.reverse(), ...ofFormat1()], failed);
    if (fresh.length) this.dispatchEvent(new Event("added"));
    return fresh.length;
  }
}
