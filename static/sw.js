// The service worker: keeps one whole release, so that the site works offline.
// A release's files are in a directory of their own, so an entry point never loads another's.

/** @typedef {{ directory: string, files: string[] }} Release */

/** Filled in by `cargo xtask dist`. Under `trunk serve` it stays null, and nothing is cached. */
const RELEASE = /** @type {Release | null} */ (null);

/** The files that name a release's directory. A cache on the way may still hold an earlier one. */
const ENTRY_POINTS = ["index.html", "embed.html", "embed.js"];

/** How long a slow network may delay a page that is also in the cache. */
const PATIENCE_MS = 3000;

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const scope = worker.registration.scope;

/** The names of this site's caches, oldest first. One origin may host several copies of it. */
async function ownCaches() {
  return (await caches.keys()).filter((name) => name.startsWith(`${scope} `));
}

/** @param {Release} release */
function cacheName(release) {
  return `${scope} ${release.directory}`;
}

/**
 * Stores all of a release or none of it.
 * @param {Release} release
 */
async function store(release) {
  const download = async (/** @type {string} */ file) => {
    const cache = file.startsWith(release.directory) ? "default" : "no-cache";
    const response = await fetch(file, { cache });
    if (!response.ok) throw new Error(`${file}: HTTP ${response.status}`);
    // A copy, because a page may not be answered with a response that was redirected.
    return new Response(await response.blob(), { headers: response.headers });
  };
  const responses = await Promise.all(release.files.map(download));
  for (const file of ENTRY_POINTS) {
    const text = await responses[release.files.indexOf(file)].clone().text();
    if (!text.includes(release.directory)) throw new Error("The site is between two releases.");
  }
  const cache = await caches.open(cacheName(release));
  await Promise.all(release.files.map((file, i) => cache.put(file, responses[i])));
}

/**
 * Keeps the release before this one too: a tab that is still running it may need its worker.
 * @param {Release} release
 */
async function prune(release) {
  const older = (await ownCaches()).filter((name) => name !== cacheName(release));
  await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)));
}

/**
 * An entry point comes from the network if it can, so that a new release is picked up at once.
 * @param {Release} release
 * @param {string} file
 * @param {Request} request
 */
async function entryPoint(release, file, request) {
  const fresh = fetch(request, { cache: "no-cache" });
  const patience = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([fresh.catch(() => null), patience]);
  if (response?.ok || response?.type === "opaqueredirect") return fresh;
  return (await caches.match(file, { cacheName: cacheName(release) })) ?? fresh;
}

/** @param {Release} release */
function serve(release) {
  worker.addEventListener("install", (event) => {
    event.waitUntil(store(release).then(() => worker.skipWaiting()));
  });
  worker.addEventListener("activate", (event) => {
    event.waitUntil(prune(release).then(() => worker.clients.claim()));
  });
  worker.addEventListener("fetch", (event) => {
    const { request } = event;
    if (request.method !== "GET" || !request.url.startsWith(scope)) return;
    const file = request.url.slice(scope.length).replace(/[?#].*/, "").replace(/(^|\/)$/, "$1index.html");
    if (/^app-[0-9a-f]+\//.test(file)) {
      event.respondWith(caches.match(file).then((stored) => stored ?? fetch(request)));
    } else if (release.files.includes(file)) {
      event.respondWith(entryPoint(release, file, request));
    }
  });
}

/** Takes the place of a release that was once served at this address, and leaves. */
function retire() {
  worker.addEventListener("install", () => worker.skipWaiting());
  worker.addEventListener("activate", (event) => {
    const deleted = ownCaches().then((names) => Promise.all(names.map((n) => caches.delete(n))));
    event.waitUntil(deleted.then(() => worker.registration.unregister()));
  });
}

if (RELEASE) serve(RELEASE);
else retire();
