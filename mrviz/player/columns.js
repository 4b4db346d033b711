// Shares the figure's width among its columns, by what they hold.
import { largest, sum } from "./dom.js";
import { clusterWidth, widthForRows } from "./flow.js";

export const BOX_PAD = 7;
export const BADGE = 26;
const COLUMN_GAP = 20;
const WIDEST_CHIP = { s: 250, m: 250, p: 250, r: 250, o: 250 };
const WIDEST_ROW = { s: 260, m: 380, p: 400, r: 380, o: 220 };
const SHUFFLE = { floor: 46, first: 46, least: 46, enough: 46, wanted: 110, most: 130 };
const MORE = 54; // room for a "+N" after a chip
const TALLY = 62; // a partition cell that holds only a count

/** @typedef {{x: number, w: number, inner: number, indent: number, tight: boolean}} Column  inner is for chips */

/** What each column holds, measured once for all the layouts that are tried for a scene. */
export class Measures {
  known = new Map();

  /**
   * @param {Map<string, import("./types.js").Cluster[][]>} contents  every state of every cell
   * @param {import("./flow.js").Sizes} sizes  of chips that are not clipped
   */
  constructor(contents, sizes) {
    Object.assign(this, { contents, sizes });
  }

  /** The largest result of `measure` over every state of a column's cells, remembered as `what`. */
  largestIn(column, what, measure) {
    const name = `${column} ${what}`;
    if (!this.known.has(name)) {
      const states = [...this.contents].filter(([cell]) => cell[0] === column).flatMap(([, all]) => all);
      this.known.set(name, largest(states.map(measure)));
    }
    return this.known.get(name);
  }

  widestChip(column) {
    return this.largestIn(column, "chip", (state) => largest(state.flatMap(({ chips }) => chips.map(this.sizes.chip))));
  }

  widestCluster(column) {
    return this.largestIn(column, "cluster", (state) => largest(state.map((cluster) => clusterWidth(cluster, this.sizes))));
  }

  widthFor(column, rows) {
    return this.largestIn(column, `${rows} rows`, (state) => widthForRows(state, this.sizes, rows, WIDEST_ROW[column]));
  }
}

/**
 * @param {import("./types.js").Scene} scene
 * @param {Measures} measures
 * @param {number} width
 * @param {number} across  how many partition cells stand side by side
 * @param {(column: string) => boolean} squat  whether its titles stand beside the chips
 * @param {(column: string) => number} rowsIn  how many rows each of its cells has room for
 * @param {import("./narrow.js").Part} part  the columns to draw
 * @returns {Record<string, Column>}
 */
export function shareWidth(scene, measures, width, across, squat, rowsIn, { drawn, favoured }) {
  const [names, { sizes }] = [[...drawn], measures];
  const titles = {
    s: scene.maps.map((lane) => lane.split.split(" · ")[0]),
    m: scene.maps.map((lane) => lane.title),
    p: ["Partitions"],
    r: scene.reducers.map((lane) => lane.title),
    o: (scene.reducers.length ? scene.reducers : scene.maps).map((lane) => lane.file),
  };
  const title = (name) => largest(titles[name].map(sizes.label));
  const indent = (name) => (name === "p" ? BADGE : name !== "x" && squat(name) ? title(name) + 4 : 0);
  const edges = (name) => (name === "x" ? 0 : 2 * BOX_PAD + indent(name));
  const needs = names.map((name) => {
    if (name === "x") return SHUFFLE;
    const bare = name === "p" ? across * TALLY + 4 : edges(name) + (squat(name) ? MORE : title(name));
    const floor = Math.max(bare, 70);
    const extra = scene.note && name !== "s" ? MORE : 0;
    const chip = measures.widestChip(name) + extra;
    const row = measures.widestCluster(name);
    // A split's title names its file, and in a join that matters as much as its lines.
    const named = name === "s" && !squat(name) ? largest(scene.maps.map((lane) => sizes.label(lane.split))) : 0;
    const widest = scene.note && name === "s" ? 150 : WIDEST_CHIP[name];
    const least = Math.max(floor, Math.min(Math.max(chip, Math.min(named, 190)), widest) + edges(name));
    // With this width, all its chips show in the height that it has. A large run is folded anyway.
    const unfolded = scene.note || name === "s" ? 0 : measures.widthFor(name, rowsIn(name));
    const enough = Math.max(least, unfolded + edges(name));
    const wanted = Math.max(enough, Math.min(row, WIDEST_ROW[name]) + edges(name));
    return { floor, first: favoured.includes(name) ? least : floor, least, enough, wanted, most: "mpr".includes(name) && row > 900 ? 900 : wanted };
  });
  const gapAfter = (name) => (["m", "o"].includes(names[names.indexOf(name) + 1]) ? COLUMN_GAP : 0);
  const widths = stretch(needs, width - sum(names.map(gapAfter)));
  let x = 0;
  return Object.fromEntries(
    names.map((name, n) => {
      const column = { x, w: widths[n], inner: widths[n] - edges(name) + 0.01, indent: indent(name) };
      column.tight = widths[n] < needs[n].least - 0.01;
      x += widths[n] + gapAfter(name);
      return [name, column];
    }),
  );
}

/** Every column reaches one level of width before any goes past it. The rest is shared equally. */
function stretch(needs, room) {
  let widths = needs.map(() => 0);
  for (const level of ["floor", "first", "least", "enough", "wanted", "most"]) {
    const extra = needs.map((need, n) => need[level] - widths[n]);
    const share = Math.min(1, (room - sum(widths)) / (sum(extra) || 1));
    widths = widths.map((width, n) => width + extra[n] * share);
  }
  const spare = (room - sum(widths)) / widths.length;
  return widths.map((width) => width + spare);
}
