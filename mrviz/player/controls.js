// The buttons, the caption and the counters around the figure.
import { html, svg, withCommas } from "./dom.js";

const ICONS = {
  back: "M11 3 5 8l6 5z M3 3h1.6v10H3z",
  forward: "m5 3 6 5-6 5z M11.4 3H13v10h-1.6z",
  play: "m4.5 2.5 9 5.5-9 5.5z",
  pause: "M4 3h3v10H4z M9 3h3v10H9z",
};
const SPEEDS = [0.5, 1, 2, 4];
const MOST_REDUCERS = 64;
const MOST_BUTTONS = 8;

export const icon = (name) =>
  svg("svg", { viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: ICONS[name] }));
export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, label);
export const iconButton = (name, label, onclick) =>
  button(icon(name), onclick, { class: "round", "aria-label": label, title: label });
const tickBox = (label, onchange) => {
  const box = html("input", { type: "checkbox", onchange: () => onchange(box.checked) });
  return [box, html("label", {}, box, label)];
};

export class Controls {
  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
    this.back = iconButton("back", "Back", () => player.stepBy(-1));
    this.forward = iconButton("forward", "Forward", () => player.stepBy(1));
    this.play = button("", () => player.togglePlay(), { class: "play" });
    this.steps = html("div", { class: "steps", role: "group", "aria-label": "Steps" });
    this.caption = html("p", { class: "caption", "aria-live": "polite", tabindex: -1 });
    this.captions = html("div", { class: "captions" }, this.caption);
    this.notice = html("p", { class: "notice", role: "status" });
    this.send = html("div", { class: "send" });
    this.counters = html("dl", { class: "counters" });
    this.top = html("div", { class: "top" }, this.back, this.play, this.forward, this.steps, (this.dials = this.settings()));
    this.middle = html("div", { class: "middle" }, this.captions, this.send, this.counters);
    this.bottom = this.footer();
  }

  /** Shown where the app's own settings are not: in an exported page and when presenting. */
  settings() {
    const change = (name, value) => this.player.hooks.change({ [name]: value });
    const by = (step) => () => change("by", step);
    this.fewer = button("−", by(-1), { class: "round", "aria-label": "Fewer reducers" });
    this.more = button("+", by(1), { class: "round", "aria-label": "More reducers" });
    this.reducers = html("output");
    [this.combiner, this.combinerLabel] = tickBox("Combiner", (on) => change("combiner", on));
    return html("div", { class: "settings" }, this.fewer, this.reducers, this.more, this.combinerLabel);
  }

  footer() {
    const { player } = this;
    const oninput = () => player.jumpTo(Number(this.scrub.value));
    this.scrub = html("input", { type: "range", min: 0, "aria-label": "Position", oninput });
    const [byCall, byCallLabel] = tickBox("One call at a time", (on) => player.setByCall(on));
    this.byCall = byCall;
    const speeds = SPEEDS.map((n) => html("option", { value: n, selected: n === 1 ? "" : null }, `${n}×`));
    const speed = html("select", { onchange: () => (player.speed = Number(speed.value)) }, ...speeds);
    this.note = html("p", { class: "note" });
    this.present = button("Present", () => player.togglePresenting());
    const save = button("Save SVG", () => player.saveSvg(), { class: "save" });
    this.unpin = button("Clear the path (Escape)", () => player.escape(), { class: "unpin", hidden: "" });
    const pace = html("label", { class: "pace" }, "Speed", speed);
    return html("div", { class: "bottom" }, this.scrub, byCallLabel, pace, this.note, this.unpin, save, this.present);
  }

  /** Without a scene the settings still work, so that there is a way back to a run. */
  offer(scene, settings, notice) {
    const { least = 0, most = MOST_REDUCERS, combiner = true, reducers = scene?.reducerCount } = settings ?? {};
    Object.assign(this.notice, { textContent: notice, hidden: !notice });
    this.dials.hidden = !settings;
    this.reducers.textContent = `${reducers} reducer${reducers === 1 ? "" : "s"}`;
    this.fewer.disabled = reducers <= least;
    this.more.disabled = reducers >= most;
    this.combiner.checked = Boolean(scene?.combines);
    this.combinerLabel.hidden = !combiner;
    this.combiner.disabled = !combiner || !reducers;
  }

  /** @param {import("./types.js").Scene} scene */
  load(scene, welcome) {
    // Unseen copies make room for the longest caption, so that the figure keeps its size.
    const texts = scene.steps.map(({ name, caption }) => (name === "output" && welcome ? `${welcome} ` : "") + caption);
    for (const old of this.captions.querySelectorAll("[data-text]")) old.remove();
    this.captions.append(...texts.map((text) => html("p", { "data-text": text, "aria-hidden": true })));
    const titles = scene.steps.map((step) => step.title);
    if (titles.join() !== [...this.steps.children].map((child) => child.textContent).join()) {
      const goTo = (step) => () => this.player.goByHand({ step, call: null });
      this.steps.replaceChildren(...titles.map((title, n) => button(title, goTo(n))));
    }
    const counter = (name) => html("div", {}, html("dt", {}, name), html("dd"));
    if (!this.counters.children.length) this.counters.append(...scene.counters.map(counter));
    scene.counters.forEach((name, n) => (this.counters.children[n].firstChild.textContent = name));
  }

  update() {
    const { scene, position, playing, byCall } = this.player;
    const [positions, index] = [this.player.positions(), this.player.index()];
    const step = scene.steps[position.step];
    this.play.replaceChildren(icon(playing ? "pause" : "play"), playing ? "Pause" : "Play");
    this.back.setAttribute("aria-disabled", index === 0 && !this.player.hasRound(-1));
    this.forward.setAttribute("aria-disabled", index === positions.length - 1 && !this.player.rewinds() && !this.player.hasRound(1));
    [...this.steps.children].forEach((child, n) => {
      child.setAttribute("aria-current", n === position.step ? "step" : "false");
    });
    const current = this.steps.children[position.step];
    this.steps.scrollLeft = current.offsetLeft + (current.offsetWidth - this.steps.clientWidth) / 2;
    Object.assign(this.scrub, { max: positions.length - 1, value: index });
    this.scrub.setAttribute("aria-valuetext", step.title);
    this.byCall.checked = byCall;
    (step.calls[position.call] ?? step).counters.forEach((count, n) => {
      const shown = this.counters.children[n].lastChild;
      const text = count === null ? "–" : withCommas(count);
      shown.classList.toggle("ticked", count !== null && shown.textContent !== text);
      shown.textContent = text;
    });
  }

  /** @param {string} text @param {string} [assign]  a key that can be sent to another reducer */
  say(text, failed, assign) {
    if (this.caption.textContent !== text) this.caption.textContent = text;
    this.caption.classList.toggle("failure", failed);
    const count = assign === undefined ? 0 : this.player.scene.reducerCount;
    this.counters.hidden = count > 0;
    if (this.offered === `${count} ${assign}`) return;
    this.offered = `${count} ${assign}`;
    this.send.replaceChildren(...(count ? ["Send to reducer", ...this.targets(assign, count)] : []));
  }

  /** A button for each reducer or, where that would be too many, a list. */
  targets(key, count) {
    const send = (partition) => this.player.hooks.change({ assign: [key, partition] });
    const partitions = [...Array(count).keys()];
    if (count > MOST_BUTTONS) {
      const options = [html("option", { hidden: "" }), ...partitions.map((n) => html("option", {}, String(n)))];
      const onchange = ({ target }) => send(Number(target.value));
      return [html("select", { "aria-label": "Send to reducer", onchange }, ...options)];
    }
    return partitions.map((n) =>
      button(String(n), () => send(n), { class: `round p${n % 8}`, "aria-label": `Send to reducer ${n}` }),
    );
  }
}
