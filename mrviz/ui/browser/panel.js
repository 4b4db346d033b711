// @ts-check
// A piece of the page that the server wrote as HTML. It is patched and not replaced, so that the
// focus, an open list and a scroll position stay.
import { listenToBlanks } from "./blank.js";
import { holds, listen, restoreTyping } from "./controls.js";
import { listenToInput } from "./own_input.js";
import { morphdom } from "./vendor/libraries.js";
import { listenToWorkMenu } from "./work_menu.js";

let listening = false;

/**
 * @param {import("./tab.js").Component<{html: string, done: number}>} component
 * @param {import("./tab.js").Tab} tab
 */
export default function mount({ parentElement, data }, tab) {
  if (!listening) for (const start of [listen, listenToBlanks, listenToInput, listenToWorkMenu]) start(tab);
  listening = true;
  tab.show(data.done);
  const [wanted, cue] = [document.createElement("div"), revealed(parentElement)?.dataset.reveal];
  wanted.innerHTML = data.html;
  for (const link of tab.address.suffix ? wanted.querySelectorAll("a") : []) {
    const target = link.getAttribute("href");
    if (target?.startsWith("./")) link.href = tab.address.urlOf(target.slice(2));
  }
  const isNew = !parentElement.classList.contains("mv-panel");
  parentElement.classList.add("mv-panel");
  morphdom(parentElement, wanted, {
    childrenOnly: true,
    onBeforeElUpdated(from, to) {
      // A control shows what the user set until the server has answered that.
      if ((holds.get(from) ?? 0) > data.done) return false;
      if (from instanceof HTMLDetailsElement) to.toggleAttribute("open", from.open);
      const released = holds.delete(from);
      return released || from.querySelector("input, select, textarea") !== null || !from.isEqualNode(to);
    },
  });
  restoreTyping(parentElement);
  const target = revealed(parentElement);
  if (target && !isNew && target.dataset.reveal !== cue) {
    target.scrollIntoView({ block: target.dataset.block === "start" ? "start" : "nearest" });
    // The button that was pressed is gone, so a keyboard goes on from what took its place.
    if (document.activeElement === document.body) Object.assign(target, { tabIndex: -1 }).focus({ preventScroll: true });
  }
}

/** What must be brought into view whenever its `data-reveal` changes. @param {HTMLElement} panel */
function revealed(panel) {
  return /** @type {HTMLElement | null} */ (panel.querySelector("[data-reveal]"));
}
