// The player: it holds the position, and steps, plays and traces without any server.
import { chooseCall, hasCalls } from "./choosing_call.js";
import { Controls } from "./controls.js";
import { html } from "./dom.js";
import { Figure } from "./figure.js";
import { fitText, mustFit, stageSize } from "./fitting.js";
import { handleKey } from "./keys.js";
import { LineByLine, placeOf } from "./lines.js";
import { Listings } from "./listing.js";
import { Overview } from "./overview.js";
import { showCall } from "./panel.js";
import { Ruler } from "./ruler.js";
import { downloadSvg } from "./snapshot.js";
import { Story } from "./story.js";
import { Strip } from "./strip.js";
import { Timeline } from "./timeline.js";
import { Tracing } from "./tracing.js";

const MOVE_MS = { usual: 900, shuffle: 1800, call: 600, line: 350, setting: 700 };
const OVERVIEW_FROM = { usual: 900, presenting: 1200 }; // pixels of width
const FEW_ROUNDS = 3;
const READING_MS = 2200;
const [START, END] = [{ step: "split" }, { step: "output" }];
const HINT = "Point at any pair or line, or tap it, to see its path.";

/**
 * @typedef {object} Hooks
 * @property {(change: {by?: number, combiner?: boolean, assign?: [string, number]}) => void} change
 * @property {(place: Place) => void} [moved]
 * @property {(shows: string) => void} [show]  something else should be shown
 * @property {(system: string) => void} [beside]  another system's listing should be shown, or with "" none
 * @property {(what: string, how: string) => void} [harm]  to a machine
 * @property {() => void} [forget]  the path of a key that was searched for was cleared
 * @property {(count: number) => void} [beyond]  a step past either end, when presenting
 * @property {(on: boolean) => void} [presenting]
 *
 * @typedef {{step: string, call: number | null, lines?: string | null, round?: number | null, time?: number | null, watch?: string}} Place  a position that outlives its scene; no round is the last; lines is the id of the call that is open in Line by line
 * @typedef {object} Options
 * @property {string[]} order  every step name that a scene can have
 * @property {Place} [place]  where to go; without it the player keeps its step
 * @property {string} [play]  the step to play on to
 * @property {string} [welcome]  said before the last caption, until the first step is taken
 * @property {{least?: number, most?: number, combiner?: boolean} | null} [settings]  null hides them
 * @property {boolean} [guided]  a lesson or a question leads the way, so a run never rewinds by itself
 * @property {boolean} [alone]  it has a window or a frame to itself, so it fits that and shows the settings
 * @property {boolean} [sends]  whether a key can be sent to another reducer
 * @property {"figure" | "code" | "steps" | "cluster"} [shows]  code adds the job; steps leaves the figure out
 * @property {import("./lanes.js").Timeline | null} [timeline]  what "cluster" shows
 * @property {string} [lines]  the open call's recording as JSON, or "null"; without it, nothing can be recorded
 * @property {import("./listing.js").Others | null} [listings]  the job in other systems
 * @property {string[]} [breaks]  what may be done to a machine
 * @property {string} [notice]  said above the figure, or in its place if there is no scene
 */

export class Player {
  position = { step: 0, call: null };
  place = { step: "output", call: null };
  round = 0;
  playing = false;
  byCall = false;
  speed = 1;
  presenting = false;

