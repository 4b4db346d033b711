// The player in an exported page, which carries a scene for each setting that it offers.
import { html } from "./dom.js";
import { Player } from "./player.js";

const packed = Uint8Array.from(atob(document.getElementById("scenes").textContent), (c) => c.charCodeAt(0));
const unpacked = new Response(packed).body.pipeThrough(new DecompressionStream("gzip"));
const { scenes, start, place, styles, ...pageOptions } = await new Response(unpacked).json();
document.head.append(html("style", {}, styles));

const pagePlayer = new Player(document.querySelector("main"), {
  change({ by = 0, combiner = start.combiner }) {
    const next = { reducers: start.reducers + by, combiner };
    if (`${next.reducers} ${next.combiner}` in scenes) showRun(Object.assign(start, next));
  },
  show: showAs,
});

function showRun({ reducers, combiner }, more = {}) {
  const { scene, notice, timeline } = scenes[`${reducers} ${combiner}`];
  pagePlayer.load(scene, { ...pageOptions, settings: { ...pageOptions.settings, reducers }, notice, timeline, ...more });
}

const views = Object.values(scenes).some((run) => run.timeline) ? { figure: "Figure", cluster: "Cluster" } : {};
const buttons = Object.entries(views).map(([shows, title]) =>
  html("button", { value: shows, "aria-pressed": shows === pageOptions.shows, onclick: () => showAs(shows) }, title),
);
document.querySelector("h1").append(html("nav", {}, ...buttons));

function showAs(shows) {
  pageOptions.shows = shows;
  for (const button of buttons) button.setAttribute("aria-pressed", button.value === shows);
  showRun(start);
}

showRun(start, { place });
