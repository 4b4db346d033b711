// One call, beside the job's code for it. It covers the columns that the step does not use.
import { html } from "./dom.js";
import { fitText, mustFit, overflows } from "./fitting.js";
import { noteLongestLine } from "./listing.js";
import { placePanel } from "./panel_place.js";

/**
 * @param {HTMLElement} panel
 * @param {import("./layout.js").Layout} layout
 * @param {import("./types.js").Step} step
 * @param {number | null} index  of the call
 */
export function showCall(panel, layout, step, index) {
  panel.hidden = index === null;
  if (index === null) return;
  const { given, wrote, printed, code = step.code } = step.calls[index];
  placePanel(panel, layout, step);

  const row = (name, items) =>
    html("div", {}, html("b", {}, name), html("span", {}, ...items.map((item) => html("code", {}, item))));
  const lines = code.lines.map((pieces) =>
    html("div", {}, ...pieces.map(([css, text]) => html("span", { class: css }, text)), "\n"),
  );
  panel.replaceChildren(
    html("h3", {}, `${code.title}, call ${index + 1} of ${step.calls.length} shown`),
    html("div", { class: "rows" }, ...given.map(([name, items]) => row(name, items))),
    code.note ? html("p", {}, code.note) : noteLongestLine(html("pre", {}, ...lines), code.lines),
    html("div", { class: "rows" }, row("writes", wrote.length ? wrote : ["nothing"]), ...(printed.length ? [row("prints", printed)] : [])),
  );
  if (!mustFit(panel) || !overflows(panel)) return;
  // What the call read and wrote matters more than its code.
  fitText(panel);
  if (!overflows(panel)) return;
  panel.querySelector("pre")?.remove();
  fitText(panel);
}