  /** @param {ParentNode} parent @param {Hooks} hooks */
  constructor(parent, hooks) {
    this.hooks = hooks;
    this.figure = new Figure();
    this.tracing = new Tracing(this.figure, () => this.explain());
    this.controls = new Controls(this);
    this.panel = html("aside", { class: "panel", hidden: "", tabindex: 0 });
    const about = "The figure. Left and right step through it. Up and down pick a pair to trace.";
    const attributes = { class: "stage", tabindex: 0, role: "application", "aria-label": about };
    this.stage = html("div", attributes, this.figure.element, this.panel);
    this.listings = new Listings((system) => hooks.beside?.(system));
    this.lines = new LineByLine({
      toggle: () => (this.lines.id ? this.closeLines() : this.openLines()),
      open: (id) => this.openLines(id),
      close: () => this.closeLines(),
      stepBy: (count) => this.jumpTo(this.index() + count),
    });
    this.controls.byCall.parentElement.before(this.lines.button);
    const open = (round) => this.goByHand(null, round);
    this.overview = new Overview(open);
    this.strip = new Strip(open, () => this.showOverview((this.wantsOverview = this.overview.element.hidden)));
    this.timeline = new Timeline({
      moved: (time, watch) => hooks.moved?.((this.place = { ...this.place, time, watch })),
      harm: (what, how) => hooks.harm?.(what, how),
      open: (bar) => this.openTask(bar),
      beyond: (count) => this.presenting && hooks.beyond?.(count),
      present: () => this.togglePresenting(),
    });
    const { top, middle, notice, bottom } = this.controls;
    const body = html("div", { class: "body" }, this.stage, this.overview.element, this.listings.element, this.lines.panel.element);
    this.element = html("div", { class: "player" }, this.strip.element, top, middle, notice, body, bottom, this.timeline.element);
    parent.append(this.element);

    document.addEventListener("keydown", (event) => handleKey(this, event), { capture: true });
    document.addEventListener("fullscreenchange", () => this.setPresenting(!!document.fullscreenElement));
    document.fonts.addEventListener("loadingdone", () => this.refit(true));
    new ResizeObserver(() => this.refit(false)).observe(this.stage);
    new ResizeObserver(() => (this.element.isConnected ? this.strip.fit() : this.stop())).observe(this.element);
  }

  stop() {
    this.playing = false;
    clearTimeout(this.timer);
    this.timeline.stop();
  }

  /** @param {import("./story.js").Told | import("./types.js").Scene | null} sent @param {Options} options */
  load(sent, options) {
    const { place, welcome, sends, guided } = options;
    // A job that fails by itself has no timeline, and its figure says why.
    const timeline = (options.shows === "cluster" && options.timeline) || null;
    const shows = options.shows === "cluster" && !timeline ? "figure" : (options.shows ?? "figure");
    const play = timeline ? null : options.play;
    if (timeline) this.playing = false;
    const before = this.scene;
    const isNewRun = sent !== this.story?.sent;
    if (isNewRun) {
      this.story = sent && new Story(sent);
      if (this.tracing.pinned?.origin) this.tracing.pinned = null;
      this.strip.load(this.story, this.overview.load(this.story));
    }
    Object.assign(this, { options, sends, welcome: this.stepped ? "" : welcome });
    if (place) Object.assign(this, { place, playing: false, byCall: place.call !== null, fresh: !guided });
    const isGone = this.lines.receive(options.lines ?? "null", this.place.lines, isNewRun) || !["figure", "code"].includes(shows);
    if (sent && this.place.lines && isGone) this.hooks.moved?.((this.place = { ...this.place, lines: null }));
    if (place) this.lines.open("");
    this.useLines();
    this.element.classList.toggle("alone", Boolean(options.alone));
    this.element.dataset.shows = sent ? shows : "nothing";
    this.listings.offer(options.listings ?? null);
    const hasRoom = shows === "figure" && this.element.offsetWidth >= OVERVIEW_FROM[this.presenting ? "presenting" : "usual"];
    this.showOverview(this.wantsOverview ?? (Boolean(this.story?.picture) && hasRoom));
    this.useRound(this.story?.nearest(this.lines.id ? placeOf(this.lines.id).round : this.place.round));
    this.timeline.load(timeline, options);
    if (!sent) {
      this.playing = false;
      clearTimeout(this.timer);
      return this.figure.clear();
    }
    const { step, call } = this.nearest(this.place);
    const until = play && this.nearest({ step: play }).step;
    if (play) Object.assign(this, { playing: step < until, until });
    this.hurry = Boolean(play);
    if (this.lines.id) this.tracing.speaks = false;
    this.show(this.lines.id ? { step, call: null, line: this.lines.line } : { step, call }, before ? MOVE_MS.setting : 0);
    if (this.lines.id && (place || this.awaitsLines) && this.lines.call) this.revealLines();
  }

  /** Open or close Line by line, as the place says. */
  useLines() {
    this.lines.open((this.story && this.place.lines) || "");
    this.element.classList.toggle("by-lines", Boolean(this.lines.id));
  }

