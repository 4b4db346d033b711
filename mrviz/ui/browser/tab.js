// @ts-check
// This browser tab's side of the talk with the server. docs/architecture.md describes it.
//
// All that a user does is a numbered action. Each letter to the server lists the actions that no
// receipt has covered, and says what the last receipt said. So any one letter is enough for a
// server to go on, whichever letters were lost and whether or not it was restarted.
import { Address } from "./address.js";
import { followConnection } from "./connection.js";
import { Memory } from "./memory.js";
import { Shelf } from "./shelf.js";

/**
 * @template Data
 * @typedef {object} Component  what Streamlit hands to a component
 * @property {Data} data
 * @property {HTMLElement} parentElement
 * @property {(name: string, value: unknown) => void} setStateValue
 * @property {(name: string, value: unknown) => void} setTriggerValue
 */

/**
 * @typedef {object} Receipt
 * @property {number} serial  of the letter that it answers
 * @property {number} done  the last action that was taken
 * @property {string | null} address  null until a page is open
 * @property {string} entry  the address without the step
 * @property {Record<string, string>} memory
 * @property {string[]} finished
 * @property {string | null} wants  an input that the next action needs
 */

const LARGE_WINDOW = "(min-width: 1600px) and (min-height: 800px), (min-width: 1000px) and (min-height: 1100px)";
const flags = document.documentElement.dataset;

export class Tab {
  /** @type {{n: number, name: string, value: string}[]} */
  actions = [];
  /** @type {Component<unknown> | null} */
  inbox = null;
  /** @type {{done: number, address: string | null}} */
  last = { done: 0, address: null };
  parcel = { id: "", serial: 0 };
  count = 0;
  serial = 0;
  /** The action that opened the latest page, and the latest action that the screen shows. */
  opened = 0;
  shown = 0;
  large = matchMedia(LARGE_WINDOW).matches;

  /** @param {URL} root  the app's first page */
  constructor(root) {
    this.memory = new Memory(this.cannotStore);
    this.shelf = new Shelf(this.cannotStore);
    this.address = new Address(root, (arrival, address) => this.open(arrival, address));
    this.open(this.address.arrival, this.address.current());
    if (this.address.unsent) this.act("text", this.address.unsent);
    followConnection(() => this.post());
  }

  cannotStore() {
    flags.unstored = "";
  }

  /** @param {string} arrival @param {string} address */
  open(arrival, address) {
    this.opened = this.add("open", `${arrival} ${address}`);
  }

  /**
   * @param {string} name @param {string} value
   * @returns {number | null} its number, or null if it was meant for a page that is on its way out
   */
  act(name, value) {
    return this.shown < this.opened && name !== "text" ? null : this.add(name, value);
  }

  /** @param {string} name @param {string} value */
  add(name, value) {
    if (name === "place" && this.actions.at(-1)?.name === name) this.actions.pop();
    this.actions.push({ n: ++this.count, name, value });
    this.post();
    return this.count;
  }

  post() {
    const { actions, last, large, memory, shelf } = this;
    const stored = { memory: memory.entries, finished: memory.finished, kept: shelf.titles() };
    this.inbox?.setStateValue("letter", { serial: ++this.serial, actions, ...last, large, ...stored });
    this.showBusy();
  }

  showBusy() {
    if (!this.actions.length) delete flags.busy;
    else flags.busy = this.actions.every(({ name }) => name === "place") ? "step" : "run";
  }

  /** @param {number} done  the action that a part of the page has just been drawn for */
  show(done) {
    this.shown = Math.max(this.shown, done);
  }

  /** @param {Receipt} receipt */
  receive({ serial, done, address, entry, memory, finished, wants }) {
    this.show(done);
    this.last = { done, address };
    if (this.actions.some(({ n, value }) => n <= done && value === this.address.unsent)) this.address.noteUnsent(null);
    this.actions = this.actions.filter(({ n }) => n > done);
    this.memory.keep(memory, finished);
    if (address !== null && !this.actions.length) this.address.write(address, entry);
    if (wants && (wants !== this.parcel.id || serial >= this.parcel.serial)) this.deliver(wants);
    this.showBusy();
  }

  /** An input is too large to repeat in every letter, so it goes once, and again if it is lost. @param {string} id */
  async deliver(id) {
    this.parcel = { id, serial: Infinity };
    const files = await this.shelf.packed(id);
    this.inbox?.setTriggerValue("parcel", { id, files });
    this.post();
    this.parcel = { id, serial: this.serial };
  }
}
