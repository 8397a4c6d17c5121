import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import path from "node:path";
import { check } from "./support/check.js";
import { expect, test } from "./support/fixtures.js";
import { ROOT } from "./support/programs.js";

const ROUNDS = 5;

/** Presses Check, and gives the milliseconds until a failure is on the page. */
function timeToFirstFailure() {
  return new Promise((resolve) => {
    const started = performance.now();
    const look = () => document.querySelector("[data-outcome=broken]") && resolve(performance.now() - started);
    new MutationObserver(look).observe(document.body, { subtree: true, childList: true });
    [...document.querySelectorAll("button")].find((button) => button.textContent === "Check").click();
  });
}

test("the first counterexample", async ({ browser, context }) => {
  // Processor time says what an idle machine would take, even on a busy one.
  const devtools = await browser.newBrowserCDPSession();
  const processorMillis = async () => {
    const { processInfo } = await devtools.send("SystemInfo.getProcessInfo");
    return processInfo.filter(({ type }) => type === "renderer").reduce((sum, { cpuTime }) => sum + cpuTime * 1000, 0);
  };
  for (let round = 0; round < ROUNDS; round++) {
    const page = await context.newPage();
    await page.goto("./#/check");
    await page.getByRole("textbox", { name: "pasted text" }).fill("acks=1");
    await expect(page.getByText("All other settings")).toBeVisible();
    const before = await processorMillis();
    const elapsed = await page.evaluate(timeToFirstFailure);
    const used = (await processorMillis()) - before;
    console.log(`First counterexample for acks=1: ${elapsed.toFixed(0)} ms, using ${used.toFixed(0)} ms of processor time`);
    await page.close();
  }
});

async function secondsToCheck(context, cores) {
  const page = await context.newPage();
  await page.addInitScript((value) => Object.defineProperty(navigator, "hardwareConcurrency", { value }), cores);
  await page.goto("./#/check");
  const started = performance.now();
  await check(page, readFileSync(path.join(ROOT, "tests/config-samples/server-zookeeper.properties"), "utf8"));
  const seconds = (performance.now() - started) / 1000;
  await page.close();
  return seconds;
}

test("a whole check, on one worker and on one for each core", async ({ context }) => {
  const cores = availableParallelism();
  let [alone, shared] = [Infinity, Infinity];
  for (let round = 0; round < ROUNDS; round++) {
    alone = Math.min(alone, await secondsToCheck(context, 1));
    shared = Math.min(shared, await secondsToCheck(context, cores));
  }
  console.log(`A default check in the page: ${alone.toFixed(1)} s on one worker, and ${shared.toFixed(1)} s on ${cores}`);
  console.log(`  ${(alone / shared).toFixed(2)} times as fast on every core`);
});
