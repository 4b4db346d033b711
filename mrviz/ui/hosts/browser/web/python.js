// @ts-check
// The page's handle on the worker that runs Python. worker.js is the other side.

/** @typedef {Record<string, ArrayBuffer>} Files  all that the worker needs, by name */

const GRACE = 2; // seconds past a job's time limit. guest.js ends most jobs sooner than this

/** The worker was ended, because a job was stuck where nothing else could stop it. */
export class Hang extends Error {}

export class Python {
  /** @type {Worker | null} */
  worker = null;
  /** The names of the scenarios that have hung, until an answer has reported them. @type {string[]} */
  hangs = [];

  /** @param {Files} files @param {string} home  the site's URL */
  constructor(files, home) {
    this.files = files;
    this.home = home;
  }

  async start() {
    // A worker that is made from a data: URL has no origin, and keeps the page's content policy.
    const source = new TextDecoder().decode(this.files["worker.js"]);
    this.worker = new Worker(`data:text/javascript,${encodeURIComponent(source)}`, { type: "module" });
    await this.call("start", { files: this.files, home: this.home });
  }

  end() {
    this.worker?.terminate();
    this.worker = null;
  }

  /**
   * Calls a function of the worker. The caller must wait for one call before it makes the next.
   * @param {string} name @param {object} [given] @returns {Promise<any>}
   */
  call(name, given) {
    const worker = /** @type {Worker} */ (this.worker);
    let watchdog = 0;
    return new Promise((resolve, reject) => {
      /** @param {string} scenario */
      const endHang = (scenario) => {
        this.hangs.push(scenario);
        this.end();
        reject(new Hang());
      };
      worker.onerror = ({ message }) => reject(new Error(message));
      worker.onmessage = ({ data }) => {
        clearTimeout(watchdog);
        if (data.watch) watchdog = setTimeout(endHang, (data.watch.seconds + GRACE) * 1000, data.watch.name);
        else if ("error" in data) reject(new Error(data.error));
        else if ("result" in data) resolve(data.result);
      };
      worker.postMessage({ name, given, hangs: this.hangs });
    });
  }
}
