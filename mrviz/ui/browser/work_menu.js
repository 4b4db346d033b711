// @ts-check
// The menu Your work, from mrviz/ui/parts/header.py. It saves progress and drafts to a file, and opens one.
import { holds, on } from "./controls.js";
import { Refusal, readWork, writeWork } from "./work_file.js";

/** @typedef {import("./tab.js").Tab} Tab */

const MENU = "details.mv-work";
// The entries that a file carries. mrviz/ui/state/carried_work.py merges them.
const PROGRESS = /^(answers|own-seed|practice|exercise|lesson\/.*)$/;
const EXERCISE = "exercise/"; // starts an exercise's name among the finished, the entries and the drafts
const NO_ROOM = "This browser cannot store the file's drafts. Its storage may be full or turned off. Your work here is unchanged.";

/** @param {Tab} tab */
export function listenToWorkMenu(tab) {
  on("click", `${MENU} [name=save]`, () => save(tab));
  on("click", `${MENU} [name=open]`, (button) => button.parentElement.querySelector("input").click());
  on("change", `${MENU} input`, async (/** @type {HTMLInputElement} */ picker) => {
    const [file] = picker.files ?? [];
    picker.value = "";
    try {
      if (file) say(add(await readWork(file), tab), "good");
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      say(error.message, "bad");
    }
  });
  const close = () => document.querySelector(MENU)?.removeAttribute("open");
  addEventListener("pointerdown", ({ target }) => target instanceof Element && !target.closest(MENU) && close());
  addEventListener("keydown", ({ key }) => key === "Escape" && close(), { capture: true });
}

/** @param {Record<string, string>} entries */
const progressIn = (entries) => Object.entries(entries).filter(([key, text]) => PROGRESS.test(key) && typeof text === "string");

/** @param {Tab} tab */
function save({ saved, drafts: store }) {
  const [{ entries, finished }, drafts] = [saved.ofEveryTab(), store.all()];
  // An exercise's code travels as a draft, because a draft waits for Run.
  for (const [sitting, text] of Object.entries(entries)) {
    const isMissing = sitting.startsWith(EXERCISE) && !drafts.some((draft) => draft.sitting === sitting && draft.text === text);
    if (isMissing) drafts.push({ id: sitting, text, name: sitting.slice(EXERCISE.length), sitting, at: 0 });
  }
  const file = writeWork({ finished, progress: Object.fromEntries(progressIn(entries)), drafts }, new Date());
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  say(`Look for ${file.name} in your downloads. It has ${counted(finished, drafts.length)}.`, "good");
}

/** Adds a file's work to this browser's. @param {import("./work_file.js").Work} work @param {Tab} tab @returns {string} what happened */
function add(work, tab) {
  const here = tab.saved.ofEveryTab();
  const drafts = tab.drafts.add(work.drafts, () => {
    throw new Refusal(NO_ROOM);
  });
  tab.saved.write(tab.saved.entries, work.finished);
  // Another tab's entries come first, so that they too are kept over the file's.
  for (const entries of [here.entries, work.progress]) tab.add("carried", String(new URLSearchParams(progressIn(entries))));
  const finished = tab.saved.finished.filter((name) => !here.finished.includes(name));
  const added = finished.length || drafts ? `That added ${counted(finished, drafts)}.` : "This browser already had its lessons, exercises and drafts.";
  return `The file is open. ${added} Nothing here was replaced.`;
}

/** @param {string[]} finished @param {number} drafts */
function counted(finished, drafts) {
  /** @param {number} count @param {string} noun */
  const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
  const exercises = finished.filter((name) => String(name).startsWith(EXERCISE)).length;
  return `${plural(finished.length - exercises, "lesson part")}, ${plural(exercises, "exercise")} and ${plural(drafts, "draft")}`;
}

/** @param {string} text @param {"good" | "bad"} kind */
function say(text, kind) {
  const line = /** @type {HTMLElement} */ (document.querySelector(`${MENU} [aria-live]`));
  holds.set(line, Infinity); // so that the server's next page leaves it as it is
  Object.assign(line, { textContent: text, className: `mv-notice mv-${kind}` });
}
