// @ts-check
// "Line by line": which call is open, and what the figure shows at each of its steps.
import { html } from "./dom.js";
import { LinesPanel } from "./lines_panel.js";

/**
 * One call, as mrviz/views/figure/line_by_line.py sends it.
 * @typedef {object} RecordedCall
 * @property {string} id
 * @property {LineStep[]} [steps]  missing if the run has no such call, and empty if it could not be recorded
 * @property {string} title
 * @property {string} place  such as "Call 3 of 300"
 * @property {string} previous  the id of the call before it, or ""
 * @property {string} next
 * @property {string} note
 * @property {number} limit  on the steps of a recording
 * @property {number | null} failsAt  the step at which the job fails
 * @property {number[]} code  the numbers of the job's lines to show
 * @property {boolean} isScript
 * @property {string[]} values  the first that it is given. For a script, they are lines
 * @property {number} valueCount
 * @property {string[]} writes  the first pairs that it writes
 * @property {Made[]} made  what the figure's step had done before the call
 * @property {string[][]} inputChips  for each line or value that it is given
 * @property {string[][]} outputChips  for each pair that it writes
 *
 * @typedef {object} LineStep  a statement, and how things stood once it had run
 * @property {[number, number]} lines  the statement's first and last
 * @property {string} caption
 * @property {string} function
 * @property {[name: string, text: string, isChanged: boolean, was: string][]} variables
 * @property {number} read  how many values have been read so far
 * @property {number} written  how many pairs have been written so far
 * @property {string[]} printed  by this step
 *
 * @typedef {{inputs: string[], outputs: string[]}} Made  the chips that a call read and wrote
 */

/** The round and the step in a call's id. model/call_id.py has its form. @param {string} id */
export function placeOf(id) {
  const [round, step] = id.split(".");
  return { round: Number(round), step };
}

export class LineByLine {
  /** The id of the call that is open, or "". */
  id = "";
  /** That call's recording, once it has come. @type {RecordedCall | null} */
  call = null;
  /** The last recording that the server sent, as JSON and parsed. @type {{text: string, call: RecordedCall | null}} */
  sent = { text: "null", call: null };
  /** The step on show. Until the recording has come, it counts the steps that were asked for. */
  line = 0;

  /** @param {import("./lines_panel.js").PanelHooks & {toggle: () => void}} hooks */
  constructor(hooks) {
    this.panel = new LinesPanel(hooks);
    const title = "Step through the job's own code in one call, and watch its variables.";
    this.button = html("button", { type: "button", class: "by-line", title, onclick: hooks.toggle }, "Line by line");
    this.open("");
  }

  /** Open a call, or close with "". @param {string} id */
  open(id) {
    if (id !== this.id) Object.assign(this, { id, call: null, line: 0 });
    this.button.setAttribute("aria-expanded", String(Boolean(id)));
    this.panel.element.hidden = !id;
    if (!id) this.panel.clear();
    const { call } = this.sent;
    if (call?.id !== id || !call.steps || call === this.call) return;
    const asked = this.call ? 0 : this.line;
    this.line = Math.max(0, Math.min((call.failsAt ?? 0) + asked, call.steps.length - 1));
    this.call = call;
  }

  /**
   * Take what the server sent.
   * @param {string} text  a RecordedCall or null, as JSON
   * @param {string | null | undefined} id  of the call that should be open
   * @param {boolean} isNewRun  whether the figure's scene has changed too
   * @returns {boolean} whether the open call is gone from the run, or the page has closed it
   */
  receive(text, id, isNewRun) {
    if (text !== this.sent.text) this.sent = { text, call: JSON.parse(text) };
    const { call } = this.sent;
    return call ? call.id === id && !call.steps : isNewRun;
  }

  /** One position for each step of the call. @param {number} step  of the figure */
  positions(step) {
    return Array.from({ length: this.call?.steps?.length || 1 }, (_, line) => ({ step, call: null, line }));
  }

  /**
   * What the figure shows at the current step. Null while there is no recording.
   * @returns {{caption: string, hasFailed: boolean, made: Made[], own: Made, latest: string[], wanted: string[]} | null}
   */
  current() {
    const { call, line } = this;
    const step = call?.steps?.[line];
    if (!call || !step) return null;
    const before = call.steps?.[line - 1] ?? { read: 0, written: 0 };
    /** @param {string[][]} chips @param {number} start @param {number} stop */
    const between = (chips, start, stop) => [...new Set(chips.slice(start, stop).flat())];
    // A script is given all its task's lines, so only those that it has read count as its input.
    const inputs = between(call.inputChips, 0, call.isScript ? step.read : Infinity);
    const own = { inputs, outputs: between(call.outputChips, 0, step.written) };
    const latest = [...between(call.outputChips, before.written, step.written), ...between(call.inputChips, before.read, step.read)];
    const made = own.outputs.length ? [...call.made, own] : call.made;
    // If a box has no room for all its chips, these are the ones to show.
    const lastRead = between(call.inputChips, Math.max(0, step.read - 1), Math.max(1, step.read));
    const wanted = [...lastRead, ...between(call.outputChips, Math.max(0, step.written - 1), step.written)];
    return { caption: step.caption, hasFailed: line === call.failsAt, made, own, latest, wanted };
  }

  /** @param {[string, string][][]} source  the job's lines, as pieces with their CSS classes */
  show(source) {
    if (this.id) this.panel.show(this.call, this.line, source);
  }
}
