// The player as a Streamlit component. Streamlit calls this again whenever the data changes.
import { Player } from "./player.js";

const REPORT_AFTER_MS = 120;
const mounted = new WeakMap();

export default function mount({ parentElement, data, setTriggerValue }) {
  if (!mounted.has(parentElement)) {
    const state = {};
    state.player = new Player(parentElement, {
      change: (change) => state.send("change", change),
      // The tables and the link follow later, so that no step waits for the server.
      moved(place) {
        clearTimeout(state.timer);
        state.timer = setTimeout(() => state.send("moved", place), REPORT_AFTER_MS);
      },
    });
    mounted.set(parentElement, state);
  }
  const state = mounted.get(parentElement);
  state.send = setTriggerValue;
  const { scene, jump, place, play, reserved, ...options } = data;
  const jumped = jump !== state.jump;
  const { player } = state;
  player.element.style.setProperty("--reserved", `${reserved}px`);
  if (jumped || scene !== state.scene || options.stop !== state.stop) {
    const parsed = scene === state.scene ? player.scene : JSON.parse(scene);
    Object.assign(state, { scene, jump, stop: options.stop });
    if (jumped) clearTimeout(state.timer);
    player.load(parsed, jumped ? { ...options, place, play } : options);
  }
  return () => {
    clearTimeout(state.timer);
    player.close();
    mounted.delete(parentElement);
  };
}
