// @ts-check
// The job's code beside the figure, with the lines that the step calls lit. Some jobs can also be
// read as another system writes them. views/listings.py makes those listings.
import { html, largest, sum } from "./dom.js";

/**
 * @typedef {[string, string][][]} Source  each line, as pieces with their CSS classes
 * @typedef {{lines: number[], note: string}} Lit
 * @typedef {{name: string, source: Source}} File
 * @typedef {{systems: Record<string, string>, chosen: string, listing: {files: File[], steps: Record<string, Lit>} | null}} Others
 */

/**
 * Tells the style sheet how long the longest line in a block is, so that its font can shrink to fit.
 * @param {HTMLElement} block @param {Source} lines
 */
export function noteLongestLine(block, lines) {
  const lengths = lines.map((pieces) => sum(pieces.map(([, text]) => text.length)));
  block.style.setProperty("--longest", String(largest(lengths)));
  return block;
}

/** One program, under a note on the current step. */
class Pane {
  /** @type {HTMLElement[]} */
  rows = [];
  /** @type {number[]} */
  lit = [];

  /** @param {string} title @param {string} label  for a screen reader */
  constructor(title, label) {
    this.title = html("b", {}, title);
    this.note = html("span");
    this.lines = html("pre", { tabindex: 0, "aria-label": label });
    this.element = html("aside", { class: "listing" }, html("p", {}, this.title, this.note), this.lines);
    new ResizeObserver(() => this.scroll()).observe(this.lines);
  }

  /** @param {File[]} files  their names are shown if there are several */
  load(files) {
    const blocks = files.map(({ source }) =>
      source.map((pieces, n) => {
        const code = pieces.map(([css, text]) => html("span", { class: css }, text));
        return html("div", {}, html("i", {}, String(n + 1)), html("code", {}, ...code));
      }),
    );
    this.rows = blocks.flat();
    const titled = files.flatMap(({ name }, n) => [html("h4", {}, name), ...blocks[n]]);
    this.lines.replaceChildren(...(files.length > 1 ? titled : this.rows));
    this.lines.scrollTop = 0;
  }

  /** @param {Lit} runs */
  light({ lines, note }) {
    this.note.textContent = note;
    this.lit = lines;
    this.rows.forEach((row, n) => row.classList.toggle("called", lines.includes(n + 1)));
    this.scroll();
  }

  /** Put the lit lines in the middle. If they do not all fit, start with the first. */
  scroll() {
    const { rows, lit, lines } = this;
    if (!lit.length) {
      // Past the imports, if nothing has been lit yet.
      lines.scrollTop ||= rows.find((row) => row.querySelector(".name"))?.offsetTop ?? 0;
      return;
    }
    const [first, last] = [rows[lit[0] - 1], rows[lit[lit.length - 1] - 1]];
    const height = last.offsetTop + last.offsetHeight - first.offsetTop;
    lines.scrollTop = first.offsetTop - Math.max(0, lines.clientHeight - height) / 2;
  }
}

export class Listings {
  /** @type {Others | null} */
  others = null;
  /** The system that was last asked for, which the server may not have sent yet. */
  wanted = "";

  /** @param {(system: string) => void} choose  "" is for none */
  constructor(choose) {
    this.choose = choose;
    this.own = new Pane("mrviz", "The job's code");
    this.other = new Pane("", "The same job in another system");
    this.picker = html("div", { class: "systems", role: "group", "aria-label": "The same job in" });
    this.element = html("div", { class: "listings" }, this.picker, this.own.element, this.other.element);
    this.offer(null);
  }

  /** @param {Source} source */
  load(source) {
    this.own.load([{ name: "", source }]);
    this.own.lit = [];
  }

  /** Offer the other systems, and show the chosen one. @param {Others | null} others */
  offer(others) {
    const isSame = JSON.stringify(others) === JSON.stringify(this.others);
    this.others = others;
    this.picker.hidden = !others;
    this.other.element.hidden = this.own.title.hidden = !others?.listing;
    this.element.classList.toggle("two", Boolean(others?.listing));
    if (!others || isSame) return;
    if (!this.picker.children.length) this.picker.append("The same job in", ...this.buttons(others.systems));
    for (const button of this.picker.children) {
      button.setAttribute("aria-pressed", String(button.getAttribute("value") === others.chosen));
    }
    this.wanted = others.chosen;
    this.other.title.textContent = others.systems[others.chosen] ?? "";
    this.other.load(others.listing?.files ?? []);
    this.other.lit = [];
  }

  /** A second press on a button closes its listing. @param {Record<string, string>} systems */
  buttons(systems) {
    return Object.entries(systems).map(([value, title]) => {
      const onclick = () => this.choose((this.wanted = value === this.wanted ? "" : value));
      return html("button", { type: "button", value, onclick }, title);
    });
  }

  /** @param {{name: string, runs: Lit}} step */
  light({ name, runs }) {
    this.own.light(runs);
    if (this.others?.listing) this.other.light(this.others.listing.steps[name]);
  }
}
