// @ts-check
// The tables beside the timeline, which change with its time, and the buttons that open them.
import { html, largest } from "./dom.js";
import { fitText, overflows } from "./fitting.js";

/**
 * @typedef {{since: number, every: number}} Stopwatch  it starts again each `every` seconds, unless that is 0
 * @typedef {[time: number, cells: (string | Stopwatch)[], tone: string]} Change  what a row says from then on
 * @typedef {[time: number, text: string, tone: string]} Note
 * @typedef {{columns: string[], rows: Change[][], notes: Note[], more: boolean}} RoundTable  `more` if rows are left out
 * @typedef {{name: string, title: string, rounds: RoundTable[]}} TimedTable  as mrviz/views/cluster/tables sends it
 */

export class TimedTables {
  /** @type {TimedTable[]} */
  tables = [];
  /** The name of the open table, or "". It outlives a timeline that lacks that table. */
  open = "";
  /** @type {RoundTable | undefined} */
  drawn;
  /** @type {HTMLElement[]} */
  rows = [];

  /** @param {() => void} switched  called when the user has opened or closed a table */
  constructor(switched) {
    this.switched = switched;
    this.buttons = html("div", { class: "table-buttons", role: "group", "aria-label": "Tables" });
    this.element = html("div", { class: "timed-table", hidden: "", role: "region", tabindex: 0 });
    this.note = html("p");
  }

  /** @param {TimedTable[]} tables */
  load(tables) {
    const names = (/** @type {TimedTable[]} */ some) => some.map(({ name }) => name).join();
    // New buttons would take the focus from the one that was just pressed.
    if (names(tables) !== names(this.tables)) {
      this.buttons.replaceChildren(...tables.map(({ name, title }) => html("button", { value: name, onclick: () => this.toggle(name) }, title)));
    }
    this.tables = tables;
  }

  /** @param {string} name */
  toggle(name) {
    this.open = name === this.open ? "" : name;
    this.switched();
  }

  /** @param {number} round  its index @param {number} time */
  show(round, time) {
    for (const button of this.buttons.children) button.setAttribute("aria-pressed", button.value === this.open);
    const table = this.tables.find(({ name }) => name === this.open);
    const contents = table?.rounds[round];
    this.element.hidden = !contents;
    if (!table || !contents) return;
    const isNew = contents !== this.drawn;
    if (isNew) this.draw(table.title, contents);
    const [, text = "", tone = ""] = latest(contents.notes, time) ?? [];
    setText(this.note, text);
    this.note.className = tone;
    contents.rows.forEach((changes, n) => showRow(this.rows[n], latest(changes, time), time));
    if (isNew) this.fit();
  }

  /** @param {string} title @param {RoundTable} contents */
  draw(title, contents) {
    const { columns, rows, notes, more } = (this.drawn = contents);
    this.rows = rows.map(() => html("tr", {}, ...columns.map(() => html("td"))));
    // The longest note and each column's longest text keep their room, so that nothing jumps.
    const room = (/** @type {string[]} */ texts) => {
      const most = largest(texts.map(({ length }) => length));
      return texts.find(({ length }) => length === most);
    };
    const heads = columns.map((name, n) => html("th", { scope: "col", "data-room": room(rows.flat().map(([, cells]) => cellText(cells[n], 0))) }, name));
    this.element.setAttribute("aria-label", title);
    this.element.replaceChildren(
      html("div", { class: "about-table", "data-room": room(notes.map(([, text]) => text)) }, this.note),
      html("table", {}, html("thead", {}, html("tr", {}, ...heads)), html("tbody", {}, ...this.rows)),
      more ? html("p", {}, `Only the first ${rows.length} rows are shown.`) : "",
    );
  }

  /** Shrinks the text if that makes the whole table show. A longer table scrolls. */
  fit() {
    fitText(this.element);
    if (overflows(this.element)) this.element.style.fontSize = "";
  }
}

/** @template {Change | Note} Item @param {Item[]} items @param {number} time */
const latest = (items, time) => items.findLast(([at]) => at <= time);

/** @param {HTMLElement} row @param {Change | undefined} change @param {number} time */
function showRow(row, change, time) {
  const [, cells = [], tone = "absent"] = change ?? [];
  row.className = tone;
  [...row.children].forEach((cell, n) => setText(cell, cellText(cells[n] ?? "", time)));
}

/** @param {string | Stopwatch} cell @param {number} time */
function cellText(cell, time) {
  if (typeof cell === "string") return cell;
  const elapsed = Math.max(0, time - cell.since);
  return `${Math.floor(cell.every ? elapsed % cell.every : elapsed)} s`;
}

/** @param {Element} element @param {string} text */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