  /** Open a call in Line by line, and ask the server to record it. Without an id, choose one. */
  openLines(id) {
    if (!id) {
      const traced = this.tracing.pinned && this.tracing.current();
      id = chooseCall(this.scene, this.position, traced && { ...traced, isSearch: Boolean(this.tracing.pinned.searched) });
      this.openedFrom = { id, call: this.position.call };
      this.awaitsLines = true;
    }
    if (id) this.goByHand({ step: this.nearest(placeOf(id)).step, call: null, lines: id });
    if (this.awaitsLines && this.lines.call) this.revealLines();
  }

  /** Go back to the call that was on show before, or else to its whole step. */
  closeLines() {
    const { id, call } = this.openedFrom ?? {};
    const { name, calls } = this.scene.steps[this.position.step];
    this.goByHand(this.nearest({ step: name, call: id === this.lines.id && calls[call] ? call : null }));
    this.lines.button.focus({ preventScroll: true });
  }

  revealLines() {
    this.awaitsLines = false;
    this.stage.parentElement.scrollIntoView({ block: "nearest" });
    this.lines.panel.next.focus({ preventScroll: true });
  }

  /** Take up one round's scene. */
  useRound(round) {
    const { settings = {}, notice = "", welcome } = this.options;
    const [before, scene] = [this.scene, this.story?.rounds[round].scene ?? null];
    Object.assign(this, { scene, round });
    this.controls.offer(scene, settings, [notice, this.story?.failure, scene?.notice].join(" ").trim());
    if (!scene) return;
    this.element.dataset.round = round + 1;
    this.lines.button.hidden = !(this.options.lines && hasCalls(scene));
    this.controls.load(scene, welcome);
    if (scene !== before) {
      if (scene.source !== before?.source) this.listings.load(scene.source);
      this.tracing.carryOver(before, scene);
    }
    if (scene !== before || this.resized()) this.fit();
  }

  /** The position in this scene that is nearest to a place. */
  nearest(place) {
    const { order } = this.options;
    const limit = order.includes(place.step) ? order.indexOf(place.step) : Infinity;
    const step = this.scene.steps.findLastIndex(({ name }) => order.indexOf(name) <= limit);
    const { name, calls } = this.scene.steps[step];
    return { step, call: name === place.step && calls[place.call] ? place.call : null };
  }

  hasRound(by) {
    return Boolean(this.story?.rounds[this.round + by]);
  }

  /** Show the figure at a bar's task, with that task's pairs lit. */
  openTask({ round, cell, title }) {
    this.timeline.stop();
    this.goByHand({ step: cell[0] === "m" ? "map" : "reduce" }, round);
    const chips = [...this.figure.frame.spots].flatMap(([id, spot]) => (spot.cell === cell ? id : []));
    this.tracing.pin(chips.length ? { chips, why: `${title}: its pairs are lit, with their paths.` } : null);
    this.hooks.show?.("figure");
  }

  showOverview(on) {
    this.overview.element.hidden = !(on && this.story?.hasRounds);
    this.strip.toggle.setAttribute("aria-expanded", on);
  }

  resized() {
    return `${this.size}` !== `${stageSize(this.stage)}`;
  }

  fit() {
    this.ruler ??= new Ruler(getComputedStyle(this.stage).fontFamily);
    this.size = stageSize(this.stage);
    this.figure.load(this.scene, this.ruler, ...this.size, this.presenting, mustFit(this.stage));
  }

  refit(newFont) {
    if (!this.scene || !this.stage.offsetWidth || !(this.resized() || newFont)) return;
    if (newFont) this.ruler = null;
    this.fit();
    this.show(this.position, this.moving ? MOVE_MS.setting : 0);
  }

  /** Every position that stepping visits. @returns {import("./types.js").Position[]} */
  positions() {
    if (this.lines.id) return this.lines.positions(this.position.step);
    return this.scene.steps.flatMap(({ calls }, step) => [
      ...(this.byCall ? calls.map((_, call) => ({ step, call })) : []),
      { step, call: null },
    ]);
  }

  index({ step, call, line } = this.position) {
    if (this.lines.id) return line ?? 0;
    return this.positions().findIndex((other) => other.step === step && other.call === call);
  }

  stepBy(count) {
    if (this.lines.id) return this.stepLinesBy(count);
    const past = !this.scene || !this.positions()[this.index() + count];
    if (past && count > 0 && this.rewinds()) this.goByHand(START, 0);
    else if (past && this.hasRound(count)) this.goByHand(count > 0 && !this.skims() ? START : END, this.round + count);
    else if (past && this.presenting) this.hooks.beyond?.(count);
    else if (this.scene) this.jumpTo(this.index() + count);
  }

