// @ts-check
// The worker that runs Python for one tab. python.js starts it, and is the other side.
//
// It has no origin, so it can use no storage and fetch no file. The page hands it all that it needs.

/** @typedef {import("./python.js").Files} Files */

/** @type {Files} */
let files;
/** The Worker of worker.py. @type {any} */
let session;
/** @type {import("./guest.js").Guest | undefined} */
let guest;
/** The names of the scenarios that hung an earlier worker. They fail at once. @type {string[]} */
let hung = [];
let guestBytes = 0;

// With these, Pyodide would import objects that guest.js cannot put its check in front of.
for (const name of ["Suspending", "promising"]) Reflect.deleteProperty(WebAssembly, name);

/** @param {string} name */
const importFile = (name) => import(`data:text/javascript,${encodeURIComponent(new TextDecoder().decode(files[name]))}`);

/**
 * Starts a Python, and unpacks an archive where it finds its packages.
 * @param {string} archive @param {(imports: any) => void} [changeImports]
 */
async function startPython(archive, changeImports) {
  const [{ loadPyodide }, { default: createModule }] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map(importFile));
  /** @type {any} */
  let exports;
  /** @param {any} settings  Emscripten's */
  const createPyodideModule = (settings) => {
    const { instantiateWasm } = settings;
    /** @param {any} imports @param {(instance: WebAssembly.Instance, module: unknown) => void} done */
    settings.instantiateWasm = (imports, done) => {
      changeImports?.(imports);
      return instantiateWasm(imports, (/** @type {WebAssembly.Instance} */ instance, /** @type {unknown} */ module) => {
        exports = instance.exports;
        done(instance, module);
      });
    };
    return createModule(settings);
  };
  // A fixed seed gives a set of texts the same order in every browser, and so a job the same mark.
  const env = { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1" };
  const python = await loadPyodide({ indexURL: "http://localhost/", createPyodideModule, env });
  const folder = python.runPython("import site; site.getsitepackages()[0]");
  python.unpackArchive(files[archive], "zip", { extractDir: folder });
  return { python, exports, folder };
}

async function startGuest() {
  if (guest) return;
  const made = new (await importFile("guest.js")).Guest();
  await made.start((/** @type {(imports: any) => void} */ changeImports) => startPython("guest.zip", changeImports), guestBytes);
  guest = made;
}

/** Runs a request in the guest, while the page watches for a hang. @param {string} request @param {number} seconds @param {string} name */
function run(request, seconds, name) {
  if (hung.includes(name)) return { reply: "", kind: "time" };
  if (!guest) return undefined;
  const watch = () => postMessage({ watch: { name, seconds } });
  watch();
  const outcome = guest.run(request, seconds, watch);
  postMessage({ watch: null });
  return outcome;
}

/** Calls Python, and calls it again if it needed the guest. @template T @param {() => T | undefined} call */
async function withGuest(call) {
  const result = call();
  if (result !== undefined) return result;
  await startGuest();
  return call();
}

/** @type {Record<string, (given: any) => Promise<unknown>>} */
const CALLS = {
  async start(given) {
    files = given.files;
    const headers = { "content-type": "application/wasm" };
    globalThis.fetch = async (url) => new Response(files[String(url).replace(/.*\//, "")], { headers });
    const { python, folder } = await startPython("app.zip");
    guestBytes = python.pyimport("mrviz.model.limits").SANDBOX_BYTES;
    session = python.pyimport("mrviz.ui.hosts.browser.worker").Worker(given.home, folder, { run });
  },
  startGuest,
  answer: ({ message, upload }) => withGuest(() => session.answer(message, upload)),
  async download({ key }) {
    const made = await withGuest(() => session.download(key));
    const file = made.toJs({ dict_converter: Object.fromEntries });
    made.destroy();
    return file;
  },
};

onmessage = async ({ data: { name, given, hangs } }) => {
  hung = hangs;
  try {
    postMessage({ result: await CALLS[name](given) });
  } catch (error) {
    postMessage({ error: String(error) });
  }
};
