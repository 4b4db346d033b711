// Where every chip stands at one position of the player.
import { ROW, flow } from "./flow.js";
import { CHIP_HEIGHT } from "./ruler.js";

/**
 * @typedef {{x: number, y: number, cell: string}} Spot
 * @typedef {object} Frame
 * @property {Map<string, Spot>} spots  of the chips that show
 * @property {Map<string, Spot>} behind  of the chips behind a "+N"
 * @property {(Spot & {text: string, w: number, hidden?: string[]})[]} labels
 * @property {(import("./types.js").Rect & {cell: string})[]} brackets
 */

/**
 * @param {import("./types.js").Scene} scene
 * @param {import("./layout.js").Layout} layout
 * @param {import("./types.js").Position} position
 * @returns {Frame}
 */
export function frameAt(scene, layout, position) {
  const frame = { spots: new Map(), behind: new Map(), labels: [], brackets: [] };
  const unwritten = notYetWritten(scene.steps[position.step], position.call);
  for (const [name, clusters] of Object.entries(cellsAt(scene, position))) {
    const cell = layout.cells.get(name);
    const set = (loose) => flow(clusters, layout.sizes, cell.room, loose, cell.rows);
    const loose = set(true);
    const placed = loose.more && name[0] !== "s" ? set(false) : loose;
    // A reducer's groups stand a little apart where there is room.
    const spare = name[0] === "r" && !loose.more ? (cell.rows - loose.rows) * ROW : 0;
    const apart = Math.min(7, spare / clusters.length);
    const spot = ({ x, row, cluster }) => {
      return { x: cell.left + x, y: cell.top + row * ROW + cluster * apart, cell: name };
    };
    for (const item of placed.items) {
      if (!item.id) frame.labels.push({ ...spot(item), text: item.text, w: item.w });
      else if (!unwritten.has(item.id)) frame.spots.set(item.id, spot(item));
    }
    const hidden = placed.hidden.filter((id) => !unwritten.has(id));
    if (hidden.length) frame.labels.push({ ...placed.more, ...spot(placed.more), hidden });
    for (const id of hidden) frame.behind.set(id, spot(placed.more));
    frame.brackets.push(...brackets(placed.items, clusters, spot));
  }
  return frame;
}

/** One outline for each row of each bracketed cluster; a cluster that wraps gets one tall one. */
function brackets(items, clusters, spot) {
  const found = [];
  const members = Map.groupBy(items, (item) => item.cluster);
  for (const [cluster, own] of members) {
    if (!clusters[cluster].bracket) continue;
    const rows = new Set(own.map((item) => item.row));
    const shared = items.some((item) => item.cluster !== cluster && rows.has(item.row));
    for (const run of shared ? Map.groupBy(own, (item) => item.row).values() : [own]) {
      const [first, last] = [spot(run[0]), spot(run.at(-1))];
      const right = Math.max(...run.map((item) => spot(item).x + item.w));
      const h = last.y - first.y + CHIP_HEIGHT + 5;
      found.push({ x: first.x - 3, y: first.y - 2.5, w: right - first.x + 6, h, cell: first.cell });
    }
  }
  return found;
}

function cellsAt(scene, { step, call }) {
  const upTo = (stop) => Object.assign({}, ...scene.steps.slice(0, stop).map((one) => one.cells));
  const { name, calls } = scene.steps[step];
  if (call === null || !name.startsWith("combine")) return upTo(step + 1);
  // Part way through the combiner, a finished call's output stands in place of its input.
  const replaced = new Map();
  for (const { inputs, outputs } of calls.slice(0, call + 1)) {
    inputs.forEach((id, n) => replaced.set(id, n ? [] : outputs));
  }
  const cells = upTo(step);
  for (const [cell, clusters] of Object.entries(cells)) {
    cells[cell] = clusters.map((cluster) => {
      const chips = cluster.chips.flatMap((id) => replaced.get(id) ?? [id]);
      return { ...cluster, chips: [...new Set(chips)] };
    });
  }
  return cells;
}

function notYetWritten({ cells, calls, name }, call) {
  if (call === null || name.startsWith("combine")) return new Set();
  const written = new Set(calls.slice(0, call + 1).flatMap((one) => one.outputs));
  const all = Object.values(cells).flatMap((clusters) => clusters.flatMap((one) => one.chips));
  return new Set(all.filter((id) => !written.has(id)));
}