  /** A clicker has no other way out of Line by line, so in Present a step past either end closes it. */
  stepLinesBy(count) {
    if (!this.lines.call) this.lines.line += count;
    else if (this.presenting && !this.positions()[this.index() + count]) this.closeLines();
    else this.jumpTo(this.index() + count);
  }

  /** In a lesson with many rounds, a clicker takes each later one in a single step. */
  skims() {
    return this.presenting && this.options.guided && this.story.rounds.length > FEW_ROUNDS;
  }

  /** A run that opens at its end has not been watched yet, so the first step leads to its start. */
  rewinds() {
    return Boolean(this.scene) && !this.lines.id && this.fresh && this.place.step === "output" && this.story.showsResult(this.round);
  }

  jumpTo(index) {
    if (!this.scene) return;
    const positions = this.positions();
    this.goByHand(positions[Math.max(0, Math.min(index, positions.length - 1))]);
  }

  goByHand(position, round) {
    Object.assign(this, { playing: false, hurry: false });
    this.goTo(position, round);
  }

  /** With a round, the position is a place in that round, or none to keep the step. */
  goTo(position, round) {
    Object.assign(this.tracing, { hovered: null, speaks: false });
    if (position?.line !== undefined) {
      if (this.lines.call) this.lines.line = position.line;
      return this.show(position, MOVE_MS.line);
    }
    if (round !== undefined && round !== this.round) {
      const origin = this.tracing.origin(this.round);
      this.figure.clear();
      this.useRound(round);
      if (origin) this.tracing.follow(this.story, origin, round);
    }
    if (round !== undefined) position = this.nearest(position ?? { step: this.place.step });
    const { name } = this.scene.steps[position.step];
    this.place = { ...this.place, step: name, call: position.call, lines: position.lines, round: this.hasRound(1) ? this.round : null };
    Object.assign(this, { stepped: true, fresh: false, welcome: "" });
    this.hooks.moved?.(this.place);
    this.useLines();
    if (this.resized()) this.fit();
    if (this.lines.id) return this.show({ ...position, line: this.lines.line }, 0);
    this.show(position, position.call === null ? (MOVE_MS[name] ?? MOVE_MS.usual) : MOVE_MS.call);
  }

  show(position, duration) {
    const forwards = this.index(position) >= this.index();
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (this.lines.id) position = { ...position, made: this.lines.current()?.made ?? this.position.made };
    this.position = position;
    clearTimeout(this.timer);
    this.element.dataset.step = this.scene.steps[position.step].name;
    this.element.dataset.moving = this.moving = true;
    this.figure.show(position, calm ? 0 : duration / this.speed, forwards, () => this.rest());
    this.listings.light(this.scene.steps[position.step]);
    showCall(this.panel, this.figure.layout, this.scene.steps[position.step], position.call);
    this.lines.show(this.scene.source);
    this.overview.show(this.round, this.progress());
    this.controls.update();
    this.explain();
  }

  /** How far this round has come, for its picture. */
  progress() {
    const { name } = this.scene.steps[this.position.step];
    return name === "split" ? "start" : ["reduce", "output"].includes(name) ? "reduced" : "mapped";
  }

  rest() {
    this.element.dataset.moving = this.moving = false;
    this.explain();
    // On the way to a lesson's answer, nobody is reading the captions.
    const pause = this.hurry ? 0 : READING_MS / this.speed / (this.until < Infinity ? 4 : 1);
    if (this.playing) this.timer = setTimeout(() => this.advance(), pause);
  }

  advance() {
    const [positions, next] = [this.positions(), this.index() + 1];
    const goesOn = !this.lines.id && this.until === Infinity && this.hasRound(1);
    if (goesOn && next === positions.length) return this.goTo(START, this.round + 1);
    const position = positions[Math.min(next, positions.length - 1)];
    const arrived = position.step >= this.until && position.call === null;
    Object.assign(this, { playing: (goesOn || next < positions.length - 1) && !arrived, hurry: false });
    this.goTo(position);
  }

