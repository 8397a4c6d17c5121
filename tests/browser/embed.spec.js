// <highwater-playground> on a page of another origin.
import { readFileSync } from "node:fs";
import path from "node:path";
import { button, clock, count, expectToAdvance, frames, radio } from "./support/playground.js";
import { SCENARIO, nativeReport } from "./support/scenarios.js";
import { expect } from "./support/fixtures.js";
import { figure, test } from "./support/host.js";
import { ROOT } from "./support/programs.js";

const GAP = '<div style="height: 3000px"></div>';
const PAUSED = 'autoplay="false"';
const state = (element) => element.evaluate((it) => it.state());

// Or a figure could not register one, and the test that it does not would always pass.
test.use({ serviceWorkers: "allow" });
const wasmRequests = (site) => site.requests.filter((name) => name.endsWith(".wasm"));

test("takes a lesson, a file or an inline scenario, all on one download", async ({ host, site }) => {
  const inline = `<script type="application/toml">${SCENARIO.replace("count = 60", "count = 7")}</script>`;
  const figures = await host.show(`
    <highwater-playground lesson="cut-off-leader" panels="counts" at="32s"></highwater-playground>
    ${figure('panels="counts" at="60s"')}
    <highwater-playground panels="counts" at="60s">${inline}</highwater-playground>`);
  await expect(count(figures, "sent")).toHaveText(["125", "60", "7"]);
  expect(wasmRequests(site)).toHaveLength(1);
});

test("panels, controls, at and autoplay choose what shows", async ({ page, host }) => {
  const one = await host.show(
    figure(`panels="counts, timeline" controls="acks min.insync.replicas" at="12s" ${PAUSED}`),
  );
  await expect(count(one, "sent")).toHaveText("25");
  const shown = await one.locator("[data-panel]").evaluateAll((all) => all.map((it) => it.dataset.panel));
  expect(shown.sort()).toEqual(["controls", "counts", "timeline"]);
  await expect(one.locator("[data-panel=controls]")).toContainText("min.insync.replicas");
  await expect(one.locator("[data-panel=controls]")).not.toContainText("delivery.timeout.ms");
  await frames(page);
  await expect(clock(one)).toHaveText("00:12.0");

  await one.evaluate((element) => element.setAttribute("at", "20s"));
  await expect(clock(one)).toHaveText("00:20.0");
});

test("loads when near, plays when in view, and pauses off screen", async ({ page, host, site }) => {
  const one = await host.show(GAP + figure("", "Fallback"));
  await page.evaluate(() => customElements.whenDefined("highwater-playground").then(() => {}));
  await frames(page);
  expect(wasmRequests(site)).toEqual([]);

  await one.scrollIntoViewIfNeeded();
  await expectToAdvance(one);
  await page.evaluate(() => scrollTo(0, 0));
  await frames(page, 5);
  const { at } = await state(one);
  await frames(page);
  expect((await state(one)).at).toBe(at);
  await one.scrollIntoViewIfNeeded();
  await expectToAdvance(one);
});

test("does not play by itself for a reader who asks for less motion", async ({ page, host }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await expect(button(await host.show(figure()), "Play")).toBeVisible();
});

