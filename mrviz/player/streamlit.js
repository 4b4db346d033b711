// The player as a Streamlit component. Streamlit calls this again whenever the data changes.
import { Player } from "./player.js";

// One player serves every page, so that Present outlasts a new lesson or a restarted server.
let bridge;

// It returns no cleanup. Streamlit would call that whenever newer data overtook this call, and the
// figure would leave the page until the next one.
export default function mount({ parentElement, data }, tab) {
  if (!parentElement.isConnected) return; // its page has gone in the meantime
  bridge ??= new Bridge(tab);
  const { player } = bridge;
  if (player.element.parentNode !== parentElement) parentElement.append(player.element);
  bridge.receive(data);
}

class Bridge {
  /** The number of the latest action that chose the step, here or on the server. */
  placed = -1;

  constructor(tab) {
    this.tab = tab;
    this.player = new Player(document.createDocumentFragment(), {
      change: ({ by, combiner, assign }) => {
        if (by) tab.act("reducers-by", String(by));
        else if (assign) tab.act("send", assign.join(":"));
        else tab.act("combiner-switch", combiner ? "on" : "off");
      },
      moved: ({ step, call, lines, round, time, watch }) => {
        const position = { step, call: call == null ? "" : call + 1, lines: lines ?? "", round: round == null ? "last" : round + 1, time: time ?? "end", watch: watch ?? "" };
        this.placed = tab.act("position", String(new URLSearchParams(position))) ?? this.placed;
      },
      show: (shows) => tab.act("show", shows),
      beside: (system) => tab.act("beside", system),
      harm: (what, how) => tab.act(`${what}-one`, how),
      forget: () => tab.act("find", ""),
      beyond: (count) => document.querySelector(count > 0 ? "[data-clicker]" : "[data-clicker-back]")?.click(),
      presenting: (on) => document.documentElement.classList.toggle("mv-presenting", on),
    });
  }

  receive({ scene, timeline, jump, place, play, ...options }) {
    // The server took the actions in order, so the later of a jump and a step wins on both sides.
    const jumped = jump > this.placed;
    if (jumped) this.placed = jump;
    const same = scene === this.scene;
    if (same && timeline === this.timeline && !jumped && JSON.stringify(options) === this.options) return;
    if (timeline !== this.timeline) this.drawn = JSON.parse(timeline);
    Object.assign(this, { scene, timeline, options: JSON.stringify(options) });
    options.timeline = this.drawn;
    const parsed = same ? (this.player.story?.sent ?? null) : JSON.parse(scene);
    this.player.load(parsed, jumped ? { ...options, place, play } : options);
  }
}
