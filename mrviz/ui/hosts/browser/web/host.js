// @ts-check
// Carries a tab's messages to Python, and draws the answers. Until Python has loaded, it shows the
// views that were made beforehand, and the tab keeps the user's actions as it would for a server.
import { firstUse, isEmbedded } from "../../../browser/embedding.js";
import { HEADER_ALONE, fetchView, firstView } from "./first_views.js";
import { Hang, Python } from "./python.js";
import { fetchPython } from "./release.js";
import { Renderer, walk } from "./renderer.js";
import { endLoading, showLoading, showProblem } from "./status.js";

export class Host {
  /** The latest message that Python has not been given. Any one message is enough. @type {string | undefined} */
  message = undefined;
  /** A stored input that Python has asked for. @type {string | undefined} */
  input = undefined;
  /** The keys of the download buttons that were pressed. They wait for the page to be up to date. @type {string[]} */
  downloads = [];
  /** @type {Python | null} */
  python = null;
  isWorking = false;
  hasAnswered = false;
  /** Whether the page has an editor, so that the sandbox should be started before Run is pressed. */
  wantsGuest = false;
  /** The number of the last action for which a first view was looked for. */
  viewed = 0;

  /** @param {import("../../../browser/tab.js").Tab} tab */
  constructor(tab) {
    this.tab = tab;
    this.renderer = new Renderer(tab, (key) => {
      if (!this.downloads.includes(key)) this.downloads.push(key);
      document.documentElement.dataset.saving = "";
      this.work();
    });
  }

  /** Shows the first view, and only then loads Python, so that the two do not share the network. */
  async start() {
    showLoading(0);
    await this.showFirstView();
    this.tab.channel = this;
    this.tab.post();
    if (isEmbedded && this.tab.shown) {
      // Slides may hold many frames, so one that has its figure loads Python only when it is used.
      endLoading();
      await firstUse();
      showLoading(0);
    }
    this.python = new Python(await fetchPython(showLoading), this.tab.address.root.href);
    this.work();
  }

  /** @param {object} message */
  send(message) {
    this.message = JSON.stringify(message);
    if (!this.hasAnswered) this.showFirstView().catch(() => {}); // Python will draw that page
    this.work();
  }

  /** @param {object} input */
  upload(input) {
    this.input = JSON.stringify(input);
  }

  async showFirstView() {
    const { tab, renderer } = this;
    const action = tab.actions.find(({ n }) => n === tab.opened);
    if (!action || action.n === this.viewed) return;
    this.viewed = action.n;
    const view = await firstView(tab, action);
    const tree = (view ?? (renderer.elements.size ? undefined : await fetchView(HEADER_ALONE, false)))?.tree;
    if (tree) await renderer.load(tree);
    if (!tree || this.hasAnswered || action.n !== tab.opened) return;
    // The view was made for a tab's first action, and its figure names the action that placed it.
    for (const { data } of walk(tree)) if (data?.jump) data.jump = action.n;
    renderer.draw(tree, view ? action.n : 0);
    if (view) action.value = view.address; // so that Python opens the very page that is shown
    tab.post();
  }

  /** Gives Python all that is waiting, one thing at a time. */
  async work() {
    const { python } = this;
    if (!python || this.isWorking) return;
    this.isWorking = true;
    while (this.message || this.downloads.length || this.wantsGuest) {
      try {
        await this.doNext(python);
      } catch (error) {
        if (error instanceof Hang) this.tab.post(); // a new worker goes on from this message
        else this.fail(python, error);
      }
    }
    this.isWorking = false;
  }

  /** @param {Python} python */
  async doNext(python) {
    if (!python.worker) {
      showLoading();
      await python.start();
    } else if (this.message) await this.answer(python, this.message);
    else if (this.downloads.length) await this.save(python);
    else {
      this.wantsGuest = false;
      await python.call("startGuest");
    }
  }

  /** @param {Python} python @param {string} message */
  async answer(python, message) {
    const upload = this.input;
    this.message = this.input = undefined;
    const { tree, ack, isWhole } = JSON.parse(await python.call("answer", { message, upload }));
    if (!this.downloads.length) python.hangs = []; // to press Run again is to try again
    await this.renderer.load(tree);
    // An answer that is older than a first view on the page would take that view away.
    if (ack.done >= this.tab.shown) {
      this.hasAnswered = true;
      this.renderer.draw(tree, ack.done);
      endLoading();
      showProblem("");
    }
    this.tab.receive(ack);
    this.wantsGuest = walk(tree).some(({ key }) => key === "editor");
    if (!isWhole) this.message ??= message;
  }

  /** @param {Python} python */
  async save(python) {
    const { name, type, data, problem } = await python.call("download", { key: this.downloads[0] });
    this.downloads.shift();
    document.documentElement.toggleAttribute("data-saving", this.downloads.length > 0);
    if (problem) return showProblem(problem);
    const href = URL.createObjectURL(new Blob([data], { type }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /** Reports an error of Python or of the browser. The next action gets a new worker. @param {Python} python @param {unknown} error */
  fail(python, error) {
    console.error(error);
    python.end();
    Object.assign(this, { message: undefined, downloads: [], wantsGuest: false });
    delete document.documentElement.dataset.saving;
    endLoading();
    const cause = String(error).trim().split("\n").at(-1);
    showProblem(`Python stopped. Your work is kept. Close other tabs and reload, or use a newer browser. The cause was: ${cause}`);
  }
}
