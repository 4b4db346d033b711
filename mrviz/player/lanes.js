// @ts-check
// The timeline's drawing: one lane for each slot, and a bar for each attempt.
import { colourClass, groupBy, svg, withCommas } from "./dom.js";

/**
 * @typedef {object} Timeline  as mrviz/views/cluster/drawing.py sends it. All times are in seconds
 * @property {Machine[]} machines
 * @property {number} slots  on each machine
 * @property {number} racks
 * @property {[number, string][]} rounds  the start and the name of each
 * @property {[number, number] | null} outage  from when to when there is no master
 * @property {Bar[]} bars
 * @property {[number, string][]} moments  each with its caption
 * @property {number} end
 * @property {number} span  of the axis
 * @property {Result | null} result  null while it is a secret
 * @property {Result | null} calm  the same with no machine dead or slow, if any is
 * @property {string} note
 * @property {import("./timed_tables.js").TimedTable[]} tables
 *
 * @typedef {{seconds: number, wasted: number, failed: boolean}} Result
 *
 * @typedef {object} Machine
 * @property {string} name
 * @property {number} rack
 * @property {number} slow
 * @property {number | null} dies
 * @property {number} gap  between its heartbeats
 * @property {number | null} mistaken  when it is given up for dead, if it is only slow
 * @property {[number, string][]} blocks  which it holds, from each time on
 *
 * @typedef {object} Bar
 * @property {number} machine
 * @property {number} slot
 * @property {number} start
 * @property {number} end
 * @property {string} title
 * @property {string} short
 * @property {string} about
 * @property {"local" | "rack" | "remote" | null} read
 * @property {boolean} copy
 * @property {"succeeded" | "killed" | "failed" | "lost"} fate
 * @property {number | null} decided  when it became known that it did not succeed
 * @property {number | null} partition  a reducer's
 * @property {number | null} merging
 * @property {number | null} reducing
 * @property {number} round
 * @property {string} cell  its task's box in the figure
 */

const [AXIS, RIGHT, RACK_GAP] = [22, 14, 6];
const [THINNEST_MACHINE, THICKEST_LANE] = [14, 84];
const PATTERNS = {
  rack: [6, "M0 3h6"],
  remote: [5, "M1.5 2.5h2"],
  killed: [8, "M-1 9L9 -1M-1 1L1 -1M7 9L9 7"],
  lost: [9, "M0 9L9 0M0 0L9 9"],
  failed: [4, "M2 0V4"],
};
const KEY = {
  local: "Local read",
  rack: "Read in the rack",
  remote: "Read from another rack",
  copy: "Speculative copy",
  killed: "Killed",
  lost: "Finished, then lost",
  failed: "Failed",
};

/** @param {number} time */
export const seconds = (time) => `${withCommas(Math.round(time * 10) / 10)} s`;

export class Lanes {
  /** @param {Timeline} timeline @param {number} width @param {number} height @param {number} zoom */
  constructor(timeline, width, height, zoom) {
    const { machines, slots, racks, rounds, span, bars } = timeline;
    this.timeline = timeline;
    this.width = width / zoom;
    this.left = (racks > 1 ? 22 : 0) + (this.width < 560 ? 92 : 132);
    this.top = AXIS + (rounds.length ? 18 : 0);
    const key = this.key();
    const room = height / zoom - this.top - key.height - RACK_GAP * (racks - 1) - 8;
    this.each = Math.max(THINNEST_MACHINE, 4 * slots, Math.min(room / machines.length, THICKEST_LANE * slots + 8));
    this.pad = Math.min(4, this.each / 10);
    this.lane = (this.each - 2 * this.pad) / slots;
    this.scale = (this.width - this.left - RIGHT) / span;
    this.bottom = this.y(machines.length - 1) + this.each;
    key.element.setAttribute("transform", `translate(0 ${this.bottom + 8})`);

    this.reveal = svg("rect", { height: this.bottom });
    this.cursor = svg("path", { class: "cursor", d: `M0 ${AXIS - 5}V${this.bottom}` });
    this.headers = machines.map((machine, n) => this.header(machine, n));
    this.bars = bars.map((bar, n) => this.bar(bar, n));
    this.beats = svg("g", { class: "beats" });
    const definitions = svg("defs", {}, svg("clipPath", { id: "so-far" }, this.reveal), ...patterns());
    const growing = svg("g", { "clip-path": "url(#so-far)" }, ...this.bars, ...this.graves(), ...this.outage(), this.beats, ...this.roundMarks());
    const parts = [definitions, ...this.backdrop(), growing, ...this.headers, ...this.calmMark(), this.cursor, key.element];
    this.height = this.bottom + key.height + 8;
    const size = { viewBox: `0 0 ${this.width} ${this.height}`, width: Math.floor(width), height: Math.floor(this.height * zoom) };
    this.element = svg("svg", { class: "lanes", ...size }, ...parts);
  }

