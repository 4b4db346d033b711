// The drawing: it shows a scene at a position, and lights a path through it.
import { bandPath, routeBands } from "./bands.js";
import { colourClass, sum, svg } from "./dom.js";
import { wishedHeight } from "./fitting.js";
import { frameAt } from "./frame.js";
import { layOut } from "./layout.js";
import { Motion, placeSprite } from "./motion.js";
import { slideIn } from "./narrow.js";
import { Paths } from "./paths.js";
import { CHIP_HEIGHT } from "./ruler.js";
import { backdrop, chipElement } from "./shapes.js";

const COLUMN_ORDER = "smpxro";
const STEP_COLUMNS = { split: "s", map: "m", shuffle: "xr", merge: "r", group: "r", reduce: "ro", output: "o" };

export class Figure {
  wanted = [];

  constructor() {
    const travelling = svg("g", { class: "travelling" });
    this.layers = { still: svg("g"), marks: svg("g"), chips: svg("g"), travelling };
    this.element = svg("svg", { class: "figure", "aria-hidden": true }, ...Object.values(this.layers));
    /** @type {Map<string, import("./motion.js").Sprite & {look: string}>} */
    this.sprites = new Map();
    this.motion = new Motion(this.layers.chips, travelling);
  }

  /** @param {import("./types.js").Scene} scene @param {import("./ruler.js").Ruler} ruler */
  load(scene, ruler, width, height, large, fitted) {
    const wished = wishedHeight(this.element.parentElement);
    this.motion.stop();
    this.layouts = layOut(scene, ruler, width, wished || height, large, fitted, wished > 0);
    Object.assign(this, { scene, ruler, paths: new Paths(scene), frame: null });
    this.element.classList.toggle("crowded", Boolean(scene.note));
    this.useLayout(this.layouts[this.position?.step] ?? this.layouts.at(-1));
  }

  /** @param {import("./layout.js").Layout} layout */
  useLayout(layout) {
    const scale = this.layout?.zoom / layout.zoom;
    this.layout = layout;
    this.routes = routeBands(this.scene, layout);
    this.element.setAttribute("viewBox", `0 0 ${layout.width} ${layout.height}`);
    this.element.setAttribute("width", Math.floor(layout.width * layout.zoom));
    this.element.setAttribute("height", Math.floor(layout.height * layout.zoom));
    this.layers.still.replaceChildren(...backdrop(this.scene, layout, this.routes, this.ruler));
    for (const sprite of this.sprites.values()) {
      placeSprite(sprite, { x: sprite.x * scale, y: sprite.y * scale, opacity: sprite.opacity });
    }
  }

  /** Draw the last position again in other columns, so that the next move starts from there. */
  changeColumns(layout, duration, forwards) {
    const [before, wasShown] = [this.layout, Boolean(this.frame)];
    this.useLayout(layout);
    if (!wasShown) return;
    this.frame = null;
    this.draw(this.position, 0, forwards, () => {}, false);
    if (duration) slideIn(Object.values(this.layers), before, layout, duration);
  }

  clear() {
    this.motion.stop();
    this.frame = null;
    this.sprites.clear();
    for (const layer of Object.values(this.layers)) layer.replaceChildren();
  }

  /** In a box that has no room for any of these chips, show them in place of the others. */
  bringForward(chips, position) {
    const wanted = chips.filter((id) => this.scene.chips[id].kind !== "rest").sort();
    if (`${wanted}` === `${this.wanted}`) return;
    this.wanted = wanted;
    if (this.frame.behind.size) this.show(position, 0, true, () => {}, false);
  }

  /** What the drawing leaves out, as sentences for the line under it. */
  notes() {
    const { maps, reducers } = this.scene;
    const partitions = [...this.layout.cells.keys()].filter((cell) => cell[0] === "p");
    const omitsEmpty = this.layout.columns.p && partitions.length < maps.length * reducers.length;
    return [this.frame.behind.size ? "+ counts those with no room." : "", omitsEmpty ? "Empty partitions are left out." : ""];
  }

  /** The columns that a step works in. @param {import("./types.js").Step} step */
  columnsOf(step) {
    return STEP_COLUMNS[step.name] ?? "p";
  }

  /** @param {import("./types.js").Position} position @param {() => void} done */
  show(position, duration, forwards, done, anew = true) {
    const layout = this.layouts[position.step];
    if (layout !== this.layout) this.changeColumns(layout, duration, forwards);
    this.position = position;
    this.draw(position, duration, forwards, done, anew);
  }

