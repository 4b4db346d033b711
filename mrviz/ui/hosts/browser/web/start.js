// @ts-check
// Checks that the site can run here, and loads it. This is written into each page, and keeps to
// old JavaScript, so that it runs even from disk or in an old browser.
(function () {
  const flags = document.documentElement.dataset;
  const isNewEnough = "WebAssembly" in window && "DecompressionStream" in window && CSS.supports("selector(&:has(a))");
  if (location.protocol === "file:") flags.start = "disk";
  else if (isNewEnough) flags.start = "yes";
  if (flags.start !== "yes") return;

  const script = document.createElement("script");
  script.type = "module";
  script.src = String(flags.main);
  // The browser may have kept this page from before the site was rebuilt. A reload gets the new one.
  script.onerror = function () {
    const visit = /** @type {PerformanceNavigationTiming} */ (performance.getEntriesByType("navigation")[0]);
    if (visit.type === "reload") flags.start = "missing";
    else location.reload();
  };
  document.head.appendChild(script);
})();
