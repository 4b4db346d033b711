// @ts-check
// Tells the user what the site is waiting for, or what went wrong. site.css decides when each shows.

const flags = document.documentElement.dataset;
const bar = /** @type {HTMLProgressElement} */ (document.querySelector("progress"));
const problem = /** @type {HTMLElement} */ (document.getElementById("problem"));

/** @param {number} [share]  how much has been downloaded, from 0 to 1, or nothing while Python starts */
export function showLoading(share) {
  flags.loading = "";
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
}

export function endLoading() {
  delete flags.loading;
}

/** @param {string} text  or "" for none */
export function showProblem(text) {
  problem.textContent = text;
}
