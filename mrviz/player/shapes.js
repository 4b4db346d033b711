// The SVG for a chip, and for everything that stands still behind the chips.
import { bandPath } from "./bands.js";
import { colourClass, svg } from "./dom.js";
import { CHIP_HEIGHT } from "./ruler.js";
import { SIDE_ROW, sideFiles } from "./side.js";

const RADIUS = 4;
const COLUMN_NAMES = { s: "Input", m: "Map", p: "Partitions", x: "Shuffle", r: "Reduce", o: "Output files" };

/** @param {string} id @param {import("./types.js").Chip} chip @param {import("./ruler.js").Shape} shape */
export function chipElement(id, chip, shape) {
  const outline = { width: shape.w, height: CHIP_HEIGHT, rx: RADIUS };
  const parts = shape.parts.flatMap(({ text, role, x, w }, n) => {
    const css = role === "key" ? `key f${n}` : role;
    const words = svg("text", { class: css, x: x + w / 2, y: 14.5 }, text);
    if (chip.kind !== "pair") return [words];
    const divider = n ? [svg("path", { class: "divider", d: `M${x} 0v${CHIP_HEIGHT}` })] : [];
    if (role !== "key") return [...divider, words];
    const d = partPath(x, w, n === 0, n === shape.parts.length - 1);
    return [svg("path", { class: `fill ${css}`, d }), ...divider, words];
  });
  return svg(
    "g",
    { "data-chip": id },
    svg("rect", { class: "ground", ...outline }),
    ...parts,
    svg("rect", { class: "edge", ...outline }),
  );
}

function partPath(x, w, first, last) {
  const [l, r, h] = [first ? RADIUS : 0, last ? RADIUS : 0, CHIP_HEIGHT];
  const right = `h${w - l - r}q${r} 0 ${r} ${r}v${h - 2 * r}q0 ${r} ${-r} ${r}`;
  return `M${x + l} 0${right}h${l + r - w}q${-l} 0 ${-l} ${-l}v${2 * l - h}q0 ${-l} ${l} ${-l}z`;
}

/**
 * Each element's `data-column` says when it counts as reached.
 * @param {import("./types.js").Scene} scene
 * @param {import("./layout.js").Layout} layout
 * @param {import("./bands.js").Route[]} routes
 * @param {import("./ruler.js").Ruler} ruler
 */
export function backdrop(scene, layout, routes, ruler) {
  const headings = Object.entries(layout.columns).map(([name, { x, w }]) => {
    const place = name === "x" ? { x: x + w / 2, "text-anchor": "middle" } : { x: x + 8 };
    return svg("text", { class: "heading", "data-column": name, y: scene.side.length ? 14 + SIDE_ROW : 14, ...place }, COLUMN_NAMES[name]);
  });
  const bands = routes.map((route, n) => {
    const css = `band ${colourClass(scene.reducers[route.reducer].partition)}`;
    const paths = ["all", "part"].map((part) => svg("path", { class: part, d: bandPath(route) }));
    return svg("g", { class: css, "data-column": "x", "data-band": n }, ...paths);
  });
  const boxes = [...layout.cells].map(([name, cell]) => box(scene, layout, name, cell, ruler));
  return [...headings, ...bands, ...boxes, ...sideFiles(scene, layout, ruler)];
}

function box(scene, layout, name, cell, ruler) {
  const column = name[0];
  const [lane, partition] = name.slice(1).split(".").map(Number);
  const byReducer = "pro".includes(column) && scene.reducers.length > 0;
  const owner = byReducer ? scene.reducers[partition ?? lane] : scene.maps[lane];
  const { x, y, w, h } = column === "m" ? layout.tasks[lane] : cell;
  const outline = { x, y, width: w, height: h, rx: column === "p" ? 5 : 7 };
  const parts = [svg("rect", { class: "wall", ...outline })];
  if (column === "p") {
    const middle = cell.top + CHIP_HEIGHT / 2;
    parts.push(
      svg("rect", { class: "badge", x: x + 3, y: middle - 9, width: 20, height: 18, rx: 9 }),
      svg("text", { class: "badge", x: x + 13, y: middle + 4 }, owner.badge),
    );
  } else {
    const title = { s: owner.split, o: owner.file }[column] ?? owner.title;
    const text = ruler.fit(title, cell.indent || cell.room);
    const at = { x: cell.left - cell.indent, y: cell.indent ? cell.top + 14.5 : y + 15 };
    parts.push(svg("text", { class: "title", ...at }, text));
  }
  if (column === "o" || column === "m") {
    parts.push(svg("path", { class: "arrow", d: `M${x - 13} ${y + h / 2 - 5}l6 5l-6 5` }));
  }
  const css = `box ${colourClass(owner.partition)}`;
  return svg("g", { class: css, "data-column": column, "data-cell": name }, ...parts);
}
