// Moves chips from where they are to where they belong.
import { alongBand } from "./bands.js";
import { CHIP_HEIGHT } from "./ruler.js";

const STAGGER = 0.3; // the share of the time over which the chips set off

/**
 * @typedef {{element: SVGElement, x: number, y: number, opacity: number, w: number}} Sprite
 * @typedef {object} Move
 * @property {Sprite} sprite
 * @property {{x: number, y: number, opacity: number}} to
 * @property {import("./bands.js").Route} [route]  the band to fly along
 */

export class Motion {
  request = 0;

  /**
   * Chips travel in a layer of their own, so that a frame does not repaint those at rest.
   * @param {SVGElement} resting @param {SVGElement} travelling
   */
  constructor(resting, travelling) {
    Object.assign(this, { resting, travelling });
  }

  /** @param {Move[]} moves @param {number} duration  in ms @param {() => void} done */
  start(moves, duration, done) {
    const going = moves
      .filter(({ sprite, to }) => ["x", "y", "opacity"].some((name) => sprite[name] !== to[name]))
      .map((move) => ({ ...move, from: { ...move.sprite } }));
    if (duration) this.travelling.append(...going.map((move) => move.sprite.element));
    const began = performance.now();
    const tick = () => {
      const time = duration && going.length ? (performance.now() - began) / duration : 1;
      going.forEach((move, n) => {
        const own = (time - (STAGGER * n) / going.length) / (1 - STAGGER);
        placeSprite(move.sprite, own >= 1 ? move.to : stateAt(move, Math.max(0, own)));
      });
      if (time < 1) this.request = requestAnimationFrame(tick);
      else {
        this.stop();
        done();
      }
    };
    tick();
  }

  /** Leave each chip where it has got to. */
  stop() {
    cancelAnimationFrame(this.request);
    this.resting.append(...this.travelling.children);
  }
}

/** @param {Sprite} sprite */
export function placeSprite(sprite, { x, y, opacity }) {
  if (x !== sprite.x || y !== sprite.y) {
    sprite.element.setAttribute("transform", `translate(${x} ${y})`);
  }
  if (opacity !== sprite.opacity) sprite.element.setAttribute("opacity", opacity);
  Object.assign(sprite, { x, y, opacity });
}

const ease = (t) => t * t * (3 - 2 * t);
const between = (a, b, t) => ({ x: a.x + (b.x - a.x) * t, y: a.y + (b.y - a.y) * t });

function stateAt({ from, to, route }, t) {
  const point = route ? overBand(from, to, route, ease(t)) : between(from, to, ease(t));
  // A new chip shows at once, and one that goes stays until it has nearly arrived.
  const fading = to.opacity > from.opacity ? Math.min(1, t * 8) : Math.max(0, t * 4 - 3);
  const opacity = from.opacity + (to.opacity - from.opacity) * fading;
  return { x: Math.round(point.x), y: Math.round(point.y), opacity };
}

function overBand(from, to, route, t) {
  const onBand = (share) => {
    const { x, y } = alongBand(route, share);
    return { x: x - from.w / 2, y: y - CHIP_HEIGHT / 2 };
  };
  if (t < 0.2) return between(from, onBand(0), t / 0.2);
  return t < 0.8 ? onBand((t - 0.2) / 0.6) : between(onBand(1), to, (t - 0.8) / 0.2);
}
