// Places every box once for a scene, so that nothing but the chips moves between steps.
import { BADGE, BOX_PAD, shareWidth } from "./columns.js";
import { largest, sum } from "./dom.js";
import { ROW, flow } from "./flow.js";
import { SIDE_ROW } from "./side.js";

const ZOOMS = [2.2, 1.9, 1.7, 1.5, 1.35, 1.2, 1.1];
const BACK_ROW = 1.25; // makes a chip's text 16 px
const SMALLEST = 0.925; // and 12 px
const NARROWEST = [600, 740, 880]; // where chips have no room in less, the figure scrolls sideways
const NARROWEST_ZOOMED = 640;
const FITTED_ZOOMS = [SMALLEST, 0.85, 0.78, 0.72, 0.66]; // for a small frame, where the figure may not scroll
const SMALL_FRAME = { width: 1000, height: 380 };
const HEADINGS = 22;
const BOX_TITLE = 20;
const LANE_GAP = 5;
const CELL_GAP = 2;
const MOST_ROWS = 60;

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
 * @property {number} across
 * @property {boolean} [isPartial]  only some of the columns are drawn
 */

/**
 * The largest drawing in which everything shows, or else the fullest one at normal size.
 * @param {import("./types.js").Scene} scene
 * @param {import("./ruler.js").Ruler} ruler
 * @param {boolean} large  for a projector: leave chips out sooner than draw them small
 * @param {boolean} fitted  draw it smaller sooner than let it scroll
 * @returns {Layout}
 */
export function layOut(scene, ruler, width, height, large, fitted) {
  const contents = new Map();
  for (const step of scene.steps) {
    for (const [cell, clusters] of Object.entries(step.cells)) {
      contents.set(cell, [...(contents.get(cell) ?? []), clusters]);
    }
  }
  const natural = new Map(Object.entries(scene.chips).map(([id, chip]) => [id, ruler.shape(chip)]));
  const plan = (zoom, least = 0) => {
    const size = { width: Math.max(width / zoom, least), height: height / zoom };
    return new Planner(scene, ruler, contents, natural, size).layout(zoom);
  };
  const few = natural.size < (width * height) / 1500; // or no zoom can fit, so try none
  const layout = readable(plan, scene, width, height, large, few);
  return fitted ? fittedInto(layout, plan, scene, width, height) : layout;
}

const cramped = ({ columns }) => Object.values(columns).some((column) => column.tight);

/** The drawing that shows the most without scrolling. Only a small frame has smaller text to show more. */
function fittedInto(usual, plan, scene, width, height) {
  const fits = (layout) => layout.width * layout.zoom <= width + 1 && layout.height * layout.zoom <= height + 1;
  const isSmall = width < SMALL_FRAME.width || height < SMALL_FRAME.height;
  if (fits(usual) && (usual.roomy || !isSmall)) return usual;
  const all = [usual, ...FITTED_ZOOMS.map((zoom) => plan(zoom))];
  const fitting = all.filter(fits);
  const best = (isSmall && fitting.find((one) => one.roomy)) || fitting.find((one) => !cramped(one) && (scene.note || !isSmall));
  if (best) return best;
  const smallest = all.at(-1);
  return fits(smallest) ? smallest : plan(height / smallest.height);
}

/** The best drawing whose text is large enough to read. It may be larger than its room. */
function readable(plan, scene, width, height, large, few) {
  for (const zoom of ZOOMS.filter((zoom) => width / zoom >= NARROWEST_ZOOMED && few)) {
    if (large && zoom < BACK_ROW) break;
    const layout = plan(zoom);
    if (layout.roomy) return layout;
  }
  if (large) {
    const layout = plan(BACK_ROW);
    if (layout.height * BACK_ROW <= height + 1 && (layout.width >= NARROWEST.at(-1) || !cramped(layout))) return layout;
    for (const zoom of ZOOMS.filter((zoom) => zoom < BACK_ROW && few)) {
      const smaller = plan(zoom);
      if (smaller.roomy) return smaller;
    }
  }
  for (const least of NARROWEST.slice(0, -1).filter(() => width < NARROWEST.at(-1))) {
    const layout = plan(1, least);
    if (!cramped(layout)) return layout;
  }
  const fitting = width / NARROWEST.at(-1);
  const usual = plan(fitting < 1 && fitting >= SMALLEST ? fitting : 1, NARROWEST.at(-1));
  const smallest = !usual.roomy && !scene.note && plan(SMALLEST);
  return smallest?.roomy ? smallest : usual;
}