  /** @param {number} time */
  x(time) {
    return this.left + time * this.scale;
  }

  /** @param {number} machine */
  y(machine) {
    return this.top + machine * this.each + RACK_GAP * (this.timeline.machines[machine].rack - 1);
  }

  /** The time under a pointer. @param {PointerEvent} event */
  timeAt(event) {
    const { left, width } = this.element.getBoundingClientRect();
    return (((event.clientX - left) * this.width) / width - this.left) / this.scale;
  }

  /** @param {number} time */
  show(time) {
    const { machines, bars } = this.timeline;
    this.reveal.setAttribute("width", this.x(time) + 1);
    this.cursor.setAttribute("transform", `translate(${this.x(time)})`);
    machines.forEach(({ dies, mistaken, blocks, slow }, n) => {
      const dead = dies !== null && dies <= time;
      const isGivenUp = mistaken !== null && mistaken <= time;
      this.headers[n].classList.toggle("dead", dead || isGivenUp);
      const [, name, held] = this.headers[n].children;
      name.lastChild.textContent = dead ? " dead" : isGivenUp ? " given up" : slow > 1 ? ` slow ×${slow}` : "";
      held.textContent = this.each < 32 && name.lastChild.textContent ? "" : (blocks.findLast(([at]) => at <= time)?.[1] ?? "");
      held.style.fontSize = this.width < 560 && held.textContent.length > 14 ? "10px" : "";
    });
    bars.forEach(({ fate, decided }, n) => fate === "succeeded" || this.bars[n].classList.toggle("decided", Number(decided) <= time));
  }

  /** Draws a dot for each heartbeat, or takes the dots away. @param {boolean} on */
  showHeartbeats(on) {
    if (on === this.beats.hasChildNodes()) return;
    const { machines, span } = this.timeline;
    const lines = machines.map(({ dies, gap }, n) => {
      const d = `M${this.left} ${this.y(n) + this.each - this.pad - 4}H${this.x(Math.min(dies ?? span, span)) + 0.5}`;
      return svg("path", { d, "stroke-dasharray": `0 ${gap * this.scale}`, "stroke-width": Math.max(1, Math.min(5, this.scale * 0.6)) });
    });
    this.beats.replaceChildren(...(on ? lines : []));
  }

