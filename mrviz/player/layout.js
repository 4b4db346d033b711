// Places every box once for a scene, so that nothing but the chips moves between steps.
import { BADGE, BOX_PAD, Measures, shareWidth } from "./columns.js";
import { largest, sum } from "./dom.js";
import { ROW, flow } from "./flow.js";
import { inParts, wholeOf } from "./narrow.js";
import { SIDE_ROW } from "./side.js";

const ZOOMS = [2.2, 2, 1.8, 1.7, 1.6, 1.5, 1.42, 1.35, 1.27, 1.2, 1.15, 1.1, 1.05];
const BACK_ROW = 1.25; // makes a chip's text 16 px
const SMALLEST = 0.925; // and 12 px
const WIDE = 880; // a figure this wide draws all its columns, even if it must cut chips short
const NARROWEST = 540; // and one narrower than this never does
const BESIDE_TEXT = 1.5; // larger chips would dwarf the words around the figure,
const NARROWEST_ENLARGED = 640; // unless the figure is so wide that it keeps this much width after the zoom
const FITTED_ZOOMS = [SMALLEST, 0.85, 0.78, 0.72, 0.66]; // for a small frame, where the figure may not scroll
const SMALL_FRAME = { width: 1000, height: 380 };
const HEADINGS = 22;
const BOX_TITLE = 20;
const LANE_GAP = 5;
const CELL_GAP = 2;
const MOST_ROWS = 60;
const MOST_SPARE_ROWS = 6; // by which a lane grows to fill the figure

/**
 * @typedef {import("./types.js").Rect & {rows: number, room: number, left: number, top: number}} Cell
 *   chips flow in `rows` rows of width `room`, from (left, top)
 * @typedef {object} Layout
 * @property {number} zoom
 * @property {number} width
 * @property {number} height
 * @property {Record<string, import("./columns.js").Column>} columns
 * @property {Map<string, Cell>} cells
 * @property {import("./types.js").Rect[]} tasks  the outline of each map task
 * @property {Map<string, import("./ruler.js").Shape>} shapes
 * @property {import("./flow.js").Sizes} sizes
 * @property {boolean} roomy  nothing was cut short or left out
 * @property {boolean} cramped  a column is narrower than its widest chip
 * @property {boolean} isTallEnough  every cell and every row shows
 * @property {number} across
 * @property {boolean} isPartial  only some of the columns are drawn
 */

/**
 * The largest drawing in which everything shows, or else the fullest one at normal size.
 * @param {import("./types.js").Scene} scene
 * @param {import("./ruler.js").Ruler} ruler
 * @param {boolean} large  for a projector: leave chips out sooner than draw them small
 * @param {boolean} fitted  draw it smaller sooner than let it scroll
 * @param {boolean} grows  the page scrolls, so `height` is only a wish
 * @returns {Layout[]}  one for each step. They differ only where all the columns do not fit
 */
export function layOut(scene, ruler, width, height, large, fitted, grows) {
  const contents = new Map();
  for (const step of scene.steps) {
    for (const [cell, clusters] of Object.entries(step.cells)) {
      contents.set(cell, [...(contents.get(cell) ?? []), clusters]);
    }
  }
  const natural = new Map(Object.entries(scene.chips).map(([id, chip]) => [id, ruler.shape(chip)]));
  const measures = new Measures(contents, sizesOf(scene, ruler, natural));
  const plan = (zoom, part = wholeOf(scene), tall = height) => {
    const size = { width: width / zoom, height: tall / zoom };
    return new Planner(scene, ruler, measures, natural, size, part).layout(zoom);
  };
  if (width < NARROWEST && !fitted) return inParts(scene, plan, { width, height, grows, fits: false });
  const few = natural.size < (width * height) / 1500; // or no zoom can fit, so try none
  const usual = readable(plan, scene, width, height, large, few);
  const whole = fitted ? fittedInto(usual, plan, scene, width, height) : usual;
  const fits = fitted || width >= WIDE * SMALLEST || !whole.cramped;
  if (fits && !grows) return scene.steps.map(() => whole);
  return inParts(scene, plan, { width, height, grows, fits });
}

