// @ts-check
// Follows Streamlit's connection to the server.
import { isEmbedded } from "./embedding.js";

const flags = document.documentElement.dataset;

/** @param {() => void} reconnected */
export function followConnection(reconnected) {
  // Streamlit tells the window that holds it, which is this one.
  addEventListener("message", ({ source, data }) => {
    if (source !== window) return;
    if (data?.type === "WEBSOCKET_DISCONNECTED") flags.offline = "";
    if (data?.type !== "WEBSOCKET_CONNECTED") return;
    delete flags.offline;
    reconnected();
  });

  // The page says when it is offline. Streamlit's own dialog would also stop the typing and cover
  // the figure, so close it and give the focus back.
  /** @type {HTMLElement | undefined} */
  let focused;
  addEventListener("focusin", (event) => {
    const [target] = event.composedPath();
    if (!(target instanceof HTMLElement)) return;
    if (!target.closest("[role=dialog]")) focused = target;
    else if ("offline" in flags) {
      queueMicrotask(() => close(target));
      requestAnimationFrame(() => focused?.focus({ preventScroll: true }));
    }
  });
  // In an embedded page the dialog is hidden. It gets no focus, but it still disables the page.
  if (isEmbedded) new MutationObserver(() => close(document.querySelector("[role=dialog]"))).observe(document.body, { childList: true });
}

/** @param {Element | null} dialog  or an element in it */
function close(dialog) {
  dialog?.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape", bubbles: true }));
}
