// @ts-check
// A job's graph, points or line, as mrviz/views/figure/pictures.py sends them. Each is built once, and
// then changed from round to round, so that its parts can be seen to move.
import { svg } from "./dom.js";

/**
 * @typedef {[number, number]} Point
 * @typedef {{text: string, share: number | null}} NodeState
 * @typedef {{before: Point[], keys: (number | null)[], after: Point[]}} Clusters
 * @typedef {[number, number, string]} Edge
 * @typedef {{kind: "graph", note: string, nodes: [string, number, number][], edges: Edge[], states: NodeState[][]}} Graph
 * @typedef {{kind: "points", note: string, points: Point[], states: Clusters[]}} Points
 * @typedef {{slope: number, intercept: number, equation: string}} Line
 * @typedef {{before: Line | null, after: Line | null, is_worse: boolean}} LineStep
 * @typedef {{kind: "line", note: string, points: Point[], states: LineStep[]}} FittedLine
 * @typedef {Graph | Points | FittedLine} Picture
 * @typedef {"start" | "mapped" | "reduced"} Progress  how far the round has come
 * @typedef {{element: SVGElement, show: (round: number, progress: Progress) => string}} Drawing  show gives a title
 */

const [WIDTH, HEIGHT] = [300, 250];
const POINT_TITLES = {
  start: "The centres that this round is given",
  mapped: "Each point joins its nearest centre",
  reduced: "Each centre moves to its points' mean",
};
const LINE_TITLES = {
  start: "The line that this round is given",
  mapped: "How far the line misses each point",
  reduced: "The line takes one step",
};

/** @param {Picture} picture @returns {Drawing} */
export function draw(picture) {
  if (picture.kind === "graph") return drawGraph(picture);
  return picture.kind === "points" ? drawPoints(picture) : drawLine(picture);
}

