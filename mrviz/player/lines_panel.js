// @ts-check
// The panel of "Line by line": the code, the variables, and what the call has read and written.
import { html, withCommas } from "./dom.js";
import { noteLongestLine } from "./listing.js";

const MOST_LISTED = 10;
const WAITING = "Running this call again, to record its steps…";

/**
 * @typedef {import("./lines.js").RecordedCall} RecordedCall
 * @typedef {import("./lines.js").LineStep} LineStep
 * @typedef {object} PanelHooks
 * @property {(count: number) => void} stepBy
 * @property {(id: string) => void} open  another call
 * @property {() => void} close
 */

/** @param {string} label @param {() => void} onclick @param {Record<string, string>} [more] */
const button = (label, onclick, more = {}) => html("button", { type: "button", onclick, ...more }, label);
/** @param {HTMLElement} control @param {unknown} isEnabled */
const enable = (control, isEnabled) => control.setAttribute("aria-disabled", String(!isEnabled));

export class LinesPanel {
  /** The call that is drawn. @type {RecordedCall | null} */
  call = null;
  /** The row of each line of code, by its number. @type {Map<number, HTMLElement>} */
  rows = new Map();

  /** @param {PanelHooks} hooks */
  constructor({ stepBy, open, close }) {
    /** @param {string} sign @param {string} label @param {"previous" | "next"} which */
    const otherCall = (sign, label, which) =>
      button(sign, () => this.call?.[which] && open(this.call[which]), { class: "round", "aria-label": label, title: label });
    this.previousCall = otherCall("‹", "Previous call", "previous");
    this.nextCall = otherCall("›", "Next call", "next");
    this.previous = button("Previous line", () => stepBy(-1));
    this.next = button("Next line", () => stepBy(1), { class: "main" });
    this.title = html("h3");
    this.place = html("span");
    this.count = html("span", { class: "count" });
    this.note = html("p", { class: "remark", role: "status" });
    this.said = html("p", { class: "step-caption", "aria-live": "polite" });
    this.code = html("pre", { tabindex: 0, "aria-label": "The code of this call" });
    this.state = html("div", { class: "state", tabindex: 0, role: "group", "aria-label": "Variables, input and output" });
    const closer = button("×", close, { class: "round", "aria-label": "Close", title: "Close (Escape)" });
    this.calls = html("div", { class: "calls" }, this.previousCall, this.place, this.nextCall);
    this.stepper = html("div", { class: "stepper" }, this.previous, this.next, this.count);
    const head = html("header", {}, this.title, this.calls, closer);
    const both = html("div", { class: "both" }, this.code, this.state);
    this.element = html("aside", { class: "lines" }, head, this.stepper, this.said, this.note, both);
  }

  clear() {
    this.call = null;
  }

  /** @param {RecordedCall | null} call @param {number} line @param {[string, string][][]} source */
  show(call, line, source) {
    this.element.classList.toggle("waiting", !call);
    if (!call && this.call) return; // the last call stays, dimmed, until the next has come
    if (!call || call !== this.call || source !== this.source) this.load(call, source);
    const steps = call?.steps ?? [];
    const step = steps[line];
    this.element.classList.toggle("empty", !step);
    if (!call || !step) return;
    enable(this.previous, line > 0);
    enable(this.next, line < steps.length - 1);
    this.count.title = `Up to ${withCommas(call.limit)} steps of a call are recorded.`;
    this.count.replaceChildren(`Step ${withCommas(line + 1)} of ${withCommas(steps.length)}`);
    this.said.textContent = step.caption;
    this.element.classList.toggle("failing", line === call.failsAt);
    this.state.replaceChildren(...stateRows(call, step, steps[line - 1]));
    this.markLines(step.lines);
    keepInView(this.state, this.state.querySelector(".changed") ?? this.state.querySelector(".latest"));
  }