class Planner {
  constructor(scene, ruler, contents, natural, { width, height }) {
    Object.assign(this, { scene, contents, width, cells: new Map(), tasks: [], roomy: true });
    this.top = scene.side.length ? HEADINGS + SIDE_ROW : HEADINGS;
    this.room = height - this.top - 2;
    this.chooseGrid();
    const sizes = (shapes) => ({
      chip: (id) => shapes.get(id).w,
      label: (text) => ruler.width(text) + 4,
      count: (id) => scene.chips[id].n,
    });
    this.columns = shareWidth(scene, contents, sizes(natural), width - 2, this.across, (name) => this.squat(name));
    if (Object.values(this.columns).some((column) => column.tight)) this.roomy = false;
    this.shapes = new Map();
    for (const [id, shape] of natural) {
      const { inner } = this.columns[id[0]];
      this.shapes.set(id, shape.w <= inner ? shape : ruler.shape(scene.chips[id], inner));
      if (shape.w > inner) this.roomy = false;
    }
    this.sizes = sizes(this.shapes);
    this.measured = new Map();
  }

  /** With many lanes, a box's title stands beside its chips and not above them. */
  squat(column) {
    const { maps, reducers } = this.scene;
    const lanes = "ro".includes(column) && reducers.length ? reducers : maps;
    return lanes.length * (BOX_TITLE + ROW + LANE_GAP) > this.room;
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
    if (!reducers.length || least() <= this.room) return;
    Object.assign(this, { hidesEmpty: true, roomy: false });
    while (least() > this.room && this.across < reducers.length) this.across++;
  }

  /** A map task's partition cells, in lines of `across`. */
  grid(m) {
    const all = this.scene.reducers.map((_, r) => `p${m}.${r}`);
    const shown = all.filter((cell) => !this.hidesEmpty || this.contents.has(cell));
    const lines = Math.ceil(shown.length / this.across);
    return Array.from({ length: lines }, (_, n) => shown.slice(n * this.across, (n + 1) * this.across));
  }

  stackHeight(m, rowsOf) {
    const heights = this.grid(m).map((line) => largest(line.map(rowsOf)) * ROW + CELL_GAP);
    return sum(heights) + 4;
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
    for (let most = MOST_ROWS; most >= 1; most--) tries.push([false, most]);
    let [heights, rowsOf] = [[], null];
    for (const [loose, most] of tries) {
      rowsOf = (cell) => Math.min(most, this.rowsNeeded(cell, loose));
      heights = Array.from({ length: count }, (_, n) => heightOf(n, rowsOf));
      if (sum(heights) + LANE_GAP * (count - 1) <= this.room) break;
      if (!loose) this.roomy = false;
    }
    const spare = Math.max(0, this.room - sum(heights) - LANE_GAP * (count - 1));
    const gap = LANE_GAP + Math.min(14, spare / count / 3);
    const grow = Math.min(3 * ROW, (spare - (gap - LANE_GAP) * (count - 1)) / count);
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
    let y = lane.y + 3;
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

  layout(zoom) {
    const { maps, reducers } = this.scene;
    const boxes = reducers.length ? ["s", "m"] : ["s", "m", "o"];
    const laneHeight = (m, rowsOf) => {
      const boxed = this.boxHeight("m", largest(boxes.map((name) => rowsOf(name + m))));
      return Math.max(boxed, this.stackHeight(m, rowsOf));
    };
    const packed = maps.map((_, m) => laneHeight(m, (cell) => this.rowsNeeded(cell, false)));
    if (sum(packed) + LANE_GAP * (maps.length - 1) > this.room) {
      Object.assign(this, { hidesEmpty: true, roomy: false });
    }
    const left = this.fit(maps.length, laneHeight);
    const right = this.fit(reducers.length, (r, rowsOf) =>
      this.boxHeight("r", Math.max(rowsOf(`r${r}`), rowsOf(`o${r}`))),
    );
    // The taller side starts under the headings, and the other is centred beside it.
    const bottom = Math.max(left.bottom, right.bottom);
    for (const side of [left, right]) {
      for (const lane of side.lanes) lane.y += (bottom - side.bottom) / 2;
    }
    left.lanes.forEach((lane, m) => {
      for (const name of boxes) this.addBox(name + m, lane);
      if (reducers.length) this.addPartitions(m, lane, left.rowsOf);
      const { m: first, p: last = first } = this.columns;
      this.tasks.push({ ...lane, x: first.x + 1, w: last.x + last.w - first.x });
    });
    right.lanes.forEach((lane, r) => ["r", "o"].forEach((name) => this.addBox(name + r, lane)));
    const { width, columns, cells, tasks, shapes, sizes, roomy, across } = this;
    const height = Math.max(this.room + this.top, bottom) + 2;
    return { zoom, width, height, columns, cells, tasks, shapes, sizes, roomy, across };
  }
}
