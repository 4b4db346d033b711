// @ts-check
// The job's code beside the figure, with the lines that the step calls lit.
import { html, largest, sum } from "./dom.js";

/**
 * Tells the style sheet how long the longest line in a block is, so that its font can shrink to fit.
 * @param {HTMLElement} block @param {[string, string][][]} lines  each as pieces with their CSS classes
 */
export function noteLongestLine(block, lines) {
  const lengths = lines.map((pieces) => sum(pieces.map(([, text]) => text.length)));
  block.style.setProperty("--longest", String(largest(lengths)));
  return block;
}

export class Listing {
  constructor() {
    this.note = html("p");
    this.lines = html("pre", { tabindex: 0, "aria-label": "The job's code" });
    this.element = html("aside", { class: "listing" }, this.note, this.lines);
  }

  /** @param {[string, string][][]} source  each line, as pieces with their CSS classes */
  load(source) {
    const rows = source.map((pieces, n) => {
      const code = pieces.map(([css, text]) => html("span", { class: css }, text));
      return html("div", {}, html("i", {}, String(n + 1)), html("code", {}, ...code));
    });
    this.lines.replaceChildren(...rows);
  }

  /** @param {{lines: number[], note: string}} runs */
  light({ lines, note }) {
    this.note.textContent = note;
    /** @type {HTMLElement[]} */
    const rows = [...this.lines.children];
    rows.forEach((row, n) => row.classList.toggle("called", lines.includes(n + 1)));
    if (!lines.length) {
      // Past the imports, if nothing has been lit yet.
      this.lines.scrollTop ||= rows.find((row) => row.querySelector(".name"))?.offsetTop ?? 0;
      return;
    }
    const [first, last] = [rows[lines[0] - 1], rows[lines[lines.length - 1] - 1]];
    const height = last.offsetTop + last.offsetHeight - first.offsetTop;
    this.lines.scrollTop = first.offsetTop - Math.max(0, this.lines.clientHeight - height) / 2;
  }
}
