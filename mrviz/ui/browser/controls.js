// @ts-check
// Turns what a user does to the controls of mrviz/ui/parts/controls.py into actions.
import { holdDownloads } from "./downloads.js";
import { store, stored } from "./saved_state.js";

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLButtonElement | HTMLTextAreaElement} Control */

export const TYPING = Infinity;
const TYPED = "mrviz-typed";
const KEPT = "input[type=text], textarea[data-do], form[data-do] textarea"; // the boxes whose unsent text outlasts a reload

/** For each control that the user has changed, the number of its action. @type {WeakMap<Element, number>} */
export const holds = new WeakMap();

/**
 * Calls `handle` for each event of a type that happens in an element that matches.
 * @template {keyof DocumentEventMap} Type
 * @param {Type} type @param {string} selector
 * @param {(element: any, event: DocumentEventMap[Type]) => void} handle
 */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target instanceof Element && event.target.closest(selector);
    if (element) handle(element, event);
  });
}

/** @returns {Record<string, string>} the text in each box that has not been sent, by the box's id */
const typed = () => stored("sessionStorage", TYPED, {});

/** @param {import("./tab.js").Tab} tab */
export function listen(tab) {
  /** @param {Control} box @param {string} [text] */
  const keep = (box, text) => store("sessionStorage", TYPED, { ...typed(), [box.id]: text }, tab.cannotStore);

  /** @param {Control} control @param {string} name */
  const send = (control, name = String(control.dataset.do)) => {
    const ticked = control instanceof HTMLInputElement && control.checked;
    const value = control.type === "checkbox" ? (ticked ? "on" : "off") : control.value;
    holds.set(control, tab.act(name, value) ?? 0);
    if (control.matches(KEPT)) keep(control);
  };
  /** @param {Control} box */
  const finish = (box) => holds.get(box) === TYPING && send(box);

  on("click", "button[data-do]", (button) => tab.act(button.dataset.do, button.value));
  on("click", "button[data-by]", (button) => {
    const box = button.parentElement.querySelector("input");
    box.stepUp(Number(button.dataset.by));
    send(box);
  });
  on("input", `${KEPT}, input[type=number][data-do]`, (box) => {
    holds.set(box, TYPING);
    if (box.matches(KEPT)) keep(box, box.value);
  });
  on("change", "input[data-do], select[data-do]", (control) => send(control));
  on("focusout", "input[data-do], textarea[data-do]", finish);
  on("keydown", "input[data-do]", (box, event) => event.key === "Enter" && finish(box));
  on("submit", "form[data-do]", (form, event) => {
    event.preventDefault();
    send(form.querySelector("input, textarea"), form.dataset.do);
  });
  on("click", "button[data-copy]", copy);
  document.addEventListener("toggle", showOpenedText, { capture: true }); // this event does not bubble
  ignoreStrayDoubleClicks();
  holdDownloads();
}

/** Copies the text of the box that a button names. @param {HTMLButtonElement} button */
function copy(button) {
  /** @type {HTMLInputElement} */ (document.getElementById(String(button.dataset.copy))).select();
  // The newer navigator.clipboard is missing on a class's server that has no HTTPS.
  if (document.execCommand("copy")) button.textContent = "Copied";
}

/** The first click of two may bring a new page. The second must not press what is there now. */
function ignoreStrayDoubleClicks() {
  let first = "";
  /** @param {MouseEvent} event */
  const guard = (event) => {
    const pressed = event.target instanceof Element ? event.target.closest("a[data-go], button[data-do]") : null;
    const meaning = ["href", "data-do", "value"].map((name) => pressed?.getAttribute(name)).join();
    if (event.detail < 2) first = meaning;
    else if (pressed && (meaning !== first || pressed.matches("a"))) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  document.addEventListener("click", guard, { capture: true });
}

/** Put back what was being typed before a reload. @param {HTMLElement} panel */
export function restoreTyping(panel) {
  for (const box of /** @type {NodeListOf<Control>} */ (panel.querySelectorAll(KEPT))) {
    const text = holds.has(box) ? undefined : typed()[box.id];
    if (text === undefined) continue;
    box.value = text;
    holds.set(box, TYPING);
  }
}

/** Scrolls to a hint or a reason that has just been opened, as it may lie below its pane's edge. @param {Event} event */
function showOpenedText({ target }) {
  if (target instanceof Element && target.matches(".box-writing details[open]")) target.scrollIntoView({ block: "nearest" });
}
