// @ts-check
// The cluster's timeline. It holds the time, and plays, scrubs and steps without any server.
import { button, icon, iconButton } from "./controls.js";
import { html } from "./dom.js";
import { fitText, mustFit } from "./fitting.js";
import { Lanes, seconds } from "./lanes.js";
import { downloadSvg } from "./snapshot.js";
import { TimedTables } from "./timed_tables.js";

const WHOLE_MS = 14_000; // to play from start to end
const SLOWDOWN = 4;
const reducesMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * @typedef {object} Hooks
 * @property {(time: number | null, watch: string) => void} moved  null stands for the end; `watch` is the open table
 * @property {(what: string, how: string) => void} harm  such as "kill" and "B@15", or "B" to undo that
 * @property {(bar: import("./lanes.js").Bar) => void} open
 * @property {(count: number) => void} beyond
 * @property {() => void} present
 */

export class Timeline {
  /** @type {import("./lanes.js").Timeline | null} */
  data = null;
  /** @type {Lanes | null} */
  lanes = null;
  /** What may be done to a machine. @type {string[]} */
  breaks = [];
  time = 0;
  /** The time that was chosen, which outlives its timeline. Null is the end. @type {number | null} */
  wanted = null;
  request = 0;
  playing = false;
  /** It opened at its end and has not been watched, so the first step leads to its start. */
  fresh = false;
  /** It plays on as soon as the timeline with a new death has come. */
  awaitsDeath = false;
  large = false;

  /** @param {Hooks} hooks */
  constructor(hooks) {
    this.hooks = hooks;
    this.play = button("", () => this.togglePlay(), { class: "play" });
    const oninput = () => this.goTo(Number(this.scrub.value));
    this.scrub = html("input", { type: "range", min: 0, "aria-label": "Time", oninput });
    this.clock = html("output", { class: "clock" });
    const [back, forward] = [-1, 1].map((by) => iconButton(by < 0 ? "back" : "forward", by < 0 ? "The event before" : "The next event", () => this.stepBy(by)));
    this.present = button("Present", hooks.present);
    this.caption = html("p", { class: "said", "aria-live": "polite" });
    this.captions = html("div", { class: "captions" }, this.caption);
    this.results = html("dl", { class: "results" });
    this.menu = html("div", { class: "menu", hidden: "" });
    this.board = html("div", { class: "board" });
    this.note = html("p", { class: "small-print" });
    this.tables = new TimedTables(() => {
      hooks.moved(this.wanted, this.tables.open);
      this.show();
    });
    const top = html("div", { class: "bar-of-time" }, back, this.play, forward, this.scrub, this.clock);
    const bottom = html("div", { class: "foot" }, this.note, this.tables.buttons, button("Save SVG", () => this.saveSvg()), this.present);
    const middle = html("div", { class: "told" }, this.captions, this.results);
    const field = html("div", { class: "field-and-table" }, html("div", { class: "field" }, this.board, this.menu), this.tables.element);
    this.element = html("div", { class: "timeline", hidden: "" }, top, middle, field, bottom);
    this.listen();
    new ResizeObserver(() => this.draw()).observe(this.board);
  }

  listen() {
    /** @param {Event} event @returns {DOMStringMap} */
    const under = ({ target }) => /** @type {SVGElement | null} */ (/** @type {Element} */ (target).closest("[data-bar], [data-machine]"))?.dataset ?? {};
    /** @param {PointerEvent} event */
    const use = (event) => {
      const { bar, machine } = under(event);
      this.menu.hidden = true;
      if (machine) this.offer(Number(machine));
      else if (bar && this.data?.result) this.hooks.open(this.data.bars[Number(bar)]);
      else if (this.lanes && event.clientX) this.goTo(Math.round(this.lanes.timeAt(event)));
    };
    this.board.onclick = use;
    this.board.onkeydown = (/** @type {KeyboardEvent} */ event) => {
      const { machine } = under(event);
      if (event.key !== "Enter" || !machine) return;
      event.preventDefault();
      this.offer(Number(machine));
    };
    this.board.onpointermove = (/** @type {PointerEvent} */ event) => {
      const bar = this.data?.bars[Number(under(event).bar)];
      this.say(bar && event.pointerType !== "touch" ? `${bar.about}${this.data?.result ? " Click to open it in the figure." : ""}` : "");
    };
    this.board.onpointerleave = () => this.say();
  }

