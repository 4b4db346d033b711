// Visits every reducer count, combiner setting and step of an exported page. Returns the faults.
({ whole: [fewest, most], byCall }) => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const rect = (element) => element.getBoundingClientRect();
  const inside = (a, b) =>
    a.left >= b.left - 1 && a.right <= b.right + 1 && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
  const cross = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const faults = [];
  let frames = 0;

  function check() {
    frames++;
    const where = `${all("output")[0].textContent}, ${all(".player")[0].dataset.step}`;
    const whole = fewest <= parseInt(where) && parseInt(where) <= most;
    const fault = (what, element) => faults.push(`${where}: ${what} ${element?.textContent ?? ""}`);
    const stage = all(".stage")[0];
    if (stage.scrollHeight > stage.clientHeight + 1 || stage.scrollWidth > stage.clientWidth + 1) {
      fault("the figure scrolls");
    }
    for (const part of all(".caption, .steps")) {
      if (part.scrollHeight > part.clientHeight + 2 || part.scrollWidth > part.clientWidth + 1) {
        fault("clipped", part);
      }
    }
    const walls = all(".box").map((box) => ({ cell: box.dataset.cell, at: rect(box.firstChild) }));
    walls.forEach((a, n) => {
      if (!inside(a.at, rect(stage))) fault(`${a.cell} is outside the figure`);
      const other = walls.slice(n + 1).find((b) => cross(a.at, b.at) && a.cell[0] + b.cell[0] !== "mp");
      if (other) fault(`${a.cell} overlaps ${other.cell}`);
    });
    const things = all(".chip, .label, .title, rect.badge").map((element) => {
      const outline = rect(element.matches(".chip, .more") ? element.firstChild : element);
      return { element, at: outline };
    });
    things.forEach(({ element, at }, n) => {
      const column = element.dataset.chip?.[0];
      if (!walls.some((wall) => (!column || wall.cell[0] === column) && inside(at, wall.at))) {
        fault("outside its box:", element);
      }
      const other = things.slice(n + 1).find((b) => cross(at, b.at));
      if (other) fault(`overlaps ${other.element.textContent}:`, element);
      for (const text of column ? all("text", element) : []) {
        const { left, right } = rect(text);
        if (left < at.left - 1 || right > at.right + 1) fault("text leaves its chip:", text);
        const pixels = parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
        if (pixels < 12) fault("small text:", text);
      }
      if (whole && (element.matches(".more") || element.textContent.includes("…"))) {
        fault("left out or cut short:", element);
      }
    });
  }

  const [fewer, more] = all(".settings button");
  const [combiner, calls] = all("input[type=checkbox]");
  const scrub = all("input[type=range]")[0];
  if (byCall) calls.click();
  while (!fewer.disabled) fewer.click();
  for (let last = false; !last; more.click()) {
    last = more.disabled;
    for (const _ of combiner.disabled ? [0] : [0, 1]) {
      for (let position = 0; position <= Number(scrub.max); position++) {
        scrub.value = position;
        scrub.dispatchEvent(new Event("input"));
        check();
      }
      combiner.click();
    }
  }
  return { frames, faults: faults.slice(0, 8) };
};