/** @returns {import("./flow.js").Sizes} */
const sizesOf = (scene, ruler, shapes) => ({
  chip: (id) => shapes.get(id).w,
  label: (text) => ruler.width(text) + 4,
  count: (id) => scene.chips[id].n,
});

/** The drawing that shows the most without scrolling. Only a small frame has smaller text to show more. */
function fittedInto(usual, plan, scene, width, height) {
  const fits = (layout) => layout.height * layout.zoom <= height + 1;
  const isSmall = width < SMALL_FRAME.width || height < SMALL_FRAME.height;
  if (fits(usual) && (usual.roomy || !isSmall)) return usual;
  const all = [usual, ...FITTED_ZOOMS.map((zoom) => plan(zoom))];
  const fitting = all.filter(fits);
  const best = (isSmall && fitting.find((one) => one.roomy)) || fitting.find((one) => !one.cramped && (scene.note || !isSmall));
  if (best) return best;
  const smallest = all.at(-1);
  return fits(smallest) ? smallest : plan(height / smallest.height);
}

/** The best drawing whose text is large enough to read. It may be larger than its room. */
function readable(plan, scene, width, height, large, few) {
  const most = Math.min(width / NARROWEST, Math.max(BESIDE_TEXT, width / NARROWEST_ENLARGED));
  for (const zoom of ZOOMS.filter((zoom) => zoom <= most && few)) {
    if (large && zoom < BACK_ROW) break;
    const layout = plan(zoom);
    if (layout.roomy) return layout;
  }
  if (large) {
    const layout = plan(BACK_ROW);
    if (layout.height * BACK_ROW <= height + 1 && (layout.width >= WIDE || !layout.cramped)) return layout;
    for (const zoom of ZOOMS.filter((zoom) => zoom < BACK_ROW && few)) {
      const smaller = plan(zoom);
      if (smaller.roomy) return smaller;
    }
  }
  const normal = plan(1);
  const usual = normal.cramped && width < WIDE ? plan(Math.max(SMALLEST, width / WIDE)) : normal;
  const smallest = !usual.roomy && !scene.note && plan(SMALLEST);
  return smallest?.roomy ? smallest : usual;
}

class Planner {
  constructor(scene, ruler, measures, natural, { width, height }, part) {
    Object.assign(this, { scene, contents: measures.contents, width, drawn: part.drawn, cells: new Map(), tasks: [], roomy: true });
    this.top = scene.side.length ? HEADINGS + SIDE_ROW : HEADINGS;
    this.room = height - this.top - 2;
    // Without the map column, each task's title stands above its partitions.
    this.aboveStack = this.draws("p") && !this.draws("m") ? BOX_TITLE - 2 : 0;
    this.chooseGrid();
    const [squat, rowsIn] = [(name) => this.squat(name), (name) => this.rowsIn(name)];
    this.columns = shareWidth(scene, measures, width - 2, this.across, squat, rowsIn, part);
    this.cramped = Object.values(this.columns).some((column) => column.tight);
    if (this.cramped) this.roomy = false;
    this.shapes = new Map();
    for (const [id, shape] of natural) {
      const { inner = Infinity } = this.columns[id[0]] ?? {};
      this.shapes.set(id, shape.w <= inner ? shape : ruler.shape(scene.chips[id], inner));
      if (shape.w > inner) this.roomy = false;
    }
    this.sizes = sizesOf(scene, ruler, this.shapes);
    this.measured = new Map();
  }

  draws(column) {
    return this.drawn.includes(column);
  }

  lanesIn(column) {
    const { maps, reducers } = this.scene;
    return ("ro".includes(column) && reducers.length) || maps.length;
  }

  /** With many lanes, a box's title stands beside its chips and not above them. */
  squat(column) {
    return this.lanesIn(column) * (BOX_TITLE + ROW + LANE_GAP) > this.room;
  }