/** @param {...SVGElement} parts */
const canvas = (...parts) => svg("svg", { class: "picture", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img" }, ...parts);

/** @param {Point[]} points @param {number} margin @param {boolean} even  whether both axes have one scale */
function fitting(points, margin, even) {
  const ranges = [0, 1].map((axis) => [Math.min, Math.max].map((end) => end(...points.map((point) => point[axis]))));
  const scales = ranges.map(([least, most], axis) => ([WIDTH, HEIGHT][axis] - 2 * margin) / (most - least || 1));
  /** @param {Point} point @returns {Point} */
  return (point) => {
    const scale = even ? scales.map(() => Math.min(...scales)) : scales;
    const [x, y] = ranges.map(([least, most], axis) => (point[axis] - (least + most) / 2) * scale[axis]);
    return [WIDTH / 2 + x, HEIGHT / 2 + (even ? -y : y)];
  };
}

/** @param {Graph} graph @returns {Drawing} */
function drawGraph({ nodes, edges, states }) {
  const small = nodes.length > 7;
  const radius = small ? 13 : 17;
  /** @type {Point[]} */
  const given = nodes.map(([, x, y]) => [x, y]);
  const places = given.map(fitting(given, small ? 30 : 46, false));
  const largest = Math.max(...states.flat().map((state) => state.share ?? 0), 1e-9);
  const arrows = edges.map(([from, to, length]) => {
    const hasTwin = edges.some(([a, b]) => a === to && b === from);
    return arrow(places[from], places[to], length, radius, hasTwin);
  });
  const parts = nodes.map(([name], n) => {
    const [x, y] = places[n];
    const halo = svg("circle", { class: "share", r: radius });
    const number = svg("text", { class: "number", y: y < HEIGHT / 2 ? -radius - 11 : radius + 21 });
    const node = [svg("circle", { class: "node", r: radius }), svg("text", { y: 4.5 }, name)];
    return { halo, number, group: svg("g", { transform: `translate(${x} ${y})`, "data-node": name }, halo, ...node, number) };
  });
  const element = canvas(...arrows, ...parts.map((part) => part.group));
  element.classList.toggle("small", small);
  /** @type {Drawing["show"]} */
  const show = (round, progress) => {
    const done = progress === "reduced" && round < states.length ? round : round - 1;
    parts.forEach(({ group, halo, number }, n) => {
      const { text = "", share = null } = states[done]?.[n] ?? {};
      number.textContent = text;
      halo.style.r = `${radius + (8 * (share ?? 0)) / largest}px`;
      const isDistance = share === null && !["", "∞"].includes(text);
      group.classList.toggle("changed", isDistance && text !== states[done - 1]?.[n].text);
      group.classList.toggle("unreached", text === "∞");
    });
    return done < 0 ? "The graph" : `The graph after round ${done + 1}`;
  };
  return { element, show };
}

/** @param {Point} from @param {Point} to @param {string} length @param {number} radius @param {boolean} hasTwin */
function arrow([x1, y1], [x2, y2], length, radius, hasTwin) {
  const span = Math.hypot(x2 - x1, y2 - y1);
  if (!span) return svg("circle", { class: "edge", cx: x1 + radius, cy: y1, r: radius * 0.7 });
  const path = svg("path", { class: "edge", d: `M${radius} ${hasTwin ? 5 : 0}H${span - radius - 9}m-7 -4l7 4l-7 4` });
  const turn = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
  const words = svg("text", { class: "length", x: x1 + (x2 - x1) * 0.36, y: y1 + (y2 - y1) * 0.36 + 4 }, length);
  return svg("g", {}, svg("g", { transform: `translate(${x1} ${y1}) rotate(${turn})` }, path), words);
}

/** @param {Point[]} places */
const dots = (places) => places.map(([cx, cy]) => svg("circle", { class: "dot", cx, cy, r: places.length > 40 ? 2 : 4.5 }));

/** @param {Points} picture @returns {Drawing} */
function drawPoints({ points, states }) {
  const fit = fitting(points, 18, true);
  const places = points.map(fit);
  const [spokes, trails] = [svg("path", { class: "spokes" }), svg("path", { class: "trails" })];
  const centres = Array.from({ length: Math.max(...states.map((state) => state.before.length)) }, (_, n) => {
    const square = svg("rect", { x: -9, y: -9, width: 18, height: 18, rx: 4 });
    return svg("g", { class: "centre" }, square, svg("text", { y: 4.5 }, String(n)));
  });
  /** @type {Drawing["show"]} */
  const show = (round, progress) => {
    const state = states[round];
    const now = (progress === "reduced" ? state.after : state.before).map(fit);
    centres.forEach((centre, n) => {
      centre.style.display = now[n] ? "" : "none";
      if (now[n]) centre.style.transform = `translate(${now[n][0]}px, ${now[n][1]}px)`;
    });
    const keys = progress === "start" ? [] : state.keys;
    spokes.setAttribute("d", keys.map((key, n) => (key !== null && now[key] ? `M${places[n]}L${now[key]}` : "")).join(""));
    const earlier = states.slice(0, round + 1).filter((one) => one.before.length === now.length);
    trails.setAttribute("d", now.map((at, n) => `M${[...earlier.map((one) => fit(one.before[n])), at].join("L")}`).join(""));
    return now.length ? POINT_TITLES[progress] : "The points";
  };
  return { element: canvas(spokes, trails, ...dots(places), ...centres), show };
}

/** The frame holds the points and stays still, so a line that runs away leaves it. @param {FittedLine} picture @returns {Drawing} */
function drawLine({ points, states }) {
  const floor = HEIGHT - 30; // the equation stands below the frame
  const [left, right] = padded(points.map(([x]) => x), 0.12);
  const [bottom, top] = padded(points.map(([, y]) => y), 0.45);
  /** @param {Point} point @returns {Point} */
  const place = ([x, y]) => [(WIDTH * (x - left)) / (right - left), (floor * (top - clamp(y, bottom, top))) / (top - bottom)];
  /** The part of a line that is in the frame, or "" if none is. @param {Line | null} line */
  const path = (line) => {
    if (!line) return "";
    const { slope, intercept } = line;
    const heights = [left, right].map((x) => slope * x + intercept);
    if (heights.every((y) => y > top) || heights.every((y) => y < bottom)) return "";
    const ends = heights.map((y, n) => {
      const inside = clamp(y, bottom, top);
      return place([y === inside ? [left, right][n] : (inside - intercept) / slope, inside]);
    });
    return `M${ends.join("L")}`;
  };
  const [earlier, misses, fit] = ["earlier", "misses", "fit"].map((name) => svg("path", { class: name }));
  const equation = svg("text", { class: "number", x: WIDTH / 2, y: HEIGHT - 6 });
  /** @type {Drawing["show"]} */
  const show = (round, progress) => {
    const { before, after, is_worse: isWorse } = states[round];
    const hasStepped = progress === "reduced" && after !== null;
    const line = hasStepped ? after : before;
    const missed = progress === "mapped" && line ? points.map(([x, y]) => `M${place([x, y])}L${place([x, line.slope * x + line.intercept])}`) : [];
    fit.setAttribute("d", path(line));
    misses.setAttribute("d", missed.join(""));
    earlier.setAttribute("d", states.slice(0, round + Number(hasStepped)).map((one) => path(one.before)).join(""));
    equation.textContent = line ? line.equation + (path(line) ? "" : " (out of view)") : "";
    if (!line) return "The points";
    if (hasStepped && isWorse) return "Too large a step: the error grows";
    return LINE_TITLES[progress === "reduced" && !hasStepped ? "start" : progress];
  };
  const frame = svg("rect", { class: "bounds", width: WIDTH, height: floor });
  return { element: canvas(frame, earlier, misses, fit, ...dots(points.map(place)), equation), show };
}

/** @param {number} value @param {number} least @param {number} most */
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

/** The numbers' range, with a share of its width added at each end. @param {number[]} numbers @param {number} share */
function padded(numbers, share) {
  const [least, most] = [Math.min(...numbers), Math.max(...numbers)];
  const room = (most - least) * share || Math.abs(most) || 1;
  return [least - room, most + room];
}
