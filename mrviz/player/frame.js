// Where every chip stands at one position of the player.
import { groupBy } from "./dom.js";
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
 * @param {string[]} wanted  the chips that must be seen
 * @returns {Frame}
 */
export function frameAt(scene, layout, position, wanted) {
  const frame = { spots: new Map(), behind: new Map(), labels: [], brackets: [] };
  const unwritten = notYetWritten(scene.steps[position.step], madeAt(scene, position));
  for (const [name, clusters] of Object.entries(cellsAt(scene, position))) {
    if (!layout.columns[name[0]]) continue;
    const cell = layout.cells.get(name);
    const set = (loose) => flow(clusters, layout.sizes, cell.room, loose, cell.rows);
    const loose = set(true);
    const usual = loose.more && name[0] !== "s" ? set(false) : loose;
    const only = (kept, aside) => flow(kept, layout.sizes, cell.room, name[0] === "s", cell.rows, aside);
    const placed = withWanted(usual, clusters, wanted, only);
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

/** A cell as it is or, if none of its wanted chips has room, with only those. */
function withWanted(placed, clusters, wanted, set) {
  const isWanted = (id) => wanted.includes(id);
  if (!placed.hidden.some(isWanted) || placed.items.some(({ id }) => isWanted(id))) return placed;
  const others = clusters.flatMap(({ chips }) => chips.filter((id) => !isWanted(id)));
  return set(clusters.map((cluster) => ({ ...cluster, chips: cluster.chips.filter(isWanted) })), others);
}

/** One outline for each bracketed cluster. One that wraps has its rows to itself. */
function brackets(items, clusters, spot) {
  const members = [...groupBy(items, (item) => item.cluster)];
  return members.flatMap(([cluster, own]) => {
    if (!clusters[cluster].bracket) return [];
    const [first, last] = [spot(own[0]), spot(own.at(-1))];
    const right = Math.max(...own.map((item) => spot(item).x + item.w));
    const h = last.y - first.y + CHIP_HEIGHT + 5;
    return { x: first.x - 3, y: first.y - 2.5, w: right - first.x + 6, h, cell: first.cell };
  });
}

/** The calls of the step that have been made, or null if the step is shown whole. */
const madeAt = (scene, { step, call, made }) => made ?? (call === null ? null : scene.steps[step].calls.slice(0, call + 1));

function cellsAt(scene, position) {
  const [{ step }, made] = [position, madeAt(scene, position)];
  const upTo = (stop) => Object.assign({}, ...scene.steps.slice(0, stop).map((one) => one.cells));
  const { name } = scene.steps[step];
  if (!made || !name.startsWith("combine")) return upTo(step + 1);
  // Part way through the combiner, a finished call's output stands in place of its input.
  const replaced = new Map();
  for (const { inputs, outputs } of made) {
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

function notYetWritten({ cells, name }, made) {
  if (!made || name.startsWith("combine")) return new Set();
  const written = new Set(made.flatMap((one) => one.outputs));
  const all = Object.values(cells).flatMap((clusters) => clusters.flatMap((one) => one.chips));
  return new Set(all.filter((id) => !written.has(id)));
}
