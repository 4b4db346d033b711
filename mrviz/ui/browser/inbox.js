// @ts-check
// The first component of every page in Streamlit. The tab's messages go out through it.
import { followConnection } from "./connection.js";
import { followTheme } from "./theme.js";

/** @typedef {(name: string, value: unknown) => void} Setter */

/** Streamlit makes a new one after a restart. @type {HTMLElement | undefined} */
let element;

/**
 * @param {{parentElement: HTMLElement, setStateValue: Setter, setTriggerValue: Setter}} component
 * @param {import("./tab.js").Tab} tab
 */
export default function mount({ parentElement, setStateValue, setTriggerValue }, tab) {
  if (!tab.channel) followConnection(() => tab.post());
  tab.channel = { send: (message) => setStateValue("message", message), upload: (input) => setTriggerValue("upload", input) };
  if (element === parentElement) return;
  element = parentElement;
  followTheme(parentElement);
  tab.post();
}
