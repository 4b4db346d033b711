// @ts-check
// A figure with too little width for all its columns draws, at each step, the columns that the step
// reads and writes. A column is named by its letter: split, map, partitions, x for the shuffle,
// reduce and output.

/** @typedef {import("./layout.js").Layout} Layout */
/** @typedef {import("./types.js").Scene} Scene */
/** @typedef {{drawn: string, favoured: string}} Part  the favoured columns are the last to be squeezed */
/** @typedef {(zoom: number, part: Part, height: number) => Layout} Plan */

const ZOOMS = [1.35, 1.2, 1.1, 1, 0.925]; // the last makes a chip's text 12 px
const ROOM_FOR_HALVES = 520; // pixels of width
const HEIGHTS = [240, 280, 320, 360, 400, 440, 490, 550, 620, 700]; // pixels. Past the last, chips go behind a "+N"

/** By the step's name. Every other step works in the partitions. @type {Record<string, Part>} */
const PAIRS = {
  split: { drawn: "sm", favoured: "s" },
  map: { drawn: "sm", favoured: "m" },
  partition: { drawn: "mp", favoured: "p" },
  shuffle: { drawn: "pxr", favoured: "r" },
  merge: { drawn: "ro", favoured: "r" },
  group: { drawn: "ro", favoured: "r" },
  reduce: { drawn: "ro", favoured: "o" },
  output: { drawn: "so", favoured: "o" }, // what went in, beside what came out
};
const MAP_SIDE = { drawn: "smp", favoured: "" };
const REDUCE_SIDE = { drawn: "pxro", favoured: "" };

/** All the columns of a scene. @param {Scene} scene @returns {Part} */
export const wholeOf = (scene) => ({ drawn: scene.reducers.length ? "smpxro" : "smo", favoured: "" });

/** @param {string} step */
const pairAt = (step) => PAIRS[step] ?? PAIRS.partition;

/** @param {string} step */
const halfAt = (step) => (/[ro]/.test(pairAt(step).drawn) ? REDUCE_SIDE : MAP_SIDE);

/**
 * A layout for each step. They have one zoom and one height, so that nothing around the figure moves,
 * except that a part which needs more than `height` does not make the others as tall.
 * @param {Scene} scene @param {Plan} plan
 * @param {{width: number, height: number, grows: boolean, fits: boolean}} room
 *   If it `grows`, the figure takes the height that it needs. `fits` says that all columns do.
 * @returns {Layout[]}
 */
export function inParts(scene, plan, { width, height, grows, fits }) {
  const steps = scene.steps.map((step) => step.name);
  const mayHalve = scene.reducers.length > 0 && width >= ROOM_FOR_HALVES;
  const halvesFit = mayHalve && [MAP_SIDE, REDUCE_SIDE].every((part) => !plan(1, part, height).cramped);
  const whole = wholeOf(scene);
  const parts = steps.map(fits ? () => whole : halvesFit ? halfAt : pairAt);
  const distinct = [...new Set(parts)];
  /** @param {number} zoom */
  const planAll = (zoom) => distinct.map((part) => plan(zoom, part, height));

  // The largest zoom at which all shows. Failing that, go below normal size only to cut fewer chips short.
  const roomy = ZOOMS.find((zoom) => zoom >= 1 && !scene.note && planAll(zoom).every((one) => one.roomy));
  const zoom = roomy ?? (planAll(1).some((one) => one.cramped) ? Math.min(...ZOOMS) : 1);
  const needs = distinct.map((part) => {
    if (!grows || scene.note) return height; // a large run is folded at any height
    return HEIGHTS.find((tall) => plan(zoom, part, tall).isTallEnough) ?? Math.max(...HEIGHTS);
  });
  const shared = Math.min(height, Math.max(...needs));
  const layouts = distinct.map((part, n) => plan(zoom, part, Math.max(shared, needs[n])));
  return parts.map((part) => layouts[distinct.indexOf(part)]);
}

/**
 * Slides a drawing into place, from where a column that it shares with the drawing before stood.
 * @param {Element[]} layers @param {Layout} before @param {Layout} after
 * @param {number} duration  of the step's whole move, in ms
 */
export function slideIn(layers, before, after, duration) {
  const shared = Object.keys(after.columns).find((name) => name in before.columns);
  const distance = shared ? before.columns[shared].x - after.columns[shared].x : 0;
  const from = shared ? { transform: `translateX(${distance}px)` } : { opacity: 0 };
  for (const layer of layers) layer.animate([{ ...from, offset: 0 }], { duration: duration / 3, easing: "ease-out" });
}
