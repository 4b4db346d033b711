// @ts-check
// The strip above the figure: one button for each round.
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
    this.toggle = html("button", { type: "button", onclick: toggle });
    this.element = html("div", { class: "strip", hidden: "" }, this.list, this.toggle);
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
    this.fit();
  }

  /** Say as much of each round as there is room for. If even the numbers have none, scroll to the open round. */
  fit() {
    const { list, current } = this;
    if (!current) return;
    for (const detail of DETAILS) {
      list.dataset.detail = detail;
      if (list.scrollWidth <= list.clientWidth) break;
    }
    list.scrollLeft = current.offsetLeft + (current.offsetWidth - list.clientWidth) / 2;
  }
}
