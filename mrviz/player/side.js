// @ts-check
// The side files above the figure, with a line that takes a copy to every task.
import { svg } from "./dom.js";

export const SIDE_ROW = 26;
const SHEET = "m-5 -6h6l4 4v8h-10z";

/**
 * @param {import("./types.js").Scene} scene @param {import("./layout.js").Layout} layout
 * @param {import("./ruler.js").Ruler} ruler
 */
export function sideFiles({ side }, { columns, cells, width: whole, isPartial }, ruler) {
  if (!side.length) return [];
  const text = ruler.fit(`Side: ${side.join(", ")}`, (isPartial ? whole : columns.m.x + columns.m.w) - 40);
  const width = ruler.width(text) + 30;
  const ground = svg("rect", { x: 1, y: 1, width, height: 20, rx: 4 });
  const pill = [ground, svg("path", { class: "sheet", d: `M13 11${SHEET}` }), svg("text", { x: 24, y: 15 }, text)];
  const routes = ["m", "r"].filter((column) => columns[column]?.x > 0).map((column) => {
    const tops = [...cells].filter(([name]) => name[0] === column).map(([, cell]) => cell.y + 9);
    const x = columns[column].x - 8;
    const line = svg("path", { class: "way", d: `M${Math.min(width, x)} 11H${x}V${Math.max(...tops)}` });
    const sheets = tops.map((y) => svg("path", { class: "sheet", d: `M${x} ${y}${SHEET}` }));
    return svg("g", { class: "side", "data-column": "s", "data-side": column }, line, ...sheets);
  });
  return [...routes, svg("g", { class: "side", "data-column": "s" }, ...pill)];
}
