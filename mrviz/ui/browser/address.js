// @ts-check
// The only writer of the URL and of the browser's history.
import { isEmbedded } from "./embedding.js";

const RETRY_AFTER = 1000; // milliseconds

/** @typedef {{url: string, state: {entry?: string, unsent?: Unsent | null} | null}} Entry */
/** @typedef {{name: string, value: string}} Unsent  an action */

export class Address {
  /** An entry that the browser has refused for now. @type {Entry & {isNew: boolean} | null} */
  refused = null;
  retry = 0;
  /** Whether the next address finishes the current history entry, and makes no new one. */
  arriving = true;

  /**
   * @param {URL} root  the app's first page
   * @param {string} suffix  what follows a page's path in its URL: ".html" on the site
   * @param {(arrival: string, address: string) => void} open  called when the user goes somewhere
   */
  constructor(root, suffix, open) {
    this.root = root;
    this.suffix = suffix;
    // Only an entry that was written here has a state: this is a reload, or Back or Forward.
    this.arrival = history.state?.entry === undefined ? "link" : "return";
    /** The action for an input that is stored but not yet in use. A reload sends it. @type {Unsent | null} */
    this.unsent = history.state?.unsent?.name ? history.state.unsent : null;
    /** @param {string} arrival */
    const arrive = (arrival) => {
      this.arriving = true;
      document.querySelector(".mv-top")?.scrollIntoView();
      open(arrival, this.current());
    };
    /** @param {PopStateEvent} event */
    const travelled = (event) => {
      event.stopImmediatePropagation(); // or Streamlit would follow the URL too, and write it
      this.refused = null;
      arrive("return");
    };
    addEventListener("popstate", travelled, { capture: true });
    document.addEventListener("click", (event) => {
      const link = event.target instanceof Element ? event.target.closest("a[data-go]") : null;
      if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      if (this.arriving && link.href === this.latest().url) return;
      this.record({ url: link.href, state: null }, true);
      arrive("click");
    });
  }

  /** The URL from the app's first page on, such as "course?lesson=skew". */
  current() {
    const { pathname, search } = new URL(this.latest().url);
    return pathname.slice(this.root.pathname.length).replace(/(^index)?\.html$/, "") + search;
  }

  /** The reverse of `current`. The site's first page is named in full, as not every server lists it for a folder. @param {string} address */
  urlOf(address) {
    const withFile = address.replace(/^[^?]*/, (path) => (this.suffix ? (path || "index") + this.suffix : path));
    return new URL(`./${withFile}`, this.root).href;
  }

  /** The current history entry, as it will be once the browser has taken every change. @returns {Entry} */
  latest() {
    return this.refused ?? { url: location.href, state: history.state };
  }

  /**
   * Writes to the history. A browser takes only so many changes in a short time, and a held key can
   * make more. Safari then throws, and Chrome ignores them. So the latest is tried again.
   * @param {Entry} entry @param {boolean} isNew  whether it follows the current entry or replaces it
   */
  record({ url, state }, isNew) {
    if (isEmbedded) return; // a frame shares its history with the page around it
    clearTimeout(this.retry);
    isNew ||= this.refused?.isNew ?? false;
    this.refused = { url, state, isNew };
    try {
      history[isNew ? "pushState" : "replaceState"](state, "", url);
      if (location.href === url) this.refused = null;
    } catch (error) {
      if (!(error instanceof DOMException && error.name === "SecurityError")) throw error;
    }
    if (this.refused) this.retry = setTimeout(() => this.refused && this.record(this.refused, false), RETRY_AFTER);
  }

  /** A step changes the current entry. Any other change makes a new one, for Back to undo. @param {string} address @param {string} entry */
  write(address, entry) {
    const url = this.urlOf(address);
    const state = { entry, unsent: this.unsent };
    const latest = this.latest();
    const isNew = !this.arriving && entry !== latest.state?.entry;
    if (isNew || this.arriving || url !== latest.url) this.record({ url, state }, isNew);
    this.arriving = false;
  }

  /** @param {Unsent | null} action */
  noteUnsent(action) {
    this.unsent = action;
    const { url, state } = this.latest();
    this.record({ url, state: { ...state, unsent: action } }, false);
  }
}