  draw(position, duration, forwards, done, anew) {
    const step = this.scene.steps[position.step];
    const [before, frame] = [this.frame, frameAt(this.scene, this.layout, position, this.wanted)];
    this.frame = frame;
    this.motion.stop();
    this.markColumns(step);
    this.layers.marks.classList.toggle("anew", anew);
    this.drawMarks(frame);
    const nearest = (id, backwards, { spots, behind }) => {
      const found = this.paths.reach([id], backwards).find((it) => spots.has(it) || behind.has(it));
      return spots.get(found) ?? behind.get(found);
    };
    const moves = [];
    for (const [id, spot] of frame.spots) {
      const start = this.sprites.has(id) ? null : this.origin(before && nearest(id, forwards, before), spot);
      const sprite = this.sprite(id, step, position.step, start);
      const flies = step.name === "shuffle" && start?.cell[0] === "p";
      moves.push({ sprite, to: { ...spot, opacity: 1 }, route: flies ? this.routeFrom(start.cell) : null });
    }
    const leaving = [...this.sprites].filter(([id]) => !frame.spots.has(id));
    for (const [id, sprite] of leaving) {
      const { x, y } = (before && nearest(id, !forwards, frame)) ?? sprite;
      if (before) moves.push({ sprite, to: { x, y, opacity: 0 } });
      else this.remove(id);
    }
    this.motion.start(moves, duration, () => {
      for (const [id] of leaving) this.remove(id);
      done();
    });
  }

  /** A new chip fades in, unless there are so many that fading them would cost frames. */
  origin(source, spot) {
    return { ...(source ?? spot), opacity: source && this.scene.note ? 1 : 0 };
  }

  remove(id) {
    this.sprites.get(id)?.element.remove();
    this.sprites.delete(id);
  }

  routeFrom(cell) {
    return this.routes.find((route) => cell === `p${route.map}.${route.reducer}`);
  }

  markColumns(step) {
    const active = this.columnsOf(step);
    const furthest = COLUMN_ORDER.indexOf(active.at(-1));
    for (const element of this.layers.still.children) {
      const { column } = element.dataset;
      element.classList.toggle("ahead", COLUMN_ORDER.indexOf(column) > furthest);
      element.classList.toggle("active", active.includes(column));
    }
  }

  drawMarks({ brackets, labels }) {
    const outlines = brackets.map(({ x, y, w, h }) =>
      svg("rect", { class: "bracket", x, y, width: w, height: h, rx: 6 }),
    );
    const words = labels.map(({ x, y, w, text, hidden }, n) => {
      const label = svg("text", { x: x + w / 2, y: y + 14.5 }, text);
      if (!hidden) return svg("g", { class: "label" }, label);
      const ground = svg("rect", { x, y, width: w, height: CHIP_HEIGHT, rx: 4 });
      return svg("g", { class: "label more", "data-more": n }, ground, label);
    });
    this.layers.marks.replaceChildren(...outlines, ...words);
  }

  /** The chip's element, made or brought up to date. A new one starts unseen at `start`. */
  sprite(id, step, stepIndex, start) {
    const [chip, shape] = [this.scene.chips[id], this.layout.shapes.get(id)];
    const look = JSON.stringify([chip.kind, shape.parts]);
    let sprite = this.sprites.get(id);
    if (sprite?.look !== look) {
      const { x, y, opacity = 0 } = start ?? sprite;
      this.remove(id);
      sprite = { element: chipElement(id, chip, shape), w: shape.w, look };
      placeSprite(sprite, { x, y, opacity });
      this.sprites.set(id, sprite);
      this.layers.chips.append(sprite.element);
    }
    const active = this.columnsOf(step).includes(id[0]);
    const stressed = active && "pr".includes(id[0]) && step.stress;
    const ignored = stressed ? chip.key.flatMap((_, n) => (stressed.includes(n) ? [] : `ignore${n}`)) : [];
    const failed = stepIndex === this.scene.steps.length - 1 && this.scene.failed?.includes(id);
    const states = [active || step.name === "output" ? "vivid" : "", failed ? "failed" : "", ...ignored];
    if (start && step.name === "partition" && !this.scene.note) states.push("colouring");
    const css = ["chip", chip.kind, colourClass(chip.partition), ...states].join(" ");
    if (sprite.element.getAttribute("class") !== css) sprite.element.setAttribute("class", css);
    return sprite;
  }

  /** Light some chips and dim the rest. @param {Set<string> | null} lit @param {string[]} chosen */
  light(lit, chosen = []) {
    this.element.classList.toggle("tracing", lit !== null);
    for (const [id, { element }] of this.sprites) {
      element.classList.toggle("lit", lit?.has(id) ?? false);
      element.classList.toggle("chosen", chosen.includes(id));
    }
    for (const element of this.layers.marks.querySelectorAll("[data-more]")) {
      const { hidden } = this.frame.labels[element.dataset.more];
      element.classList.toggle("lit", hidden.some((id) => lit?.has(id)));
    }
    for (const element of this.layers.still.querySelectorAll("[data-band]")) {
      const route = this.routes[element.dataset.band];
      const pairs = sum(route.chips.filter((id) => lit?.has(id)).map((id) => this.scene.chips[id].n));
      element.classList.toggle("lit", pairs > 0);
      if (pairs) element.lastChild.setAttribute("d", bandPath(route, pairs / route.pairs));
    }
  }
}
