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

/**
 * @param {import("./types.js").Scene} scene
 * @param {Map<string, import("./types.js").Cluster[][]>} contents  every state of every cell
 * @param {import("./flow.js").Sizes} sizes  of chips that are not clipped
 * @param {number} width
 * @param {number} across  how many partition cells stand side by side
 * @param {(column: string) => boolean} squat  whether its titles stand beside the chips
 * @param {(column: string) => number} rowsIn  how many rows each of its cells has room for
 * @param {import("./narrow.js").Part} part  the columns to draw
 * @returns {Record<string, Column>}
 */
export function shareWidth(scene, contents, sizes, width, across, squat, rowsIn, { drawn, favoured }) {
  const names = [...drawn];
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
    const states = [...contents].filter(([cell]) => cell[0] === name).flatMap(([, all]) => all);
    const clusters = states.flat();
    const bare = name === "p" ? across * TALLY + 4 : edges(name) + (squat(name) ? MORE : title(name));
    const floor = Math.max(bare, 70);
    const extra = scene.note && name !== "s" ? MORE : 0;
    const chip = largest(clusters.flatMap((cluster) => cluster.chips.map(sizes.chip))) + extra;
    const row = largest(clusters.map((cluster) => clusterWidth(cluster, sizes)));
    // A split's title names its file, and in a join that matters as much as its lines.
    const named = name === "s" && !squat(name) ? largest(scene.maps.map((lane) => sizes.label(lane.split))) : 0;
    const widest = scene.note && name === "s" ? 150 : WIDEST_CHIP[name];
    const least = Math.max(floor, Math.min(Math.max(chip, Math.min(named, 190)), widest) + edges(name));
    // With this width, all its chips show in the height that it has. A large run is folded anyway.
    const mayWrap = !scene.note && name !== "s";
    const unfolded = mayWrap ? largest(states.map((state) => widthForRows(state, sizes, rowsIn(name), WIDEST_ROW[name]))) : 0;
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
