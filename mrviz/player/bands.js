// The shuffle's bands: one from each partition to its reducer, as wide as its load.
import { sum } from "./dom.js";

const WIDEST_PAIR = 6;
const BAND_MARGIN = 8;

/** @typedef {import("./types.js").Band & {x0: number, y0: number, x1: number, y1: number, w: number}} Route */

/**
 * @param {import("./types.js").Scene} scene
 * @param {import("./layout.js").Layout} layout
 * @returns {Route[]}
 */
export function routeBands(scene, layout) {
  if (!layout.columns.x) return [];
  const source = (band) =>
    layout.across > 1 ? layout.tasks[band.map] : layout.cells.get(`p${band.map}.${band.reducer}`);
  const target = (band) => layout.cells.get(`r${band.reducer}`);
  const load = (end, box) => sum(scene.bands.filter((b) => end(b) === box).map((b) => b.pairs));
  const unit = Math.min(
    WIDEST_PAIR,
    ...[source, target].flatMap((end) =>
      scene.bands.map((band) => Math.min(end(band).h - BAND_MARGIN, 90) / load(end, end(band))),
    ),
  );
  const taken = new Map();
  const slot = (end, band) => {
    const box = end(band);
    const sharing = scene.bands.filter((other) => end(other) === box).length;
    const total = load(end, box) * unit;
    const gap = Math.min(5, (box.h - BAND_MARGIN - total) / sharing);
    const top = taken.get(box) ?? box.y + (box.h - total - gap * (sharing - 1)) / 2;
    taken.set(box, top + band.pairs * unit + gap);
    return top + (band.pairs * unit) / 2;
  };
  return scene.bands.map((band) => ({
    ...band,
    x0: layout.tasks[band.map].x + layout.tasks[band.map].w,
    y0: slot(source, band),
    x1: target(band).x,
    y1: slot(target, band),
    w: band.pairs * unit,
  }));
}

/** The outline of a band, or of the given share of its width. @param {Route} route */
export function bandPath({ x0, y0, x1, y1, w }, share = 1) {
  const middle = (x0 + x1) / 2;
  const half = Math.max(w * share, 1.5) / 2;
  const [a, b, c, d] = [y0 - half, y1 - half, y1 + half, y0 + half];
  return `M${x0} ${a}C${middle} ${a} ${middle} ${b} ${x1} ${b}V${c}C${middle} ${c} ${middle} ${d} ${x0} ${d}Z`;
}

/** The point at `t`, from 0 to 1, along the middle of a band. @param {Route} route */
export function alongBand({ x0, y0, x1, y1 }, t) {
  const across = 1.5 * t - 1.5 * t * t + t ** 3;
  return { x: x0 + (x1 - x0) * across, y: y0 + (y1 - y0) * t * t * (3 - 2 * t) };
}
