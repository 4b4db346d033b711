// @ts-check
// An embedded page is the figure alone, in a frame of somebody else's page. It leaves the browser's
// history and storage untouched. mrviz/ui/pages/embedded.py is the other side.

// Streamlit's own spelling is `embed=true`, so that means the same.
export const isEmbedded = /^(1|true)$/i.test(new URLSearchParams(location.search).getAll("embed").at(-1) ?? "");

document.documentElement.toggleAttribute("data-embedded", isEmbedded);

/** Resolves when the user first points at this page or moves the focus into it. */
export const firstUse = () =>
  new Promise((used) => {
    for (const type of ["pointerover", "focusin", "click"]) addEventListener(type, used, { once: true, capture: true });
  });
