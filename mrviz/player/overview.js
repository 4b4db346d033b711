// @ts-check
// Beside the figure: the job's picture, and one of its counters round by round.
import { groupBy, html, svg } from "./dom.js";
import { draw } from "./pictures.js";
import { counted } from "./story.js";

const SHUFFLED = "pairs shuffled";
const [WIDTH, HEIGHT, TOP, BASE] = [300, 104, 18, 86];

export class Overview {
  /** @type {import("./story.js").Story | null} */
  story = null;
  /** @type {import("./pictures.js").Drawing | null} */
  drawing = null;
  round = 0;

  /** @param {(round: number) => void} open */
  constructor(open) {
    this.open = open;
    this.title = html("h3");
    this.frame = html("div", { class: "frame" });
    this.counter = html("select", { "aria-label": "The counter in the chart", onchange: () => this.drawChart() });
    this.chart = svg("svg", { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img" });
    const label = html("label", {}, "By round:", this.counter);
    this.element = html("aside", { class: "overview", hidden: "" }, this.title, this.frame, label, this.chart);
  }

  /** @param {import("./story.js").Story | null} story @returns {string} the name of what it has to show */
  load(story) {
    this.story = story;
    if (!story?.hasRounds) return "";
    const { picture, rounds } = story;
    if (JSON.stringify(picture) !== this.drawn) {
      this.drawn = JSON.stringify(picture);
      this.drawing = picture && draw(picture);
      this.frame.replaceChildren(...(picture && this.drawing ? [this.drawing.element, html("p", {}, picture.note)] : []));
    }
    this.title.hidden = this.frame.hidden = !picture;
    // The counter that most rounds have is the one that ends the loop.
    const names = [...groupBy(rounds.flatMap((one) => one.counters), ([name]) => name)];
    const offered = [...names.sort((a, b) => b[1].length - a[1].length).map(([name]) => name), SHUFFLED];
    if (`${offered}` !== `${[...this.counter.options].map((option) => option.value)}`) {
      this.counter.replaceChildren(...offered.map((name) => html("option", { value: name }, name)));
    }
    return picture ? "Picture and chart" : "Chart";
  }

  /** @param {number} round @param {import("./pictures.js").Progress} progress */
  show(round, progress) {
    if (!this.story?.hasRounds) return;
    this.round = round;
    if (this.drawing) {
      this.title.textContent = this.drawing.show(round, progress);
      this.drawing.element.setAttribute("aria-label", this.title.textContent);
    }
    this.drawChart();
  }

  drawChart() {
    const name = this.counter.value;
    const rounds = this.story?.rounds ?? [];
    const values = rounds.map((one) => (name === SHUFFLED ? one.shuffled : new Map(one.counters).get(name)) ?? null);
    const [most, each] = [Math.max(...values.map((value) => Math.abs(value ?? 0))) || 1, WIDTH / values.length];
    const allFit = each > 8 * Math.max(...values.map((value) => counted(value ?? 0).length)) + 6;
    const bars = values.map((value, n) => {
      const [height, middle, width] = [((BASE - TOP) * Math.abs(value ?? 0)) / most, (n + 0.5) * each, Math.min(36, each * 0.8)];
      const isNow = n === this.round;
      const label = value !== null && (isNow || allFit) ? counted(value) : "";
      const x = Math.max(label.length * 4, Math.min(middle, WIDTH - label.length * 4));
      return svg(
        "g",
        { class: isNow ? "now" : null, onclick: () => this.open(n) },
        svg("title", {}, `Round ${n + 1}: ${value === null ? "not counted" : counted(value)}`),
        svg("rect", { class: "target", x: n * each, width: each, height: HEIGHT }),
        svg("rect", { x: middle - width / 2, y: BASE - height, width, height }),
        svg("text", { x, y: allFit ? BASE - height - 4 : TOP - 5 }, label),
        svg("text", { x: middle, y: HEIGHT - 3 }, isNow || each > 17 ? String(n + 1) : ""),
      );
    });
    this.chart.setAttribute("aria-label", `${name} in each round: ${values.map((value) => value ?? "none").join(", ")}`);
    this.chart.replaceChildren(svg("path", { d: `M0 ${BASE}H${WIDTH}` }), ...bars);
  }
}
