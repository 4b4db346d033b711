// The player as a Streamlit component. Streamlit calls this again whenever the data changes.
import { Player } from "./player.js";

const REPORT_AFTER_MS = 120;
const mounted = new WeakMap();

export default function mount({ parentElement, data, setTriggerValue }) {
  if (!mounted.has(parentElement)) mounted.set(parentElement, new Bridge(parentElement));
  const bridge = mounted.get(parentElement);
  bridge.receive(unpack(data), setTriggerValue);
  return () => {
    bridge.close();
    mounted.delete(parentElement);
  };
}

/** @param {Uint8Array} bytes  lines of JSON: the options, the scene, and the scenes nearby */
function unpack(bytes) {
  const [first, scene, ...others] = new TextDecoder().decode(bytes).split("\n");
  const about = JSON.parse(first);
  const nearby = Object.fromEntries(about.nearby.map((reducers, n) => [reducers, others[n]]));
  return { ...about, scene, nearby };
}

class Bridge {
  constructor(parent) {
    this.player = new Player(parent, {
      change: (change) => {
        this.showAhead(change.reducers);
        this.send("change", change);
      },
      // The tables and the link follow later, so that no step waits for the server.
      moved: (place) => {
        clearTimeout(this.timer);
        this.timer = setTimeout(() => this.send("moved", place), REPORT_AFTER_MS);
      },
    });
    const watch = ({ target, key }) => {
      const box = target.closest?.(".st-key-reducers")?.querySelector("input");
      const stepped = key ? ["ArrowUp", "ArrowDown"].includes(key) : target.closest?.("button");
      if (box && stepped) requestAnimationFrame(() => this.showAhead(box.value));
    };
    const { signal } = this.player.listening;
    for (const type of ["click", "keydown"]) document.addEventListener(type, watch, { signal });
  }

  receive({ scene, nearby, jump, place, play, reserved, ...options }, send) {
    const jumped = jump !== this.jump;
    const due = jumped || scene !== this.scene;
    Object.assign(this, { nearby, jump, options, send });
    this.player.element.style.setProperty("--reserved", `${reserved}px`);
    if (jumped) clearTimeout(this.timer);
    if (due) this.load(scene, jumped ? { place, play } : {});
    this.nearby[this.player.scene.reducerCount] = scene;
  }

  /** The server sends the scenes for one reducer more and fewer, so a click need not wait. */
  showAhead(reducers) {
    const scene = this.nearby[reducers];
    if (scene && scene !== this.scene) this.load(scene, {});
  }

  load(scene, jump) {
    const parsed = scene === this.scene ? this.player.scene : JSON.parse(scene);
    this.scene = scene;
    this.player.load(parsed, { ...this.options, ...jump });
  }

  close() {
    clearTimeout(this.timer);
    this.player.close();
  }
}
