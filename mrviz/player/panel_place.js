// @ts-check
// Where the call panel stands in the figure.

/**
 * Puts the panel over the columns that the step does not use. A figure that shows only some of its
 * columns has none to spare, so there the style sheet puts the panel at the bottom.
 * @param {HTMLElement} panel
 * @param {import("./layout.js").Layout} layout
 * @param {import("./types.js").Step} step
 */
export function placePanel(panel, { columns, width, zoom, isPartial }, step) {
  panel.classList.toggle("below", Boolean(isPartial));
  panel.style.fontSize = "";
  if (isPartial) return;
  const edge = columns.x ? columns.x.x + 10 : columns.o.x;
  const [left, right] = step.name === "reduce" ? [0, columns.r.x - 12] : [edge, width];
  if ((right - left) * zoom > 700) panel.style.fontSize = "1.2em";
  panel.style.setProperty("--left", `${left * zoom}px`);
  panel.style.setProperty("--width", `${(right - left) * zoom - 1}px`);
}
