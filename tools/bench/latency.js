// Does something, and gives the milliseconds until a frame that shows its effect has been painted.
async ({ key, click }) => {
  const deep = (root, selector) =>
    root.querySelector(selector) ??
    [...root.querySelectorAll("[data-testid^=stBidi], [data-testid^=stBidi] *, .site-component > *")]
      .map((element) => element.shadowRoot?.querySelector(selector))
      .find(Boolean);
  const player = deep(document, ".player");
  const state = () =>
    player
      ? `${player.dataset.step} ${player.querySelector("output").textContent}`
      : document.querySelector("[data-testid=stText]").textContent;
  const frame = () => new Promise(requestAnimationFrame);
  const before = state();
  const began = performance.now();
  if (key) document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  else document.querySelector(click).click();
  do await frame();
  while (state() === before);
  await new Promise((painted) => setTimeout(painted));
  return performance.now() - began;
};
