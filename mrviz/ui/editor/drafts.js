// @ts-check
// Every job that was typed in this browser. Nothing here ever replaces one text by an unrelated one.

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

/** The latest first. @returns {Draft[]} */
export function readDrafts() {
  try {
    /** @type {[string, string][]} */
    const pairs = JSON.parse(localStorage.getItem(FORMAT_1) ?? "[]");
    const older = pairs.map(([origin, text], n) => ({ id: `1.${n}`, text, name: "", sitting: "", at: 0, origin }));
    return [...JSON.parse(localStorage.getItem(DRAFTS) ?? "[]"), ...older.reverse()];
  } catch {
    return [];
  }
}

/**
 * Saves `text` as the next state of the draft `before`. If another tab has changed that draft
 * since, or there is none, the text becomes a draft of its own.
 * @param {Draft | undefined} before
 * @param {{text: string, name: string, sitting: string}} now
 * @param {() => void} failed
 * @returns {Draft}
 */
export function saveDraft(before, now, failed) {
  const drafts = readDrafts().filter((draft) => draft.origin === undefined);
  const others = drafts.filter(({ id, text }) => id !== before?.id || text !== before.text);
  const id = before && others.length < drafts.length ? before.id : `${Date.now()}.${Math.random()}`;
  const draft = { id, ...now, at: Date.now() };
  try {
    localStorage.setItem(DRAFTS, JSON.stringify([draft, ...others].slice(0, MOST_KEPT)));
  } catch {
    failed();
  }
  return draft;
}

/** What a list of drafts calls one. @param {Draft} draft */
export function titleOf({ name, at, text }) {
  const when = at ? new Date(at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }) : "";
  const job = name.replaceAll("-", " ").replace(/^./, (letter) => letter.toUpperCase());
  const what = job ? `${job}, ${text.trim().split("\n").length} lines` : text.trim().split("\n")[0].replaceAll('"""', "").slice(0, 40);
  return [what, when].filter(Boolean).join(", ");
}
