// @ts-check
// The one script that Streamlit is given. It fetches the module that a component's data names, so
// that the browser can cache the modules and no rerun has to carry them.

/** @typedef {{tab: string, files: string[], styles: string[], pages: string[]}} Sources */

/** @type {Promise<{tab: import("./tab.js").Tab, sources: Sources, root: URL}> | undefined} */
let started;

/** @param {import("./tab.js").Component<any>} component */
export default async function mount(component) {
  const { data } = component;
  // The inbox is the first thing on every page, and it alone lists the sources.
  started ??= start(data.sources);
  const { tab, sources, root } = await started;
  if (data.sources && data.sources.tab !== sources.tab) return location.reload(); // a new release
  const module = await import(new URL(data.module, root).href);
  return module.default(component, tab);
}

/** @param {Sources} sources */
async function start(sources) {
  const page = new RegExp(`/(${sources.pages.join("|")})?/*$`);
  const root = new URL(`${location.pathname.replace(page, "")}/`, location.origin);
  /** @param {string} rel @param {string} path */
  const link = (rel, path) =>
    new Promise((onload) => {
      const href = new URL(path, root).href;
      document.head.append(Object.assign(document.createElement("link"), { rel, href, onload, onerror: onload }));
    });
  const styled = Promise.all(sources.styles.map((path) => link("stylesheet", path)));
  for (const path of sources.files) link("modulepreload", path);
  const [{ Tab }] = await Promise.all([import(new URL(sources.tab, root).href), styled]);
  return { tab: new Tab(root), sources, root };
}
