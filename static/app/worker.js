// Runs first in the worker.
/* exported startWorker */

/**
 * Loads the wasm, holding messages back until its `main` is listening.
 * @param {(options: { module_or_path: string }) => Promise<unknown>} load
 * @param {string} wasmUrl
 */
function startWorker(load, wasmUrl) {
  /** @type {unknown[]} */
  const early = [];
  const hold = (/** @type {MessageEvent} */ event) => early.push(event.data);
  addEventListener("message", hold);
  // The page hears of errors, but not of rejected promises.
  addEventListener("unhandledrejection", (event) => reportError(event.reason));
  load({ module_or_path: wasmUrl }).then(() => {
    removeEventListener("message", hold);
    for (const data of early) dispatchEvent(new MessageEvent("message", { data }));
  });
}
