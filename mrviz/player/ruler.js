// Measures text, and works out the shape of a chip from its content.
import { sum, withCommas } from "./dom.js";

export const CHIP_HEIGHT = 20;
const CHIP_TEXT = 13;
const SMALL_TEXT = 12;
const CHIP_PAD = 5;

/**
 * @typedef {{text: string, role: "key" | "value" | "times", x: number, w: number}} Part
 * @typedef {{parts: Part[], w: number}} Shape
 */

export class Ruler {
  /** @param {string} family  the figure's CSS font family */
  constructor(family) {
    this.family = family;
    this.pen = document.createElement("canvas").getContext("2d");
    this.widths = new Map();
  }

  /** Everything is measured at its boldest, so a change of stress never needs more room. */
  width(text, size = SMALL_TEXT) {
    const name = `${size} ${text}`;
    if (!this.widths.has(name)) {
      this.pen.font = `600 ${size}px ${this.family}`;
      this.widths.set(name, Math.ceil(this.pen.measureText(text).width));
    }
    return this.widths.get(name);
  }

  /** The text, cut short with an ellipsis if it is wider than `room`. */
  fit(text, room, size = SMALL_TEXT) {
    if (this.width(text, size) <= room) return text;
    const letters = [...text];
    const cut = (length) => `${letters.slice(0, length).join("")}…`;
    let [low, high] = [0, letters.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.width(cut(middle), size) <= room) low = middle;
      else high = middle - 1;
    }
    return cut(low);
  }

  /** @param {import("./types.js").Chip} chip @param {number} room @returns {Shape} */
  shape(chip, room = Infinity) {
    const parts = chip.key.slice(0, 4).map((text) => ({ text, role: "key" }));
    if (chip.key.length > 4) parts[3].text = chip.key.slice(3).join(", ");
    if (chip.value !== undefined) parts.push({ text: chip.value, role: "value" });
    if (chip.n > 1 && chip.kind === "pair") {
      parts.push({ text: `×${withCommas(chip.n)}`, role: "times" });
    }
    const natural = parts.map((part) => this.width(part.text, CHIP_TEXT));
    const most = widestAllowed(natural, room - parts.length * 2 * CHIP_PAD);
    let x = 0;
    for (const part of parts) {
      part.text = this.fit(part.text, most, CHIP_TEXT);
      part.x = x;
      part.w = this.width(part.text, CHIP_TEXT) + 2 * CHIP_PAD;
      x += part.w;
    }
    return { parts, w: x };
  }
}

/** The longest parts give way first. */
function widestAllowed(widths, room) {
  if (sum(widths) <= room) return Infinity;
  const rising = [...widths].sort((a, b) => a - b);
  while (rising.length > 1 && rising[0] <= room / rising.length) room -= rising.shift();
  return room / rising.length;
}