  togglePlay() {
    if (!this.scene) return;
    Object.assign(this, { playing: !this.playing, until: Infinity });
    clearTimeout(this.timer);
    if (!this.playing) this.controls.update();
    else if (this.lines.id && this.index() === this.positions().length - 1) this.goTo(this.positions()[0]);
    else if (this.rewinds() || (this.index() === this.positions().length - 1 && !this.hasRound(1))) this.goTo(START, 0);
    else this.advance();
  }

  setByCall(on) {
    this.byCall = on;
    // From a step with no calls of its own, go to the nearest one before it that has some.
    const before = this.scene.steps.findLastIndex((step, n) => n <= this.position.step && step.calls.length);
    const step = on && before >= 0 ? before : this.position.step;
    this.goByHand({ step, call: on && before >= 0 ? 0 : null });
  }

  /** Light the traced path or the current call, and say what is shown. */
  explain() {
    const { scene, position, figure } = this;
    if (!scene) return;
    const step = scene.steps[position.step];
    const line = this.lines.current();
    const call = line ? { ...line.own, caption: line.caption } : step.calls[position.call];
    // Line by line takes the light from a path that was chosen earlier.
    const traced = this.lines.id && !this.tracing.speaks ? null : this.tracing.current();
    const lit = traced?.lit ?? (call ? new Set(this.litByCall(step, call)) : null);
    // A passing pointer moves only input lines, or the whole figure would flicker under it.
    const wanted = line && !traced ? line.wanted : [...(lit ?? [])].filter((id) => this.tracing.pinned || id[0] === "s");
    if (!this.moving) figure.bringForward(wanted, position);
    figure.light(lit, traced?.chips ?? line?.latest);
    const told = this.tracing.speaks ? traced : null;
    const failed = !told && (line ? line.hasFailed : Boolean(scene.failed) && step === scene.steps.at(-1) && !call);
    const welcome = step.name === "output" && this.story.showsResult(this.round) && this.welcome ? `${this.welcome} ` : "";
    this.controls.say(told?.words ?? welcome + (call ?? step).caption, failed, this.sends ? told?.assign : undefined);
    const origin = this.story.hasRounds && this.tracing.origin(this.round);
    this.strip.update(this.round, origin ? this.story.follow(origin.round, origin.chips) : undefined);
    this.controls.unpin.hidden = !(traced && this.tracing.pinned);
    const notes = [scene.note, ...figure.notes(), ...scene.legend];
    this.controls.note.textContent = notes.join(" ").trim() || HINT;
    if (this.options.alone) for (const box of [this.controls.caption, this.controls.note]) fitText(box);
  }

  /** A combiner's input is gone from its cell, so light where that came from. */
  litByCall(step, { inputs, outputs }) {
    if (!step.name.startsWith("combine")) return [...inputs, ...outputs];
    return [...this.figure.paths.reach(inputs, true).filter((id) => id[0] !== "s"), ...outputs];
  }

  escape() {
    if (this.timeline.close()) return;
    if (this.lines.id && !(this.tracing.pinned && this.tracing.speaks)) return this.closeLines();
    if (this.tracing.pinned?.searched) this.hooks.forget?.();
    if (this.tracing.pinned) this.tracing.pin(null);
    else if (this.presenting) this.togglePresenting();
  }

  togglePresenting() {
    const on = !this.presenting;
    this.setPresenting(on);
    // Where the browser refuses, the player still fills the window.
    (on ? document.documentElement.requestFullscreen?.() : document.exitFullscreen?.())?.catch(() => {});
    this.stage.focus({ preventScroll: true });
  }

  setPresenting(on) {
    this.presenting = on;
    this.element.classList.toggle("presenting", on);
    this.controls.present.textContent = this.timeline.present.textContent = on ? "Leave" : "Present";
    this.timeline.large = on;
    this.hooks.presenting?.(on);
    this.refit(false);
  }

  saveSvg() {
    this.show(this.position, 0);
    const { backgroundColor } = getComputedStyle(this.element);
    const name = `mrviz-${this.story.hasRounds ? `round-${this.round + 1}-` : ""}${this.element.dataset.step}.svg`;
    const picture = this.overview.element.hidden ? null : this.overview.drawing?.element;
    downloadSvg(this.figure.element, backgroundColor, this.controls.caption.textContent, name, picture);
  }
}