  /** The rows that each cell of a column has, if they all share the height equally. */
  rowsIn(column) {
    const lane = (this.room + LANE_GAP) / this.lanesIn(column) - LANE_GAP;
    const partition = (lane - this.aboveStack - 4) / this.scene.reducers.length - CELL_GAP;
    return Math.max(1, Math.floor((column === "p" ? partition : lane - this.boxHeight(column, 0)) / ROW));
  }

  boxHeight(column, rows) {
    return (this.squat(column) ? 2 : BOX_TITLE) + rows * ROW;
  }

  /** With many partitions, first leave out the empty ones, then set the rest side by side. */
  chooseGrid() {
    const { maps, reducers } = this.scene;
    const least = () =>
      sum(maps.map((_, m) => Math.max(this.boxHeight("m", 1), this.stackHeight(m, () => 1)) + LANE_GAP));
    Object.assign(this, { across: 1, hidesEmpty: false });
    if (!this.draws("p") || least() <= this.room) return;
    Object.assign(this, { hidesEmpty: true, roomy: false });
    while (least() > this.room && this.across < reducers.length) this.across++;
  }

  /** A map task's partition cells, in lines of `across`. */
  grid(m) {
    const all = this.draws("p") ? this.scene.reducers.map((_, r) => `p${m}.${r}`) : [];
    const shown = all.filter((cell) => !this.hidesEmpty || this.contents.has(cell));
    const lines = Math.ceil(shown.length / this.across);
    return Array.from({ length: lines }, (_, n) => shown.slice(n * this.across, (n + 1) * this.across));
  }

  stackHeight(m, rowsOf) {
    const heights = this.grid(m).map((line) => largest(line.map(rowsOf)) * ROW + CELL_GAP);
    return this.aboveStack + sum(heights) + 4;
  }

  roomIn(cell) {
    const { w, inner } = this.columns[cell[0]];
    return cell[0] === "p" && this.across > 1 ? (w - 4) / this.across - BADGE - 4 : inner;
  }

  /** The rows that a cell needs at its fullest. */
  rowsNeeded(cell, loose) {
    const name = `${cell} ${loose}`;
    if (!this.measured.has(name)) {
      const own = loose || cell[0] === "s";
      const rows = (clusters) => flow(clusters, this.sizes, this.roomIn(cell), own).rows;
      // Where room is short, a reducer that gets nothing needs only its title.
      const least = loose || !"ro".includes(cell[0]) || this.squat(cell[0]) ? 1 : 0;
      this.measured.set(name, Math.max(least, largest((this.contents.get(cell) ?? []).map(rows))));
    }
    return this.measured.get(name);
  }

  /** Try ever denser settings until the lanes fit, then spread what room is left. */
  fit(count, heightOf) {
    const tries = [[true, Infinity], [false, Infinity]];
    const fullest = Math.min(MOST_ROWS, Math.floor(this.room / ROW)); // more rows than this never fit
    for (let most = Math.max(1, fullest); most >= 1; most--) tries.push([false, most]);
    let [heights, rowsOf] = [[], null];
    for (const [loose, most] of tries) {
      rowsOf = (cell) => Math.min(most, this.rowsNeeded(cell, loose));
      heights = Array.from({ length: count }, (_, n) => heightOf(n, rowsOf));
      if (sum(heights) + LANE_GAP * (count - 1) <= this.room) break;
      if (!loose) this.roomy = false;
    }
    const spare = Math.max(0, this.room - sum(heights) - LANE_GAP * (count - 1));
    const gap = LANE_GAP + Math.min(14, spare / count / 3);
    const grow = Math.min(MOST_SPARE_ROWS * ROW, (spare - (gap - LANE_GAP) * (count - 1)) / count);
    let y = this.top;
    const lanes = heights.map((height) => {
      const lane = { y, h: height + grow };
      y += lane.h + gap;
      return lane;
    });
    return { lanes, rowsOf, bottom: count ? y - gap : 0 };
  }

  addBox(cell, { y, h }) {
    const { x, w, inner, indent } = this.columns[cell[0]];
    const rows = Math.max(1, Math.floor((h - this.boxHeight(cell[0], 0) + 0.01) / ROW));
    const top = y + (indent ? (h - rows * ROW) / 2 + 3 : BOX_TITLE + 2);
    const inside = { left: x + 1 + BOX_PAD + indent, top, room: inner, rows, indent };
    this.cells.set(cell, { x: x + 1, y, w, h, ...inside });
  }

