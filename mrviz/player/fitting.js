// @ts-check
// The room that a player has. In a window or a frame of its own, nothing may need scrolling.

const SMALLEST_TEXT = 8; // pixels

/** Whether an element is in a player that must not scroll. fitting.css decides. @param {Element} element */
export const mustFit = (element) => getComputedStyle(element).getPropertyValue("--must-fit") !== "";

/**
 * On a phone the page scrolls, and the figure is as tall as it needs to be. This is the height that it
 * should try to keep within, or 0 where its height is fixed. narrow.css decides.
 * @param {Element} stage
 */
export const wishedHeight = (stage) => parseFloat(getComputedStyle(stage).getPropertyValue("--wished-height")) || 0;

/** The width and the height that a figure is laid out for. @param {HTMLElement} stage */
export const stageSize = (stage) => [stage.offsetWidth, wishedHeight(stage) || stage.offsetHeight];

/** @param {Element} box */
export const overflows = (box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;

/** Makes the text of a box smaller until it all shows, if the box must fit. @param {HTMLElement} box */
export function fitText(box) {
  box.style.fontSize = "";
  if (!mustFit(box)) return;
  let size = parseFloat(getComputedStyle(box).fontSize);
  while (overflows(box) && size > SMALLEST_TEXT) box.style.fontSize = `${(size -= 0.5)}px`;
}