  /**
   * @param {import("./lanes.js").Timeline | null} data
   * @param {{place?: {time?: number | null, watch?: string}, play?: string, guided?: boolean, breaks?: string[]}} options
   */
  load(data, { place, play, guided, breaks = [] }) {
    const isNew = data !== this.data;
    Object.assign(this, { data, breaks });
    this.element.hidden = !data;
    if (place) {
      this.stop();
      this.wanted = place.time ?? null;
      this.tables.open = place.watch ?? "";
      this.fresh = !guided && this.wanted === null;
    }
    if (!data) return this.stop();
    if (!this.playing) this.time = Math.min(this.wanted ?? Infinity, data.end);
    this.note.textContent = `${breaks.length ? "Click a machine to break it. " : ""}${data.note}`;
    if (isNew) {
      this.describe(data);
      this.tables.load(data.tables);
      this.draw();
    }
    this.show();
    if (!((place && play) || (isNew && this.awaitsDeath))) return;
    if (reducesMotion()) this.goTo(data.end);
    else this.start();
  }

  /** @param {import("./lanes.js").Timeline} data */
  describe({ moments, result, calm, span }) {
    const longest = moments.map(([, text]) => text).sort((a, b) => b.length - a.length)[0] ?? "";
    this.captions.replaceChildren(this.caption, html("p", { "data-text": longest, "aria-hidden": true }));
    /** @param {string} name @param {(one: import("./lanes.js").Result) => string} read */
    const fact = (name, read) => {
      const beside = calm ? [html("small", {}, `undisturbed ${read(calm)}`)] : [];
      return result ? [html("div", {}, html("dt", {}, name), html("dd", {}, read(result), ...beside))] : [];
    };
    const finish = fact("Finish", (one) => (one.failed ? "fails" : seconds(one.seconds)));
    this.results.replaceChildren(...finish, ...fact("Wasted work", (one) => seconds(one.wasted)));
    this.scrub.max = Math.ceil(span);
    this.menu.hidden = true;
  }

  draw() {
    const { offsetWidth: width, offsetHeight: height } = this.board;
    if (!this.data || !width) return;
    const roomy = width > 800 && height / (this.data.machines.length * this.data.slots) > 52;
    const zoom = roomy ? (this.large ? 1.5 : 1.2) : 1;
    this.lanes = new Lanes(this.data, this.board.clientWidth, height - 2, zoom);
    if (mustFit(this.board) && this.lanes.height * zoom > height) {
      this.lanes = new Lanes(this.data, width, height - 2, (height - 2) / this.lanes.height);
    }
    this.board.replaceChildren(this.lanes.element);
    this.show();
    fitText(this.caption);
    this.tables.fit();
  }

  show() {
    const round = Math.max(0, this.data?.rounds.findLastIndex(([start]) => start <= this.time) ?? 0);
    this.lanes?.show(this.time);
    this.lanes?.showHeartbeats(this.tables.open === "heartbeats");
    this.tables.show(round, this.time);
    this.scrub.value = this.time;
    this.clock.textContent = seconds(this.playing ? Math.floor(this.time) : this.time);
    this.scrub.setAttribute("aria-valuetext", this.clock.textContent);
    Object.assign(this.element.dataset, { time: this.time, moving: this.playing });
    if (this.play.textContent !== (this.playing ? "Pause" : "Play")) {
      this.play.replaceChildren(icon(this.playing ? "pause" : "play"), this.playing ? "Pause" : "Play");
    }
    this.say();
  }

  /** @param {string} [text]  in place of the latest event's caption */
  say(text) {
    const [time = 0, caption = ""] = this.data?.moments.findLast(([at]) => at <= this.time) ?? [];
    const words = text || (time < Math.floor(this.time) ? `At ${seconds(time)}: ${caption}` : caption);
    if (this.caption.textContent !== words) {
      this.caption.textContent = words;
      fitText(this.caption);
    }
    this.caption.classList.toggle("failure", !text && Boolean(this.data?.result?.failed) && this.time === this.data?.end);
  }