  backdrop() {
    const { machines, racks, span } = this.timeline;
    const least = 52 / this.scale;
    const power = 10 ** Math.max(0, Math.floor(Math.log10(least)));
    const step = [1, 2, 5, 10].map((n) => n * power).find((size) => size >= least) ?? 1;
    const ticks = Array.from({ length: Math.floor(span / step) + 1 }, (_, n) => {
      const x = this.x(n * step);
      const label = seconds(n * step);
      const words = svg("text", { x, y: 13, "text-anchor": "middle" }, x + label.length * 3.3 <= this.width ? label : "");
      return svg("g", { class: "tick" }, svg("path", { d: `M${x} ${AXIS - 4}V${this.bottom}` }), words);
    });
    const rows = machines.map((_, n) => {
      const size = { x: this.left, y: this.y(n) + this.pad / 2, width: this.width - this.left - RIGHT, height: this.each - this.pad };
      return svg("rect", { class: "row", ...size });
    });
    const cabinets = [...groupBy(machines.keys(), (n) => machines[n].rack)].map(([rack, own]) => {
      const [y, height] = [this.y(own[0]), own.length * this.each];
      const words = svg("text", { transform: `translate(13 ${y + height / 2}) rotate(-90)` }, height > 44 ? `Rack ${rack}` : String(rack));
      return svg("g", { class: "cabinet" }, svg("rect", { x: 0.5, y: y + 1, width: 17, height: height - 2, rx: 3 }), words);
    });
    return [...rows, ...ticks, ...(racks > 1 ? cabinets : [])];
  }

  /** @param {Machine} machine @param {number} n */
  header({ name }, n) {
    const x = this.timeline.racks > 1 ? 22 : 1;
    const [y, tall] = [this.y(n), this.each >= 32];
    const middle = y + this.each / 2;
    const box = svg("rect", { x, y: y + this.pad / 2, width: this.left - x - 6, height: this.each - this.pad, rx: Math.min(6, this.each / 4) });
    const title = svg("text", { class: "name", x: x + 7, y: middle + (tall ? -2 : 4) }, svg("tspan", {}, name), svg("tspan", { class: "state" }));
    const blocks = svg("text", { class: "blocks", x: x + (tall ? 7 : 24), y: middle + (tall ? 12 : 4) });
    const attributes = { class: tall ? "machine" : "machine thin", "data-machine": n, tabindex: 0, role: "button", "aria-label": `Machine ${name}` };
    return svg("g", attributes, box, title, blocks);
  }

  /** @param {Bar} bar @param {number} n */
  bar(bar, n) {
    const gap = Math.min(3, this.lane / 6);
    const [y, height] = [this.y(bar.machine) + this.pad + bar.slot * this.lane + gap / 2, this.lane - gap];
    const [x, width] = [this.x(bar.start), Math.max(0.6, (bar.end - bar.start) * this.scale - 1)];
    const outline = { x, y, width, height, rx: Math.min(4, width / 4, height / 4) };
    const parts = [svg("rect", { class: "ground", ...outline })];
    if (bar.partition !== null) {
      const [merging, reducing] = [bar.merging, bar.reducing].map((time) => Math.min(x + width, this.x(time ?? bar.end)));
      parts.push(svg("path", { class: "phases", d: phases([x, merging, reducing, x + width], y, height) }));
    }
    if (bar.read && bar.read !== "local") parts.push(svg("rect", { class: "pattern", fill: `url(#${bar.read})`, ...outline }));
    if (bar.fate !== "succeeded") parts.push(svg("rect", { class: "fate", fill: `url(#${bar.fate})`, ...outline }));
    parts.push(svg("rect", { class: "edge", ...outline }));
    const more = [bar.copy ? "copy" : "", bar.read === "local" ? "" : (bar.read ?? "")].filter(Boolean);
    const names = [[bar.title, ...more].join(", "), [bar.short, ...more].join(", "), bar.short];
    const words = height >= 12 && names.find((text) => text.length * 6.6 + 5 <= width);
    if (words) parts.push(svg("text", { x: x + 4, y: y + (height > 30 ? 15 : height / 2 + 4) }, words));
    const css = ["bar", colourClass(bar.partition), bar.fate, bar.copy ? "copy" : ""].join(" ");
    return svg("g", { class: css, "data-bar": n }, ...parts);
  }

