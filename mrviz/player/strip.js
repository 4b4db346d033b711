// @ts-check
// The strip above the figure: one button for each round, or a list if those do not fit.
import { html, withCommas } from "./dom.js";
import { counted } from "./story.js";

/** How much the buttons say, from most to least. Only the last takes anything from the open round's. */
const DETAILS = ["counters", "size", "name", "number", "bare"];

export class Strip {
  /** The button of the open round. @type {HTMLElement | null} */
  current = null;

  /** @param {(round: number) => void} open @param {() => void} toggle */
  constructor(open, toggle) {
    this.open = open;
    this.list = html("div", { class: "rounds", role: "group", "aria-label": "Rounds" });
    this.picker = html("select", { "aria-label": "Round", onchange: () => this.open(this.picker.selectedIndex) });
    /** @param {string} sign @param {string} label @param {number} by */
    const arrow = (sign, label, by) =>
      html("button", { type: "button", "aria-label": label, onclick: () => this.open(this.picker.selectedIndex + by) }, sign);
    this.earlier = arrow("‹", "The round before", -1);
    this.later = arrow("›", "The round after", 1);
    this.compact = html("div", { class: "round-picker", hidden: "" }, this.earlier, this.picker, this.later);
    this.toggle = html("button", { type: "button", onclick: toggle });
    this.element = html("div", { class: "strip", hidden: "" }, this.list, this.compact, this.toggle);
  }

  /** @param {import("./story.js").Story | null} story @param {string} overview  what the toggle shows */
  load(story, overview) {
    this.element.hidden = !story?.hasRounds;
    this.toggle.textContent = overview;
    const buttons = (story?.hasRounds ? story.rounds : []).map(({ name, shuffled, counters, scene }, n) => {
      const size = shuffled === null ? (scene.failed ? "failed" : "") : `${withCommas(shuffled)} shuffled`;
      const facts = counters.map(([counter, value]) => `${counter}: ${counted(value)}`);
      const title = html("span", {}, html("b", {}, `${n + 1}`, html("em", {}, `. ${name}`)), html("i", {}, size));
      const about = [`${n + 1}. ${name}`, size, ...facts].filter(Boolean).join("\n");
      return html("button", { type: "button", onclick: () => this.open(n), title: about, "aria-label": about }, title, html("small", {}, facts.join(" · ")));
    });
    this.list.replaceChildren(...buttons);
    const titles = (story?.hasRounds ? story.rounds : []).map(({ name }, n) => `${n + 1} of ${buttons.length}: ${name}`);
    this.picker.replaceChildren(...titles.map((title) => html("option", {}, title)));
  }

  /** @param {number} round @param {string[][] | undefined} traced  each round's chips on the traced path */
  update(round, traced) {
    /** @type {HTMLElement[]} */
    const buttons = [...this.list.children];
    buttons.forEach((button, n) => {
      button.setAttribute("aria-current", n === round ? "step" : "false");
      button.classList.toggle("traced", Boolean(traced?.[n].length));
    });
    if (buttons[round] === this.current) return;
    this.current = buttons[round];
    this.picker.selectedIndex = round;
    this.earlier.disabled = round === 0;
    this.later.disabled = round === buttons.length - 1;
    this.fit();
  }

  /** Say as much of each round as there is room for. If even the numbers have none, show the list. */
  fit() {
    const { list, compact, current } = this;
    if (!current) return;
    // While the buttons are measured, the list takes no room. It is not hidden, or it would lose the focus.
    list.hidden = false;
    compact.style.position = "absolute";
    const fits = DETAILS.some((detail) => {
      list.dataset.detail = detail;
      return list.scrollWidth <= list.clientWidth;
    });
    compact.style.position = "";
    list.hidden = !fits;
    compact.hidden = fits;
  }
}
