// @ts-check
// The only writer of the URL and of the browser's history.

export class Address {
  /** Whether the next address finishes the current history entry, and makes no new one. */
  arriving = true;

  /**
   * @param {URL} root  the app's first page
   * @param {(arrival: string, address: string) => void} open  called when the user goes somewhere
   */
  constructor(root, open) {
    this.root = root;
    // Only an entry that was written here has a state: this is a reload, or Back or Forward.
    this.arrival = history.state?.entry === undefined ? "link" : "return";
    /** Typed input that is stored but not yet in use. A reload takes it up. @type {string | null} */
    this.unsent = history.state?.unsent ?? null;
    /** @param {string} arrival */
    const arrive = (arrival) => {
      this.arriving = true;
      document.querySelector(".st-key-page")?.scrollTo(0, 0);
      open(arrival, this.current());
    };
    /** @param {PopStateEvent} event */
    const travelled = (event) => {
      event.stopImmediatePropagation(); // or Streamlit would follow the URL too, and write it
      arrive("return");
    };
    addEventListener("popstate", travelled, { capture: true });
    document.addEventListener("click", (event) => {
      const link = event.target instanceof Element ? event.target.closest("a[data-go]") : null;
      if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      if (this.arriving && link.href === location.href) return;
      history.pushState(null, "", link.href);
      arrive("click");
    });
  }

  /** The URL from the app's first page on, such as "course?lesson=skew". */
  current() {
    return location.pathname.slice(this.root.pathname.length) + location.search;
  }

  /** A step changes the current entry. Any other change makes a new one, for Back to undo. @param {string} address @param {string} entry */
  write(address, entry) {
    const url = new URL(`./${address}`, this.root).href;
    const state = { entry, unsent: this.unsent };
    if (!this.arriving && entry !== history.state?.entry) history.pushState(state, "", url);
    else if (this.arriving || url !== location.href) history.replaceState(state, "", url);
    this.arriving = false;
  }

  /** @param {string | null} id */
  noteUnsent(id) {
    this.unsent = id;
    history.replaceState({ ...history.state, unsent: id }, "");
  }
}