  /** @param {number} time */
  goTo(time) {
    if (!this.data) return;
    this.stop();
    this.time = Math.max(0, Math.min(time, this.data.end));
    this.wanted = this.time < this.data.end ? Math.round(this.time * 1000) / 1000 : null;
    this.fresh = false;
    this.menu.hidden = true;
    this.hooks.moved(this.wanted, this.tables.open);
    this.show();
  }

  /** @param {number} count */
  stepBy(count) {
    const times = this.data?.moments.map(([at]) => at) ?? [];
    const next = count > 0 ? times.find((at) => at > this.time) : times.findLast((at) => at < this.time);
    if (next !== undefined) this.goTo(next);
    else if (count > 0 && this.fresh) this.goTo(0);
    else this.hooks.beyond(count);
  }

  /** @param {number} index  0 for the start, and anything larger for the end */
  jumpTo(index) {
    this.goTo(index && Infinity);
  }

  togglePlay() {
    if (this.playing) return this.goTo(Math.floor(this.time));
    if (this.time >= (this.data?.end ?? 0)) this.time = 0;
    this.start();
  }

  start() {
    this.stop();
    Object.assign(this, { playing: true, fresh: false });
    let [last, time] = [performance.now(), this.time];
    const tick = () => {
      const { span = 0, end = 0, moments = [] } = this.data ?? {};
      const now = performance.now();
      time += (span * (now - last)) / Math.min(WHOLE_MS, span * 250);
      last = now;
      if (time >= end) return this.goTo(end);
      // With reduced motion, the time jumps from one event to the next.
      this.time = reducesMotion() ? Math.max(this.time, moments.findLast(([at]) => at <= time)?.[0] ?? 0) : time;
      this.show();
      this.request = requestAnimationFrame(tick);
    };
    tick();
  }

  stop() {
    cancelAnimationFrame(this.request);
    Object.assign(this, { playing: false, awaitsDeath: false });
  }

  /** The ways to break one machine, or to mend it. @param {number} n */
  offer(n) {
    if (!this.data || !this.lanes || !this.breaks.length) return;
    if (this.playing) this.goTo(Math.floor(this.time));
    const { name, dies, slow } = this.data.machines[n];
    // A death at the very end would change nothing.
    const time = Math.floor(this.time < this.data.end ? this.time : this.data.end / 2);
    const kill = () => {
      this.goTo(time);
      this.awaitsDeath = true;
      this.hooks.harm("kill", `${name}@${time}`);
    };
    /** @param {string} what @param {string} how */
    const harm = (what, how) => () => {
      this.menu.hidden = true;
      this.hooks.harm(what, how);
    };
    /** @type {Record<string, HTMLElement[]>} */
    const ways = {
      kill: [
        ...(dies === time ? [] : [button(`Kill ${name} at ${seconds(time)}`, kill)]),
        ...(dies === null ? [] : [button(`Let ${name} live`, harm("kill", name))]),
      ],
      slow: [slow > 1 ? button(`Let ${name} run at full speed`, harm("slow", name)) : button(`Make ${name} ${SLOWDOWN} times slower`, harm("slow", `${name}:${SLOWDOWN}`))],
    };
    this.menu.replaceChildren(...this.breaks.flatMap((what) => ways[what]));
    const [header, field] = [this.lanes.headers[n], this.board].map((one) => one.getBoundingClientRect());
    Object.assign(this.menu.style, { left: `${header.right - field.left + 4}px`, top: `${(header.top + header.bottom) / 2 - field.top}px` });
    this.menu.hidden = false;
    this.menu.firstChild?.focus({ preventScroll: true });
  }

  /** @returns {boolean} whether there was anything to close */
  close() {
    const wasOpen = !this.menu.hidden;
    this.menu.hidden = true;
    return wasOpen;
  }

  saveSvg() {
    const { backgroundColor } = getComputedStyle(this.element);
    if (this.lanes) downloadSvg(this.lanes.element, backgroundColor, this.caption.textContent, "mrviz-cluster.svg");
  }
}
