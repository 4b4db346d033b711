// @ts-check
// Finds the page that the builder made beforehand for an address. It is shown while Python loads.
import { isEmbedded } from "../../../browser/embedding.js";
import { MANIFEST, fetchPacked } from "./release.js";
import { walk } from "./renderer.js";

/**
 * @typedef {object} FirstView  what builder/first_views.py writes
 * @property {import("./renderer.js").Node} tree
 * @property {string} address  with all that the page chose for itself, such as a seed
 * @property {Record<string, string[]>} reads  the saved entries that would change it, by the way of arriving
 */

export const HEADER_ALONE = "*";

/** @param {string} address @param {boolean} isLarge  whether the window is @returns {Promise<FirstView | undefined>} */
export async function fetchView(address, isLarge) {
  const name = Object.hasOwn(MANIFEST.views, address) && MANIFEST.views[address].at(isLarge ? -1 : 0);
  return name ? (await fetchPacked(`views/${name}`)).json() : undefined;
}

/**
 * The first view for the action that opens a page, unless this user would get another page.
 * @param {import("../../../browser/tab.js").Tab} tab @param {{name: string, value: string}} action
 */
export async function firstView(tab, { name, value }) {
  if (isEmbedded) return embeddedView(value);
  const view = await fetchView(value, tab.large);
  const reads = view?.reads[name.replace("open.", "")];
  return reads?.some((key) => tab.saved.entries[key]) ? undefined : view;
}

/** An embedded figure holds all its steps, so one view serves every position. @param {string} address */
async function embeddedView(address) {
  const [path, query] = address.split("?");
  const { step, call, round, ...run } = Object.fromEntries(new URLSearchParams(query));
  delete run.embed;
  const view = await fetchView(`${path}?${new URLSearchParams({ ...run, embed: "1" })}`, false);
  if (!view) return undefined;
  /** @param {string | undefined} number  from 1 */
  const index = (number = "") => (/^[1-9]\d*$/.test(number) ? Number(number) - 1 : null);
  for (const { data } of walk(view.tree)) {
    if (data?.place) Object.assign(data.place, { step: step ?? data.place.step, call: index(call), round: index(round) });
  }
  return { ...view, address };
}
