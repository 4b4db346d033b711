// The player in an exported page, which carries a scene for each setting that it offers.
import { Player } from "./player.js";

const packed = Uint8Array.from(atob(document.getElementById("scenes").textContent), (c) => c.charCodeAt(0));
const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
const { scenes, start, place, ...pageOptions } = await new Response(unpacked).json();

const pagePlayer = new Player(document.querySelector("main"), {
  change({ by = 0, combiner = start.combiner }) {
    const next = { reducers: start.reducers + by, combiner };
    const scene = scenes[`${next.reducers} ${next.combiner}`];
    if (!scene) return;
    Object.assign(start, next);
    pagePlayer.load(scene, pageOptions);
  },
});
pagePlayer.element.classList.add("alone");
pagePlayer.load(scenes[`${start.reducers} ${start.combiner}`], { ...pageOptions, place });
