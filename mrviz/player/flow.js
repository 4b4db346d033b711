// Sets chips in rows inside one cell. What does not fit goes behind a "+N" chip.
import { largest, sum, withCommas } from "./dom.js";

export const ROW = 26;
export const CHIP_GAP = 3;
const CLUSTER_GAP = 10;

/**
 * @typedef {{id?: string, text?: string, cluster: number, row: number, x: number, w: number}} Item
 * @typedef {{items: Item[], hidden: string[], more: Item | null, rows: number}} Flow
 * @typedef {object} Sizes
 * @property {(id: string) => number} chip  a chip's width
 * @property {(text: string) => number} label
 * @property {(id: string) => number} count  how many pairs a chip stands for
 */

/**
 * @param {import("./types.js").Cluster[]} clusters
 * @param {Sizes} sizes
 * @param {number} width
 * @param {boolean} loose  whether each cluster starts a new row
 * @param {number} [rows]
 * @param {string[]} [aside]  more chips, which go behind the "+N" even if there is room
 * @returns {Flow}
 */
export function flow(clusters, sizes, width, loose, rows = Infinity, aside = []) {
  const items = [];
  let [x, row, wrapped] = [0, 0, false];
  const put = (item, needs) => {
    if (x > 0 && x + needs > width) [x, row] = [0, row + 1];
    items.push({ ...item, x, row });
    x += item.w + CHIP_GAP;
  };
  // One missing label would make its chips look like the cluster's before, so show all or none.
  const labelsFit = clusters.every(
    ({ chips, label }) => !label || !chips.length || clusterWidth({ chips: [chips[0]], label }, sizes) <= width,
  );
  clusters.forEach(({ chips, label, bracket }, cluster) => {
    if (!chips.length) return;
    const labelled = label && labelsFit;
    const whole = clusterWidth({ chips, label: labelled ? label : "" }, sizes);
    if (x > 0 && (loose || wrapped || (x + CLUSTER_GAP + whole > width && (bracket || whole <= width)))) {
      [x, row] = [0, row + 1];
    } else if (x > 0) x += CLUSTER_GAP - CHIP_GAP;
    if (labelled) {
      const w = sizes.label(label);
      put({ text: label, cluster, w }, w + CHIP_GAP + sizes.chip(chips[0]));
    }
    for (const id of chips) put({ id, cluster, w: sizes.chip(id) }, sizes.chip(id));
    wrapped = Boolean(bracket) && whole > width;
  });
  items.push(...aside.map((id) => ({ id, row: Infinity })));
  const stop = items.findIndex((item) => item.row >= rows || item.w > width);
  if (stop < 0) return { items, hidden: [], more: null, rows: items.length ? row + 1 : 0 };
  return cutShort(items, stop, sizes, width, rows);
}

/** @param {import("./types.js").Cluster} cluster @param {Sizes} sizes */
export function clusterWidth({ chips, label }, sizes) {
  const widths = [...(label ? [sizes.label(label)] : []), ...chips.map(sizes.chip)];
  return sum(widths) + CHIP_GAP * (widths.length - 1);
}

/**
 * The least width, up to `most`, at which some clusters take no more than `rows` rows.
 * @param {import("./types.js").Cluster[]} clusters @param {Sizes} sizes
 * @param {number} rows @param {number} most
 */
export function widthForRows(clusters, sizes, rows, most) {
  const widths = clusters.flatMap(({ chips }) => chips.map(sizes.chip));
  if (widths.length <= rows) return largest(widths);
  let [low, high] = [Math.floor(largest(widths)), most];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (flow(clusters, sizes, middle, false).rows <= rows) high = middle;
    else low = middle + 1;
  }
  return high;
}

function cutShort(items, stop, sizes, width, rows) {
  for (; ; stop--) {
    const last = items[stop - 1];
    if (last && !last.id) continue; // a label may not stand without its first chip
    const hidden = items.slice(stop).flatMap((item) => item.id ?? []);
    const count = sum(hidden.map(sizes.count));
    const unit = `${"so".includes(hidden[0][0]) ? "line" : "pair"}${count === 1 ? "" : "s"}`;
    const alone = [`${withCommas(count)} ${unit}`, withCommas(count), compact(count)];
    const fitting = alone.find((words) => sizes.label(words) <= width) ?? alone.at(-1);
    const text = last ? `+${withCommas(count)}` : fitting;
    const w = sizes.label(text);
    let [x, row] = last ? [last.x + last.w + 2 * CHIP_GAP, last.row] : [0, 0];
    if (last && x + w > width) [x, row] = [0, row + 1];
    if (row < rows || !last) {
      const more = { text, cluster: -1, x, row, w };
      return { items: items.slice(0, stop), hidden, more, rows: row + 1 };
    }
  }
}

const { format: compact } = new Intl.NumberFormat("en-US", { notation: "compact" });