  addPartitions(m, lane, rowsOf) {
    const column = this.columns.p;
    const lines = this.grid(m);
    const grow = (lane.h - this.stackHeight(m, rowsOf)) / lines.length;
    const w = (column.w - 4) / this.across;
    let y = lane.y + this.aboveStack + 3;
    for (const line of lines) {
      const needed = largest(line.map(rowsOf));
      const h = needed * ROW + grow;
      const wanted = largest(line.map((cell) => this.rowsNeeded(cell, true)));
      const rows = Math.min(wanted, Math.floor((h + 0.01) / ROW));
      line.forEach((cell, n) => {
        const x = column.x + 2 + n * w;
        const inside = { left: x + BADGE + 2, top: y + (h - rows * ROW) / 2 + 3, rows };
        const box = { x, y, w: w - (this.across > 1 ? CELL_GAP : 0), h };
        this.cells.set(cell, { ...box, ...inside, room: this.roomIn(cell) });
      });
      y += h + CELL_GAP;
    }
  }

  /** The outline of a map task, around its pairs and its partitions. */
  addTask(m, lane) {
    const { m: first = this.columns.p, p: last = first } = this.columns;
    const outline = { ...lane, x: first.x + 1, w: last.x + last.w - first.x };
    this.tasks.push(outline);
    if (this.aboveStack) this.cells.set(`m${m}`, { ...outline, left: outline.x + BOX_PAD, room: outline.w, indent: 0 });
  }

  layout(zoom) {
    const drawnOf = (names) => [...names].filter((name) => this.draws(name));
    const reduces = this.scene.reducers.length > 0;
    const [boxes, reducerBoxes] = reduces ? [drawnOf("sm"), drawnOf("ro")] : [drawnOf("smo"), []];
    const maps = boxes.length || this.draws("p") ? this.scene.maps : [];
    const reducers = reducerBoxes.length ? this.scene.reducers : [];
    const laneHeight = (m, rowsOf) => {
      const boxed = this.boxHeight("m", largest(boxes.map((name) => rowsOf(name + m))));
      return Math.max(boxed, this.stackHeight(m, rowsOf));
    };
    const reducerHeight = (r, rowsOf) => this.boxHeight("r", largest(reducerBoxes.map((name) => rowsOf(name + r))));
    const packed = (lanes, heightOf) =>
      sum(lanes.map((_, n) => heightOf(n, (cell) => this.rowsNeeded(cell, false)))) + LANE_GAP * (lanes.length - 1);
    if (packed(maps, laneHeight) > this.room) Object.assign(this, { hidesEmpty: true, roomy: false });
    const isTallEnough = !this.hidesEmpty && packed(reducers, reducerHeight) <= this.room;
    const left = this.fit(maps.length, laneHeight);
    const right = this.fit(reducers.length, reducerHeight);
    // The taller side starts under the headings, and the other is centred beside it.
    const bottom = Math.max(left.bottom, right.bottom);
    for (const side of [left, right]) {
      for (const lane of side.lanes) lane.y += (bottom - side.bottom) / 2;
    }
    left.lanes.forEach((lane, m) => {
      for (const name of boxes) this.addBox(name + m, lane);
      if (this.draws("m") || this.draws("p")) this.addTask(m, lane);
      if (this.draws("p")) this.addPartitions(m, lane, left.rowsOf);
    });
    right.lanes.forEach((lane, r) => reducerBoxes.forEach((name) => this.addBox(name + r, lane)));
    const { width, columns, cells, tasks, shapes, sizes, roomy, cramped, across } = this;
    const height = Math.max(this.room + this.top, bottom) + 2;
    const isPartial = this.drawn !== wholeOf(this.scene).drawn;
    return { zoom, width, height, isTallEnough, columns, cells, tasks, shapes, sizes, roomy, cramped, across, isPartial };
  }
}
