// Visits every step of the first two rounds and the last, and a call of each. Returns all that
// scrolls, or that lies outside the window.
(player) => {
  const all = (selector) => [...player.querySelectorAll(selector)];
  const faults = new Set();
  const scrolls = (box) => box.scrollHeight > box.clientHeight + 2 || box.scrollWidth > box.clientWidth + 2;

  function check() {
    const fault = (what, element) => faults.add(`${player.dataset.step}: ${what} ${element.getAttribute("class") ?? element.textContent}`);
    const shown = all("div, p, aside, button, label, svg.figure, svg.lanes").filter((one) => one.checkVisibility({ visibilityProperty: true }));
    for (let box = player; box; box = box.parentElement ?? box.getRootNode().host) shown.push(box);
    for (const element of shown) {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      if (left < -1 || top < -1 || right > innerWidth + 1 || bottom > innerHeight + 1) fault("outside:", element);
      const clips = element === document.documentElement || element.matches("button") || getComputedStyle(element).overflow !== "visible";
      if (clips && scrolls(element)) fault("scrolls:", element);
    }
  }

  check();
  if (player.dataset.shows !== "figure") return [...faults];
  const rounds = all(".rounds button");
  const [byCall] = all(".bottom input[type=checkbox]");
  for (const round of rounds.length ? [...rounds.slice(0, 2), rounds.at(-1)] : [null]) {
    round?.click();
    for (const step of all(".steps button")) {
      step.click();
      check();
      byCall.click();
      check();
      byCall.click();
    }
  }
  return [...faults];
};
