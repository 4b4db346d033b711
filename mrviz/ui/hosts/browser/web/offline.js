// @ts-check
// The service worker, which keeps one whole release so that the site works offline.
//
// A release's files are in a folder that is named by their hash, and each page names one such
// folder. So a page can never get a file of another release. The builder fills in RELEASE.

/** @type {{folder: string, pages: string[], files: string[]}} */
const RELEASE = JSON.parse("{}");
const worker = /** @type {any} */ (globalThis);
// Several sites may share one origin, and so one set of caches.
const PREFIX = `mrviz ${worker.registration.scope} `;
const CACHE = PREFIX + RELEASE.folder;

async function install() {
  const cache = await caches.open(CACHE);
  await cache.addAll(RELEASE.files.map((file) => `${RELEASE.folder}/${file}`));
  for (const page of RELEASE.pages) {
    const text = await (await fetch(page, { cache: "no-cache" })).text();
    if (!text.includes(RELEASE.folder)) throw new Error(`${page} is of another release.`);
    await cache.put(page, new Response(text, { headers: { "content-type": "text/html; charset=utf-8" } }));
  }
}

/** This runs only when no tab uses an earlier release. */
async function activate() {
  for (const name of await caches.keys()) if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  await worker.clients.claim();
}

/** A page comes from the network if it can, so that a rebuilt site shows at once. @param {Request} request @param {string} page */
async function pageFor(request, page) {
  try {
    return await fetch(request, { cache: "no-cache" });
  } catch {
    return (await caches.match(page, { cacheName: CACHE })) ?? Response.error();
  }
}

/** @param {Request} request */
async function fileFor(request) {
  return (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
}

worker.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(install()));
worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const path = event.request.url.slice(worker.registration.scope.length).replace(/[?#].*/, "");
  const page = RELEASE.pages.find((name) => [path || "index.html", `${path}.html`].includes(name));
  if (page) event.respondWith(pageFor(event.request, page));
  else if (path.startsWith("release-")) event.respondWith(fileFor(event.request));
});
