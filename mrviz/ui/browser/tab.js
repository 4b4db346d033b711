// @ts-check
// The browser's side of the exchange with the server. mrviz/ui/messages.py is the other side.
//
// All that a user does is a numbered action. Each message to the server lists the actions that no
// acknowledgement has covered, and repeats the last acknowledgement. So any one message is enough for
// a server to go on, whichever messages were lost and whether or not it was restarted.
import { Address } from "./address.js";
import { DraftStore } from "./draft_store.js";
import { InputStore } from "./input_store.js";
import { SavedState } from "./saved_state.js";

/**
 * @template Data
 * @typedef {object} Component  what a host hands to a component's module
 * @property {Data} data
 * @property {HTMLElement} parentElement
 */

/**
 * @typedef {object} Channel  a host's way to the session
 * @property {(message: object) => void} send
 * @property {(input: object) => void} upload
 */

/**
 * @typedef {object} ServerAck
 * @property {number} serial  of the message that it answers
 * @property {number} done  the last action that was applied
 * @property {string | null} address  null until a page is open
 * @property {string} entry  the address without the step
 * @property {Record<string, string>} saved
 * @property {string[]} finished
 * @property {string | null} needs  the id of a stored input that the next action waits for
 */

const LARGE_WINDOW = "(min-width: 1600px) and (min-height: 800px), (min-width: 1000px) and (min-height: 1100px)";
const flags = document.documentElement.dataset;

export class Tab {
  /** @type {{n: number, name: string, value: string}[]} */
  actions = [];
  /** @type {Channel | null} */
  channel = null;
  /** @type {{done: number, address: string | null}} */
  last = { done: 0, address: null };
  /** The input that was last uploaded, and the serial of the message that followed it. */
  upload = { id: "", serial: 0 };
  count = 0;
  serial = 0;
  /** The action that opened the latest page, and the latest action that the screen shows. */
  opened = 0;
  shown = 0;
  large = matchMedia(LARGE_WINDOW).matches;

  /** @param {URL} root  the app's first page @param {string} [suffix]  what follows a page's path in its URL */
  constructor(root, suffix = "") {
    this.saved = new SavedState(this.cannotStore);
    this.drafts = new DraftStore(this.cannotStore);
    this.inputs = new InputStore(this.cannotStore);
    this.address = new Address(root, suffix, (arrival, address) => this.open(arrival, address));
    this.open(this.address.arrival, this.address.current());
    if (this.address.unsent) this.act(this.address.unsent.name, this.address.unsent.value);
  }

  cannotStore() {
    flags.unstored = "";
  }

  /** @param {string} arrival @param {string} address */
  open(arrival, address) {
    this.opened = this.add(`open.${arrival}`, address);
  }

  /**
   * @param {string} name @param {string} value
   * @returns {number | null} its number, or null if it was meant for a page that is on its way out
   */
  act(name, value) {
    return this.shown < this.opened && !name.startsWith("text") ? null : this.add(name, value);
  }

  /** @param {string} name @param {string} value */
  add(name, value) {
    if (name === "position" && this.actions.at(-1)?.name === name) this.actions.pop();
    this.actions.push({ n: ++this.count, name, value });
    this.post();
    return this.count;
  }

  post() {
    const { actions, last, large, saved, inputs } = this;
    const stored = { saved: saved.entries, finished: saved.finished, inputs: inputs.titles() };
    this.channel?.send({ serial: ++this.serial, actions, ...last, large, ...stored });
    this.showBusy();
  }

  showBusy() {
    // The site can show a page before Python has answered the action that opens it.
    const waiting = this.actions.filter(({ n, name }) => n > this.shown || !name.startsWith("open."));
    if (!waiting.length) delete flags.busy;
    else flags.busy = waiting.every(({ name }) => name === "position") ? "step" : "run";
  }

  /** @param {number} done  the action that a part of the page has just been drawn for */
  show(done) {
    this.shown = Math.max(this.shown, done);
  }

  /** @param {ServerAck} ack */
  receive({ serial, done, address, entry, saved, finished, needs }) {
    this.show(done);
    this.last = { done, address };
    if (this.actions.some(({ n, value }) => n <= done && value === this.address.unsent?.value)) this.address.noteUnsent(null);
    this.actions = this.actions.filter(({ n }) => n > done);
    this.saved.write(saved, finished);
    if (address !== null && !this.actions.length) this.address.write(address, entry);
    if (needs && (needs !== this.upload.id || serial >= this.upload.serial)) this.sendInput(needs);
    this.showBusy();
  }

  /** Uploads a stored input. It is too large for every message, so it goes again only if it is lost. @param {string} id */
  async sendInput(id) {
    this.upload = { id, serial: Infinity };
    const files = await this.inputs.encoded(id);
    this.channel?.upload({ id, files });
    this.post();
    this.upload = { id, serial: this.serial };
  }
}
