// @ts-check
// Starts a page of the site.
import { Tab } from "../../../browser/tab.js";
import { Host } from "./host.js";
import { RELEASE } from "./release.js";
import { endLoading, showProblem } from "./status.js";

const root = new URL("../", RELEASE);
const tab = new Tab(root, ".html");
document.documentElement.toggleAttribute("data-has-progress", tab.saved.finished.length > 0);

try {
  await new Host(tab).start();
  await keepForOffline();
} catch (error) {
  console.error(error);
  endLoading();
  showProblem("A part of this site could not be downloaded. Check your connection, and reload the page. Your work is kept.");
}

/** A browser allows this only over HTTPS or from its own machine, and not in every private window. */
async function keepForOffline() {
  try {
    await navigator.serviceWorker.register(new URL("offline.js", root), { updateViaCache: "none" });
  } catch {
    // The site still works while there is a network.
  }
}