test("fits 320 px, and is short without its picture", async ({ page, host }) => {
  await page.setViewportSize({ width: 320, height: 2400 });
  const figures = await host.show(
    `<style>body { margin: 0 }</style>${figure('panels="counts"')}${figure('panels="all" controls="acks" at="40s"')}`,
  );
  await expect(count(figures, "sent")).toHaveCount(2);
  await frames(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  const [small, large] = await figures.evaluateAll((all) => all.map((it) => it.offsetHeight));
  expect(small).toBeLessThan(250);
  expect(large).toBeGreaterThan(2 * small);
  const [speed, clock] = await Promise.all([page.getByLabel("Speed"), page.locator(".clock")].map((it) => it.boundingBox()));
  expect(clock.x).toBeGreaterThanOrEqual(speed.x + speed.width);
});

test("frees what it held when it is removed", async ({ page, host, site }) => {
  const one = await host.show(figure("", "Fallback"));
  await expectToAdvance(one);
  const glue = site.url + wasmRequests(site)[0].replace("_bg.wasm", ".js");
  /** Shows one page after another, as a docs site does; gives the size of the wasm's memory. */
  const navigate = (pages, markup) =>
    page.evaluate(async ([pages, markup, glue]) => {
      while (pages--) {
        document.body.innerHTML = markup;
        for (const element of document.body.children) {
          (window.removed ??= []).push(new WeakRef(element));
          await element.report();
        }
      }
      document.body.innerHTML = "";
      return (await (await import(glue)).default()).memory.buffer.byteLength;
    }, [pages, markup, glue]);
  const markup = figure('at="50s"');
  const settled = await navigate(5, markup);
  const afterThirtyInTurn = await navigate(30, markup);
  const afterTenAtOnce = await navigate(1, markup.repeat(10));
  expect(afterThirtyInTurn - settled).toBeLessThan(afterTenAtOnce - afterThirtyInTurn);

  const framesAskedFor = await page.evaluate(async () => {
    let asked = 0;
    window.requestAnimationFrame = () => ++asked;
    await new Promise((resolve) => setTimeout(resolve, 300));
    return asked;
  });
  expect(framesAskedFor).toBe(0);
  await expect(async () => {
    await page.requestGC();
    expect(await page.evaluate(() => window.removed.filter((it) => it.deref()).length)).toBe(0);
  }).toPass({ timeout: 20_000 });
});

test("styles do not leak in or out", async ({ page, host }) => {
  const look = (element) =>
    element.evaluate((it) => {
      const { color, font, letterSpacing, textTransform, padding, backgroundColor } = getComputedStyle(it);
      return { color, font, letterSpacing, textTransform, padding, backgroundColor };
    });
  const body = `<p id="own" class="card button">Host</p>${figure(`theme="light" ${PAUSED}`)}`;
  await host.show(body, "");
  const hostAlone = await look(page.locator("#own"));
  const plain = await look(button(await host.show(body), "Play"));
  expect(await look(page.locator("#own"))).toEqual(hostAlone);

  const loud = `<style>html { font-size: 62.5% } * { color: red !important; font: italic 40px serif;
    letter-spacing: 9px; text-transform: uppercase; --accent: red } button { padding: 50px }</style>`;
  expect(await look(button(await host.show(loud + body), "Play"))).toEqual(plain);
});

test("follows the host's theme unless it is given one", async ({ page, host }) => {
  const style = "<style>.night { background: #111; color: oklch(90% 0 0) }</style>";
  const figures = await host.show(style + figure('panels="counts"') + figure('panels="counts" theme="light"'));
  const [following, fixed] = [0, 1].map((place) => figures.nth(place).locator(".highwater"));
  await expect(following).toHaveCSS("color-scheme", "light");
  await page.evaluate(() => document.body.classList.add("night"));
  await expect(following).toHaveCSS("color-scheme", "dark");
  await expect(fixed).toHaveCSS("color-scheme", "light");
});

test("takes keys only when focused, and never scrolling", async ({ page, host }) => {
  const one = await host.show(figure(PAUSED) + GAP);
  await one.locator("[data-panel=logs]").hover();
  const start = await page.evaluate(() => scrollY);
  await page.mouse.wheel(0, 40);
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(start + 40);
  await page.keyboard.press("Space");
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(start + 40);
  expect((await state(one)).playing).toBe(false);

  await one.getByRole("slider", { name: "Playhead" }).press("Space");
  await expect.poll(async () => (await state(one)).playing).toBe(true);
});

test("leaves the host's address, storage and service workers alone", async ({ page, host }) => {
  const one = await host.show(figure('controls="acks"'));
  const entries = await page.evaluate(() => history.length);
  await radio(one, "all").check();
  await button(one, "Crash broker 2").click();
  await expectToAdvance(one);
  const traces = await page.evaluate(async () => ({
    address: location.href,
    entries: history.length,
    state: history.state,
    stored: localStorage.length + sessionStorage.length + document.cookie.length,
    others: [await navigator.serviceWorker.getRegistrations(), await caches.keys(), await indexedDB.databases()].flat(),
  }));
  expect(traces).toEqual({ address: host.url, entries, state: null, stored: 0, others: [] });
});

test("works under the policy in the manual", async ({ host, site }) => {
  const manual = readFileSync(path.join(ROOT, "docs/embedding.md"), "utf8");
  const policy = manual.match(/Content-Security-Policy:([^`]+)/)[1].replace(/\s+/g, " ").trim();
  host.headers = { "Content-Security-Policy": policy.replaceAll("https://highwater.example", site.origin) };
  const one = await host.show(figure('panels="all" controls="all" at="40s"'));
  await radio(one, "all").check();
  await expect(count(one, "lost")).toHaveText("0");
  await button(one, "More for broker 2").click();
  await expect(one.getByRole("dialog")).toBeVisible();
});

test("Open in the playground keeps the state", async ({ context, host }) => {
  const one = await host.show(figure(`controls="acks" at="41s" ${PAUSED}`));
  await radio(one, "all").check();
  const opening = context.waitForEvent("page");
  await one.getByRole("link", { name: "Open in the playground" }).click();
  const playground = await opening;
  await expect(clock(playground)).toHaveText("00:41.0");
  await expect(radio(playground, "all")).toBeChecked();
});

test("a page can drive it", async ({ page, host }) => {
  const one = await host.show(figure(`controls="acks" ${PAUSED}`));
  await page.evaluate(() => addEventListener("change", (event) => (window.last = event.detail)));
  await one.evaluate((it) => it.seek("60s"));
  expect(await one.evaluate((it) => it.report())).toEqual(nativeReport(SCENARIO));
  await one.evaluate((it) => it.seek(1500));
  expect(await page.evaluate(() => window.last)).toMatchObject({ at: 1500, playing: false });
  await one.evaluate((it) => it.play());
  await expectToAdvance(one);
  await one.evaluate((it) => it.pause());
  expect((await state(one)).playing).toBe(false);
  await radio(one, "all").check();
  await expect.poll(() => page.evaluate(() => window.last.scenario)).toContain('acks = "all"');
  await expect(one.evaluate((it) => it.seek("soon"))).rejects.toThrow("soon");
});

test("a figure that cannot run says why, and shows its fallback", async ({ host, allowed }) => {
  allowed.errors.push(/404/);
  host.pages["bad.toml"] = SCENARIO.replace("replication_factor = 3", "replication_factor = 9");
  const cases = {
    'src="missing.toml"': "HTTP 404",
    'lesson="nope"': 'lesson="nope"',
    'src="bad.toml"': "replication_factor",
    'panels="lgos"': "Did you mean `logs`?",
    'at="<b>noon</b>"': "<b>noon</b>",
    'link="v1.AAAA"': "damaged",
  };
  const markup = (attribute) => `<highwater-playground ${attribute}><i>Fallback</i></highwater-playground>`;
  const figures = await host.show(Object.keys(cases).map(markup).join(""));
  await expect(figures.getByRole("alert")).toContainText(Object.values(cases));
  await expect(figures.getByText("Fallback").filter({ visible: true })).toHaveCount(6);
});

test("a panic stops every figure, and each says so", async ({ page, host, allowed }) => {
  allowed.errors.push(/unreachable|RuntimeError/);
  const figures = await host.show(figure('panels="timeline"').repeat(2));
  await expect(clock(figures)).toHaveCount(2);
  await page.evaluate(() => {
    const { setAttribute } = Element.prototype;
    Element.prototype.setAttribute = () => {
      Element.prototype.setAttribute = setAttribute;
      throw new Error("broken by the test");
    };
  });
  await expect(figures.getByRole("alert")).toContainText(["Reload the page", "Reload the page"]);
});

for (const javaScriptEnabled of [true, false]) {
  test.describe(() => {
    test.use({ javaScriptEnabled });
    test(`child content ${javaScriptEnabled ? "gives way to the figure" : "shows without JavaScript"}`, async ({ host }) => {
      const one = await host.show(figure("", "<p>What the figure would show</p>"));
      await expect(clock(one)).toHaveCount(Number(javaScriptEnabled));
      await expect(one.getByText("What the figure would show")).toBeVisible({ visible: !javaScriptEnabled });
    });
  });
}
