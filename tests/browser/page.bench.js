import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "./support/fixtures.js";
import { button, load, open, scrub, seconds, slider } from "./support/playground.js";
import { ROOT, SITE } from "./support/programs.js";
import { LARGE } from "./support/scenarios.js";

const TARGET = path.resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
const SLIDERS = readFileSync(path.join(ROOT, "tests/bench/workloads/sliders.toml"), "utf8");

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];
const spread = (times) => [0.5, 0.95, 1].map((share) => quantile(times, share).toFixed(1)).join(" / ");

test("the download", async ({ page, site }) => {
  await open(page);
  const sizes = [...new Set(site.requests)].map((name) => [name, gzipSync(readFileSync(path.join(SITE, name)), { level: 9 }).length]);
  const total = (kind) => Math.round(sizes.filter(([name]) => name.endsWith(kind)).reduce((sum, [, size]) => sum + size, 0) / 1000);
  console.log(`Download: ${total("")} KB gzipped, of which ${total(".wasm")} KB is wasm`);
});

test("the still picture on a slow line", async ({ page, context, site }) => {
  site.compresses = true;
  const devtools = await context.newCDPSession(page);
  const line = { offline: false, latency: 150, downloadThroughput: 1_600_000 / 8, uploadThroughput: 750_000 / 8 };
  await devtools.send("Network.emulateNetworkConditions", line);
  await page.addInitScript(() => {
    const look = () => document.querySelector("#page > main") && (window.running ??= performance.now());
    new MutationObserver(look).observe(document, { subtree: true, childList: true });
  });
  await open(page);
  const [still, running] = await page.evaluate(() => [performance.getEntriesByName("first-contentful-paint")[0].startTime, window.running]);
  console.log(`At 1.6 Mbit/s: a picture after ${still.toFixed(0)} ms, running after ${running.toFixed(0)} ms: ${(still / running).toFixed(2)}`);
});

test("wasm against native", async ({ page, site }) => {
  site.pages["once.wasm"] = readFileSync(path.join(TARGET, "wasm32-unknown-unknown/wasm/once.wasm"));
  await open(page);
  await page.evaluate(async () => (window.once = await WebAssembly.compileStreaming(fetch("once.wasm"))));
  const best = { native: Infinity, wasm: Infinity };
  for (let round = 0; round < 9; round++) {
    const started = performance.now();
    execFileSync(path.join(TARGET, "release/once"));
    best.native = Math.min(best.native, performance.now() - started);
    const taken = await page.evaluate(async () => {
      const { exports } = await WebAssembly.instantiate(window.once);
      const started = performance.now();
      exports.main(0, 0);
      return performance.now() - started;
    });
    best.wasm = Math.min(best.wasm, taken);
  }
  console.log(`Standard workload: ${best.wasm.toFixed(0)} ms in wasm, ${best.native.toFixed(0)} ms natively: ${(best.native / best.wasm).toFixed(2)}`);
});

/** For each value: the milliseconds from moving the slider to a finished, laid-out picture. */
function timeMoves(control, shares) {
  return control.evaluate(async (input, shares) => {
    // Yew breaks up long work with timers, so it has finished only when none is pending.
    const pending = new Set();
    const setTimer = window.setTimeout;
    window.setTimeout = (callback, delay) => {
      const done = new Promise((resolve) => setTimer(() => resolve(callback()), delay));
      if (!delay) pending.add(done);
      done.then(() => pending.delete(done));
    };
    const settled = async () => {
      await new Promise((resolve) => setTimer(resolve));
      while (pending.size > 0) await Promise.all(pending);
    };
    const times = [];
    for (const share of shares) {
      await new Promise((resolve) => setTimeout(resolve, 300));
      const started = performance.now();
      input.value = Math.round(Number(input.min) + share * (input.max - input.min));
      input.dispatchEvent(new Event("input", { bubbles: true }));
      await settled();
      while (document.querySelector(".clock").ariaBusy === "true") {
        await new Promise(requestAnimationFrame);
        await settled();
      }
      document.body.getBoundingClientRect();
      times.push(performance.now() - started);
    }
    window.setTimeout = setTimer;
    return times;
  }, shares);
}

for (const [name, prepare, control] of [
  ["a five-minute run", (page) => load(page, SLIDERS), "auto.commit.interval.ms"],
  ["the opening scenario", (page) => button(page, "Crash broker 1").click(), "delivery.timeout.ms"],
]) {
  test(`sliders and seeking in ${name}`, async ({ page }) => {
    await open(page);
    await prepare(page);
    await button(page, "More settings").click();
    await scrub(page, 0.99);
    const shares = Array.from({ length: 40 }, (_, move) => 0.3 + ((move * 17) % 40) / 60);
    console.log(`Slider in ${name}, ms (median / 95% / worst): ${spread(await timeMoves(slider(page, control), shares))}`);
    console.log(`Seek in ${name}, ms (median / 95% / worst): ${spread(await timeMoves(slider(page, "Playhead"), shares))}`);
  });
}

test("frames with 9 brokers and 24 partitions", async ({ page }) => {
  await open(page);
  await load(page, LARGE);
  await scrub(page, 0.1);
  await button(page, "Play").click();
  // A resize observer runs after a frame's script, style and layout, and before it is painted.
  const times = await page.evaluate(async () => {
    const probe = document.documentElement.appendChild(document.createElement("div"));
    probe.style.position = "fixed";
    const times = [];
    let started;
    const original = window.requestAnimationFrame;
    window.requestAnimationFrame = (callback) =>
      original((now) => {
        started ??= performance.now();
        probe.style.width = `${1 + (times.length % 2)}px`;
        callback(now);
      });
    new ResizeObserver(() => {
      if (started !== undefined) times.push(performance.now() - started);
      started = undefined;
    }).observe(probe);
    await new Promise((resolve) => setTimeout(resolve, 30_000));
    return times;
  });
  const within = times.filter((time) => time <= 16).length / times.length;
  console.log(`Frames, ms (median / 95% / worst): ${spread(times)}; ${(within * 100).toFixed(1)}% of ${times.length} within 16 ms`);
});

for (const [name, scenario] of [["the five-minute run", SLIDERS], ["the opening scenario"]]) {
  test(`memory once ${name} has stopped growing`, async ({ page, context }) => {
    await page.addInitScript(() => {
      const instantiate = WebAssembly.instantiateStreaming;
      WebAssembly.instantiateStreaming = async (...what) => {
        const made = await instantiate(...what);
        window.wasmMemory = made.instance.exports.memory;
        return made;
      };
    });
    await open(page);
    if (scenario) await load(page, scenario);
    await page.getByLabel("Speed").selectOption("36000×");
    await button(page, "Play").click();
    await expect(button(page, "Replay")).toBeVisible({ timeout: 400_000 });
    const devtools = await context.newCDPSession(page);
    await devtools.send("HeapProfiler.collectGarbage");
    const { usedSize, embedderHeapUsedSize } = await devtools.send("Runtime.getHeapUsage");
    const wasm = await page.evaluate(() => window.wasmMemory.buffer.byteLength);
    const megabytes = (usedSize + embedderHeapUsedSize + wasm) / 1e6;
    console.log(`Memory after ${((await seconds(page)) / 60).toFixed(0)} minutes of ${name}: ${megabytes.toFixed(0)} MB`);
  });
}
