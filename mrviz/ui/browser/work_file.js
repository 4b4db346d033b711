// @ts-check
// The file in which a student carries progress and drafts to another browser. tests/stored/work-format-1.json is one.
import { isDraft } from "./draft_store.js";

/**
 * @typedef {object} Work
 * @property {string[]} finished  the lessons' parts and the exercises
 * @property {Record<string, string>} progress  some of the entries of mrviz/ui/state/saved_state.py
 * @property {import("./draft_store.js").Draft[]} drafts  the latest first
 */

const KIND = "mrviz-work";
const FORMAT = 1;
const MOST_BYTES = 20e6; // more than a browser's storage holds
const MOST_ITEMS = 1000; // of each kind
const MOST_PROGRESS = 300_000; // characters
const HOW_TO_GET_ONE = "Choose the file that Save to a file made. Its name starts with mrviz-work.";

/** Why a file was not opened, in words for the student. */
export class Refusal extends Error {}

/** @param {Work} work @param {Date} now */
export function writeWork(work, now) {
  const day = [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((n) => String(n).padStart(2, "0")).join("-");
  const text = JSON.stringify({ kind: KIND, format: FORMAT, saved: now.toISOString(), ...work }, null, 1);
  return new File([text, "\n"], `${KIND}-${day}.json`, { type: "application/json" });
}

/** Reads and checks a whole file, or throws a Refusal. @param {File} file @returns {Promise<Work>} */
export async function readWork(file) {
  if (file.name.endsWith(".py")) throw new Refusal(`${file.name} is a job. Open it with Open .py, above the editor.`);
  if (file.size > MOST_BYTES) throw new Refusal(`${file.name} is too large to be saved work. ${HOW_TO_GET_ONE}`);
  if (!file.size) throw new Refusal(`${file.name} is empty. Save your work again in the browser that has it.`);
  const text = await textOf(file);
  const damaged = new Refusal(`${file.name} is damaged, so nothing was opened. Save your work again in the browser that has it.`);
  const read = parsed(text);
  if (read === undefined && text.slice(0, 200).includes(`"${KIND}"`)) throw damaged;
  if (read?.kind !== KIND) throw new Refusal(`${file.name} is not work that mrviz saved. ${HOW_TO_GET_ONE}`);
  if (Number.isInteger(read.format) && read.format > FORMAT) {
    throw new Refusal(`${file.name} comes from a newer mrviz. It has format ${read.format}, and this one reads format ${FORMAT}. Open it where you saved it.`);
  }
  if (read.format !== FORMAT || !isWork(read)) throw damaged;
  return read;
}

/** Unlike `file.text()`, a FileReader also reads UTF-16, which an editor may have saved. @param {File} file @returns {Promise<string>} */
function textOf(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Refusal(`${file.name} could not be read. Copy it to this device, and try again.`));
    reader.readAsText(file);
  });
}

/** @param {string} text @returns {any} undefined if it is not JSON */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** @param {any} read */
function isWork({ finished, progress, drafts }) {
  /** @param {unknown} list @param {(item: unknown) => boolean} isRight */
  const isListOf = (list, isRight) => Array.isArray(list) && list.length <= MOST_ITEMS && list.every(isRight);
  /** @param {unknown} item */
  const isText = (item) => typeof item === "string";
  const isProgress = progress?.constructor === Object && isListOf(Object.values(progress), isText) && JSON.stringify(progress).length <= MOST_PROGRESS;
  return isProgress && isListOf(finished, isText) && isListOf(drafts, isDraft);
}