  /** @param {RecordedCall | null} call @param {[string, string][][]} source */
  load(call, source) {
    this.call = call;
    this.source = source;
    this.title.textContent = this.title.title = call?.title ?? "";
    this.place.textContent = call?.place ?? "";
    this.calls.hidden = !call?.place;
    enable(this.previousCall, call?.previous);
    enable(this.nextCall, call?.next);
    this.note.textContent = call ? call.note : WAITING;
    this.rows.clear();
    for (const number of call?.code ?? []) {
      const pieces = (source[number - 1] ?? []).map(([css, text]) => html("span", { class: css }, text));
      const css = this.rows.size && !this.rows.has(number - 1) ? "after-gap" : null;
      this.rows.set(number, html("div", { class: css }, html("i", {}, String(number)), html("code", {}, ...pieces)));
    }
    noteLongestLine(this.code, [...this.rows.keys()].map((number) => source[number - 1] ?? []));
    this.code.replaceChildren(...this.rows.values());
  }

  /** @param {[number, number]} lines */
  markLines([first, last]) {
    for (const [number, row] of this.rows) {
      row.classList.toggle("current", first <= number && number <= last);
      if (number === first) row.setAttribute("aria-current", "step");
      else row.removeAttribute("aria-current");
    }
    keepInView(this.code, this.rows.get(first));
  }
}

/** Scroll a box, and never the page, so that something in it shows. @param {HTMLElement} box @param {Element | null | undefined} inner */
function keepInView(box, inner) {
  if (!inner) return;
  const [outer, own] = [box.getBoundingClientRect(), inner.getBoundingClientRect()];
  if (own.top < outer.top || own.bottom > outer.bottom) box.scrollTop += own.top - outer.top - Math.max(0, outer.height - own.height) / 2;
}

/** @param {RecordedCall} call @param {LineStep} step @param {LineStep | undefined} before */
function stateRows(call, step, before) {
  /** @param {string} title @param {string} css @param {...(Node | string)} content */
  const row = (title, css, ...content) => html("section", { class: css }, html("h4", {}, title), html("div", {}, ...content));
  const none = (/** @type {string} */ text) => html("em", {}, text);
  const variables = step.variables.length ? [html("dl", {}, ...step.variables.map(variableRow))] : [none("none yet")];
  const rows = [row("Variables", "variables", ...variables)];
  if (call.valueCount) {
    const title = `${call.isScript ? "Lines" : "Values"} read: ${withCommas(step.read)} of ${withCommas(call.valueCount)}`;
    rows.push(row(title, "read", ...listed(call.values, before?.read ?? 0, step.read, call.valueCount)));
  }
  const written = listed(call.writes, before?.written ?? 0, step.written, step.written);
  rows.push(row("Written so far", "written", ...(written.length ? written : [none("nothing")])));
  if (step.printed.length) rows.push(row("This line printed", "printed", ...step.printed.map((text) => html("samp", { class: "latest" }, text))));
  return rows;
}

/** @param {LineStep["variables"][number]} variable */
function variableRow([name, text, isChanged, was]) {
  const change = isChanged ? [html("small", {}, was && was !== text ? `changed, was ${was}` : was ? "changed" : "new")] : [];
  return html("div", { class: isChanged ? "changed" : null }, html("dt", {}, name), html("dd", {}, html("code", {}, text), ...change));
}

/**
 * The items near the latest. Those from `start` to `stop` are this step's, and later ones are still to come.
 * @param {string[]} texts  of the first items @param {number} start @param {number} stop @param {number} total
 */
function listed(texts, start, stop, total) {
  const known = Math.min(total, texts.length);
  const first = Math.max(0, Math.min(stop - MOST_LISTED + 2, known - MOST_LISTED));
  const shown = texts.slice(first, Math.min(known, first + MOST_LISTED));
  const items = shown.map((text, n) => {
    const css = first + n >= stop ? "to-come" : first + n >= start ? "latest" : null;
    return html("code", { class: css, title: css === "to-come" ? "Not read yet" : null }, text);
  });
  const rest = total - first - shown.length;
  return [
    ...(first ? [html("em", {}, `${withCommas(first)} earlier`)] : []),
    ...items,
    ...(rest ? [html("em", {}, `${withCommas(rest)} more`)] : []),
  ];
}
