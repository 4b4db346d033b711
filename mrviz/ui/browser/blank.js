// @ts-check
// The keys of the box in which a student types a lesson's missing lines.
import { on } from "./controls.js";

const BOX = ".mv-blank textarea";
const INDENT = "    ";

export function listenToBlanks() {
  on("keydown", BOX, (/** @type {HTMLTextAreaElement} */ box, event) => {
    const line = box.value.slice(0, box.selectionStart).split("\n").at(-1) ?? "";
    const indentation = line.slice(0, line.search(/\S|$/));
    const isAfterIndent = line === indentation && line.endsWith(INDENT) && box.selectionStart === box.selectionEnd;
    if (event.isComposing) return;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) box.form?.requestSubmit();
    // Unlike setting the value, a command keeps the undo history.
    else if (event.key === "Enter") document.execCommand("insertText", false, `\n${indentation}${line.trimEnd().endsWith(":") ? INDENT : ""}`);
    else if (event.key === "Backspace" && isAfterIndent) {
      box.selectionStart -= INDENT.length;
      return; // the key now deletes the whole level
    } else return;
    event.preventDefault();
  });
  on("input", BOX, (/** @type {HTMLTextAreaElement} */ box) => {
    box.rows = Math.max(box.rows, box.value.split("\n").length);
  });
}