  graves() {
    return this.timeline.machines.flatMap(({ dies }, n) => {
      if (dies === null || dies > this.timeline.span) return [];
      const [x, y, height] = [this.x(dies), this.y(n) + this.pad / 2, this.each - this.pad];
      const ground = svg("rect", { x, y, width: this.width - RIGHT - x, height });
      return svg("g", { class: "grave" }, ground, svg("path", { d: `M${x} ${y - 1}v${height + 2}` }));
    });
  }

  outage() {
    if (!this.timeline.outage) return [];
    const [x, end] = this.timeline.outage.map((time) => this.x(time));
    const [y, height] = [this.top, this.bottom - this.top];
    const words = svg("text", { transform: `translate(${(x + end) / 2 + 4} ${y + height / 2}) rotate(-90)` }, end - x > 14 ? "No master" : "");
    return [svg("g", { class: "outage" }, svg("rect", { x, y, width: end - x, height }), svg("path", { d: `M${x} ${y}v${height}` }), words)];
  }

  roundMarks() {
    const { rounds, span } = this.timeline;
    return rounds.map(([start, name], n) => {
      const room = ((rounds[n + 1]?.[0] ?? span) - start) * this.scale;
      const words = [`${n + 1}. ${name}`, String(n + 1), ""].find((text) => text.length * 6.6 + 4 <= room) ?? "";
      const line = svg("path", { d: `M${this.x(start)} ${AXIS}V${this.bottom}` });
      return svg("g", { class: "round-mark" }, line, svg("text", { x: this.x(start) + 3, y: AXIS + 13 }, words));
    });
  }

  calmMark() {
    const { calm } = this.timeline;
    return calm ? [svg("path", { class: "calm", d: `M${this.x(calm.seconds)} ${AXIS - 4}V${this.bottom}` })] : [];
  }

  /** What each look means, for the looks that this timeline has. */
  key() {
    const { bars, calm } = this.timeline;
    const box = { width: 24, height: 14, rx: 3 };
    /** @type {[string, SVGElement][]} */
    const entries = Object.entries(KEY)
      .filter(([look]) => bars.some((bar) => [bar.read, bar.fate, bar.copy && "copy"].includes(look)))
      .map(([look, words]) => {
        const pattern = look in PATTERNS ? [svg("rect", { fill: `url(#${look})`, ...box })] : [];
        return [words, svg("g", { class: `bar plain decided ${look}` }, svg("rect", { class: "ground", ...box }), ...pattern, svg("rect", { class: "edge", ...box }))];
      });
    if (bars.some((bar) => bar.partition !== null)) {
      const steps = svg("path", { class: "phases", d: phases([0, 8, 16, 24], 0, 14) });
      entries.push(["A reducer fetches, merges, reduces", svg("g", { class: "bar p0" }, steps, svg("rect", { class: "edge", ...box }))]);
    }
    if (calm) entries.push(["Undisturbed finish", svg("path", { class: "calm", d: "M18 0v14" })]);
    let [x, y] = [1, 0];
    const placed = entries.map(([words, sign]) => {
      const width = 42 + words.length * 5.7;
      if (x + width > this.width) [x, y] = [1, y + 19];
      const entry = svg("g", { transform: `translate(${x} ${y})` }, sign, svg("text", { x: 29, y: 11.5 }, words));
      x += width;
      return entry;
    });
    return { element: svg("g", { class: "key" }, ...placed), height: y + 18 };
  }
}

/** Three steps of rising height. @param {number[]} edges @param {number} y @param {number} height */
function phases(edges, y, height) {
  const steps = [0.22, 0.55, 1].map((share, n) => `V${y + height * (1 - share)}H${edges[n + 1]}`);
  return `M${edges[0]} ${y + height}${steps.join("")}V${y + height}z`;
}

function patterns() {
  return Object.entries(PATTERNS).map(([id, [size, d]]) =>
    svg("pattern", { id, width: size, height: size, patternUnits: "userSpaceOnUse" }, svg("path", { class: id, d })),
  );
}
