// @ts-check
// Draws a page's tree of nodes. screens.py makes the tree.
import panel from "../../../browser/panel.js";
import { RELEASE } from "./release.js";

/** @typedef {{kind: "box" | "html" | "component" | "download" | "chart", key: string, [field: string]: any}} Node */

export class Renderer {
  /** The element of each node on the page. It is kept, so that its focus and its scrolling stay. @type {Map<string, HTMLElement>} */
  elements = new Map();
  /** The default export of each module that has been loaded. @type {Map<string, Function>} */
  modules = new Map();

  /** @param {import("../../../browser/tab.js").Tab} tab @param {(key: string) => void} download */
  constructor(tab, download) {
    this.tab = tab;
    this.download = download;
    this.root = /** @type {HTMLElement} */ (document.querySelector("main"));
  }

  /** Loads the modules that a tree needs, so that it can then be drawn all at once. @param {Node} tree */
  async load(tree) {
    for (const { module } of walk(tree)) {
      const folder = module?.startsWith("player/") ? "" : "ui/";
      if (module && !this.modules.has(module)) this.modules.set(module, (await import(new URL(folder + module, RELEASE).href)).default);
    }
  }

  /** @param {Node} tree @param {number} done  the last action that it shows */
  draw(tree, done) {
    const earlier = this.elements;
    this.elements = new Map();
    /** @type {(() => void)[]} */
    const fills = [];
    /** @param {HTMLElement} parent @param {Node[]} nodes */
    const arrange = (parent, nodes) => {
      const wanted = nodes.map((node) => {
        let id = `${node.kind} ${node.key}`;
        while (this.elements.has(id)) id += "'"; // charts have no key of their own
        const element = earlier.get(id) ?? newElement(node);
        this.elements.set(id, element);
        if (node.kind === "box") arrange(element, node.children);
        else fills.push(() => this.fill(element, node, done));
        return element;
      });
      for (const child of [...parent.children]) if (!wanted.includes(/** @type {HTMLElement} */ (child))) child.remove();
      wanted.forEach((element, n) => parent.children[n] === element || parent.insertBefore(element, parent.children[n] ?? null));
    };
    arrange(this.root, [tree]);
    for (const fill of fills) fill(); // only now is every element on the page, with its size
  }

  /** @param {HTMLElement} element @param {Node} node @param {number} done */
  fill(element, node, done) {
    const inner = /** @type {HTMLElement} */ (element.firstElementChild);
    if (node.kind === "html") panel({ parentElement: inner, data: { html: node.html, done } }, this.tab);
    if (node.kind === "component") this.modules.get(node.module)?.({ parentElement: inner.shadowRoot, data: node.data }, this.tab);
    // The charts' library is large, so the rest of the page does not wait for it.
    if (node.kind === "chart") import("./chart.js").then(({ drawChart }) => drawChart(inner, node.spec, node.title));
    if (node.kind === "download") {
      Object.assign(inner, { textContent: node.label, title: node.about, disabled: !node.isReady, onclick: () => this.download(node.key) });
    }
  }
}

/** @param {Node} node */
function newElement({ kind, key, css }) {
  const element = Object.assign(document.createElement("div"), { className: `site-${kind} box-${key}` });
  if (kind === "box") return element;
  const inner = element.appendChild(document.createElement(kind === "download" ? "button" : "div"));
  if (kind === "download") inner.className = "mv-button";
  if (kind === "component") inner.attachShadow({ mode: "open" }).append(Object.assign(document.createElement("style"), { textContent: css }));
  return element;
}

/** @param {Node} node @returns {Node[]} */
export function walk(node) {
  return [node, ...(node.children ?? []).flatMap(walk)];
}
