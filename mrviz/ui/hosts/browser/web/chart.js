// @ts-check
// Draws a chart's Vega-Lite spec. site.css gives it the theme's colours.
import { embed } from "./vendor/vega.js";

const TEXT = { labelFontSize: 12, titleFontSize: 13, titleFontWeight: 400 };
const CONFIG = {
  background: "transparent",
  font: "Source Sans, sans-serif", // Vega measures its labels, so it needs the font's name
  view: { stroke: null },
  axis: { ...TEXT, domain: false, ticks: false, labelPadding: 8, titlePadding: 10 },
  legend: TEXT,
};

/** What each element shows, and how to stop that chart. @type {WeakMap<Element, {text: string, drawn: Promise<{finalize(): void}>}>} */
const charts = new WeakMap();

/** @param {HTMLElement} element @param {object} spec @param {string} title */
export function drawChart(element, spec, title) {
  const [text, earlier] = [JSON.stringify(spec), charts.get(element)];
  if (text === earlier?.text) return;
  const fitted = { ...spec, description: title, width: "container", autosize: { type: "fit", contains: "padding" } };
  // With `ast`, Vega needs no eval, which the page's content policy forbids.
  const options = { config: CONFIG, renderer: "svg", actions: false, tooltip: false, ast: true };
  const draw = async () => {
    (await earlier?.drawn)?.finalize();
    return embed(element, fitted, options);
  };
  charts.set(element, { text, drawn: draw() });
}
