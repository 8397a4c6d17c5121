// Starts the page, and does for it what wasm cannot: find the site's files, and outlive a panic.
// In highwater.html this module is a data: URL, so it imports only through `locate`.

/** @import { Module } from "../wasm.js" */

const EXPORTED_PANELS = ["verdict", "counts", "cluster", "logs"];

const root = /** @type {HTMLElement} */ (document.getElementById("page"));

/** The user's scenario as TOML, out of reach of a panic. */
let scenario = "";

/**
 * The address of one of this release's files.
 * @param {string} name
 */
function locate(name) {
  const inlined = document.querySelector(`meta[name="file:${name}"]`);
  return inlined?.getAttribute("content") ?? new URL(name, import.meta.url).href;
}

/**
 * Rejects with a sentence for the user.
 * @param {string} name
 */
async function read(name) {
  const response = await fetch(locate(name)).catch(() => undefined);
  const text = response?.ok ? await response.text().catch(() => undefined) : undefined;
  return text ?? Promise.reject(`${name} could not be loaded. Check the connection, then reload.`);
}

/** A browser lets a page on disk start a worker only from a blob. */
function spawnWorker() {
  const files = ["worker.js", "worker/highwater-worker.js", "worker/highwater-worker_bg.wasm"];
  const [start, glue, wasm] = files.map((name) => JSON.stringify(locate(name)));
  const source = `importScripts(${start}, ${glue}); startWorker(wasm_bindgen, ${wasm});`;
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const worker = new Worker(url);
  // WebKit reads the address only after the constructor has returned.
  for (const type of ["message", "error"]) {
    worker.addEventListener(type, () => URL.revokeObjectURL(url), { once: true });
  }
  // Only `cargo xtask serve` has this notice, because it builds the worker after the page.
  const notice = /** @type {HTMLDialogElement | null} */ (document.getElementById("worker-notice"));
  worker.addEventListener("error", () => notice?.showModal());
  return worker;
}

/**
 * @param {string} name
 * @param {string} type
 * @param {string} text
 */
function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} title */
async function exportSvg(title) {
  /** @type {typeof import("./svg.js")} */
  const { picture } = await import(locate("svg.js"));
  const panels = root.querySelectorAll(EXPORTED_PANELS.map((name) => `[data-panel=${name}]`).join());
  const svg = picture([...panels], title, getComputedStyle(root).backgroundColor);
  download("highwater.svg", "image/svg+xml", svg);
}

/**
 * Replaces the page with the notice in index.html, the first time that it is called.
 * @param {string} cause
 */
function showFailure(cause) {
  const notice = /** @type {HTMLElement} */ (document.getElementById("failure"));
  if (!notice.hidden) return;
  const part = (/** @type {string} */ name) =>
    /** @type {HTMLElement} */ (notice.querySelector(`[data-part=${name}]`));
  // In highwater.html, each line of a stack trace holds a whole script.
  part("cause").textContent = cause.slice(0, 1000);
  part("work").hidden = !scenario;
  part("scenario").textContent = scenario;
  part("download").onclick = () => download("scenario.toml", "application/toml", scenario);
  part("reload").onclick = () => location.reload();
  part("afresh").onclick = () => {
    history.pushState(null, "", "#/new");
    location.reload();
  };
  notice.hidden = false;
  root.remove();
}

/** @param {unknown} error */
function watchForTraps(error) {
  // Running out of memory traps without passing through the panic hook.
  if (error instanceof WebAssembly.RuntimeError) showFailure(String(error));
}

/** The still picture is of the opening scenario, which a link or saved work will not show. */
function dropMisleadingStill() {
  let hasWork = false;
  try {
    hasWork = [localStorage, sessionStorage].flatMap(Object.keys).some((key) => key.startsWith("highwater/"));
  } catch {
    // Storage is blocked, so there is none.
  }
  if (location.hash !== "#/new" && (hasWork || !["", "#", "#/"].includes(location.hash))) {
    document.getElementById("still")?.replaceChildren("Loading…");
  }
}

async function start() {
  /** @type {Module} */
  const wasm = await import(locate("highwater-web.js"));
  await wasm.default({ module_or_path: locate("highwater-web_bg.wasm") });
  wasm.onPanic(showFailure);
  addEventListener("error", (event) => watchForTraps(event.error));
  addEventListener("unhandledrejection", (event) => watchForTraps(event.reason));
  wasm.startPage(root, {
    manual: document.querySelector("link[rel=help]")?.getAttribute("href") ?? undefined,
    spawnWorker,
    read,
    exportSvg,
    download,
    copy: async (text) => navigator.clipboard.writeText(text),
    keep: (text) => (scenario = text),
  });
}

/** Only a release has a directory of its own. A development build is never cached. */
async function workOffline() {
  if (/\/app-[0-9a-f]+\/page\.js$/.test(import.meta.url)) await navigator.serviceWorker.register("sw.js");
}

dropMisleadingStill();
await start().catch((error) => showFailure(`The page could not be loaded: ${error}`));
// Refused without HTTPS and where storage is blocked. The page then works online only.
await workOffline().catch(() => {});
